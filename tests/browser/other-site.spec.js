// The client module and the element, as a site on another origin uses them.

import { once } from "node:events";
import { createServer } from "node:http";
import { expect, test } from "./fixtures.js";
import { button, downloadBy, pick, preview, save } from "./steps.js";

const LOOK = { textures: ["body-4", "outfit-3", "hair-2", "hat-1"], hues: { hair: "teal" }, companion: "fox" };
const FALLBACK = { textures: ["body-1", "eyes-1", "outfit-1"] };

let site;

test.beforeAll(async () => {
  site = createServer((_, response) => {
    response.setHeader("content-type", "text/html");
    response.end("<!doctype html><title>Another site</title><link rel=icon href=data:,>");
  });
  await once(site.listen(0, "127.0.0.1"), "listening");
});

test.afterAll(() => site.close());

test.beforeEach(async ({ page, tenant }) => {
  await page.goto(`http://127.0.0.1:${site.address().port}`);
  await page.evaluate(async (server) => {
    const { Wardrobe } = await import(`${server}/assets/client.js`);
    const picture = (width, height, paint) => {
      const canvas = Object.assign(document.createElement("canvas"), { width, height });
      paint(canvas.getContext("2d"));
      return canvas.toDataURL();
    };
    const pictureAt = async (url, left = 0, top = 0, size = 32) => {
      const image = await createImageBitmap(await (await fetch(url)).blob());
      return picture(size, size, (context) => context.drawImage(image, -left, -top));
    };
    Object.assign(window, { wardrobe: new Wardrobe(), picture, pictureAt });
  }, tenant.url);
});

test("the public modules export what they promise, and no more", async ({ page, tenant }) => {
  const exportsOf = (name) => page.evaluate(async (url) => Object.keys(await import(url)), `${tenant.url}${name}`);
  expect(await exportsOf("/assets/client.js")).toEqual(["Wardrobe", "WardrobeError"]);
  expect(await exportsOf("/assets/dressing-room.js")).toEqual(["DressingRoom"]);
});

test("a figure is drawn exactly as the server renders it, in every step and enlarged", async ({ page }) => {
  const { drawn, rendered } = await page.evaluate(async (look) => {
    const { wardrobe, picture, pictureAt } = window;
    const figure = await wardrobe.figure(await wardrobe.wear(look));
    const drawn = [picture(96, 96, (context) => figure.draw(context, { x: 48, y: 96, scale: 3 }))];
    const rendered = [await pictureAt(wardrobe.renderUrl("portrait.png", look, { scale: 3 }), 0, 0, 96)];
    for (const [row, direction] of ["down", "left", "right", "up"].entries()) {
      for (const [step, column] of [0, 1, 2, 1].entries()) {
        const pose = { x: 16, y: 32, direction, moving: true, time: step * 100 };
        drawn.push(picture(32, 32, (context) => figure.draw(context, pose)));
        rendered.push(await pictureAt(wardrobe.renderUrl("sheet.png", look), column * 32, row * 32));
      }
    }
    return { drawn, rendered };
  }, LOOK);
  expect(drawn).toEqual(rendered);
});

for (const { failing, url, worn, hasCompanion } of [
  { failing: "a layer", url: (avatar) => avatar.textures.at(-1).url, worn: FALLBACK, hasCompanion: true },
  { failing: "the companion", url: (avatar) => avatar.companion.url, worn: LOOK, hasCompanion: false },
]) {
  const outcome = hasCompanion ? "the fallback is drawn" : "only the companion is dropped";

  test(`when ${failing} fails to load, ${outcome}`, async ({ page, tenant, consoleErrors }) => {
    consoleErrors.allow(/avatar-textures/);
    const { avatar } = (await tenant.signUp(LOOK)).user;
    await page.route(`**${url(avatar)}`, (route) => route.abort());
    const seen = await page.evaluate(async ([avatar, worn]) => {
      const { wardrobe, picture, pictureAt } = window;
      const figure = await wardrobe.figure(avatar);
      return {
        drawn: picture(32, 32, (context) => figure.draw(context, { x: 16, y: 32 })),
        rendered: await pictureAt(wardrobe.renderUrl("portrait.png", worn)),
        isFallback: figure.isFallback,
        hasCompanion: figure.companion !== null,
      };
    }, [avatar, worn]);
    expect(seen).toMatchObject({ drawn: seen.rendered, isFallback: worn === FALLBACK, hasCompanion });
  });
}

test("an anonymous token outlasts an outage, and goes when it is refused", async ({ page, tenant, consoleErrors }) => {
  consoleErrors.allow(/api\/v1\/me/);
  const { id } = await page.evaluate(() => window.wardrobe.signIn());
  await page.route("**/api/v1/me", (route) => route.abort());
  expect(await page.evaluate(() => window.wardrobe.me().catch((error) => error.code))).toBe("network");
  await page.unroute("**/api/v1/me");
  expect(await page.evaluate(() => window.wardrobe.signIn())).toMatchObject({ id });

  await tenant.call("DELETE", "/me", { token: await page.evaluate(() => window.wardrobe.token()) });
  expect(await page.evaluate(() => window.wardrobe.me())).toBeNull();
});

test("the element saves to the account of the host's token, which it does not store", async ({ page, tenant }) => {
  const { token } = await tenant.signUp({ textures: ["body-6"] });
  await page.evaluate(async ([server, token]) => {
    const element = document.body.appendChild(document.createElement("wardrobe-dressing-room"));
    element.token = async () => token;
    document.addEventListener("wardrobe-save", ({ detail }) => window.saved = detail);
    await import(`${server}/assets/dressing-room.js`);
  }, [tenant.url, token]);
  await pick(page, "Companion", "Owl");
  await save(page);

  const { choice, avatar } = await tenant.call("GET", "/me", { token });
  expect(choice).toEqual({ textures: ["body-6"], companion: "owl" });
  expect(await page.evaluate(() => window.saved)).toEqual({ choice, avatar });
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(token);

  await button(page, "Character card").click();
  expect((await downloadBy(page, "Export PNG")).toString("latin1", 1, 4)).toBe("PNG");
});

test("the element follows its lang attribute, and keeps an unsaved look meanwhile", async ({ page, tenant }) => {
  await page.evaluate(async ([server, choice]) => {
    const { DressingRoom } = await import(`${server}/assets/dressing-room.js`);
    document.body.append(Object.assign(new DressingRoom(), { choice }));
  }, [tenant.url, LOOK]);
  await expect(preview(page)).toBeVisible();
  await page.locator("wardrobe-dressing-room").evaluate((element) => element.lang = "fr");
  await expect(page.getByRole("img", { name: /^Votre avatar.*Renard$/ })).toBeVisible();
});

test("a token that comes late brings its account's look", async ({ page, tenant }) => {
  const { token } = await tenant.signUp(LOOK);
  await page.evaluate(async (server) => {
    const { DressingRoom } = await import(`${server}/assets/dressing-room.js`);
    document.body.append(new DressingRoom());
  }, tenant.url);
  await expect(button(page, "Save")).toBeVisible();
  const element = page.locator("wardrobe-dressing-room");
  await element.evaluate((element, token) => element.setAttribute("token", token), token);
  await expect(button(page, "Saved")).toBeVisible();
  expect(await element.evaluate(({ choice }) => choice)).toEqual(LOOK);
});
