import { patchOf, pixelsOf } from "./canvas.js";
import { expect, test } from "./fixtures.js";
import { MAGENTA, png } from "./png.js";
import { button, enterRoom, pick, save } from "./steps.js";

const view = (page) => page.getByRole("application");
const people = (page) => page.getByRole("listitem");

test.use({ viewport: { width: 800, height: 560 }, reducedMotion: "reduce" });

async function arrive(page, tenant, name) {
  await page.goto(`${tenant.url}/room`);
  await enterRoom(page, name);
}

async function dressAndArrive(page, tenant, name, textures) {
  await page.goto(`${tenant.url}/?textures=${textures}`);
  await save(page);
  await page.getByRole("link", { name: "Enter the room" }).click();
  await enterRoom(page, name);
}

test("two first visits end with two players seeing each other", async ({ page, otherPage, tenant }) => {
  const crown = await tenant.upload({ name: "Crown" });
  await dressAndArrive(page, tenant, "Walker", `body-1,${crown.id}`);
  await dressAndArrive(otherPage, tenant, "Watcher", "body-2");
  await expect(people(page)).toHaveText(["Walker (you)", "Watcher"]);
  await expect(people(otherPage)).toHaveText(["Watcher (you)", "Walker"]);

  await expect.poll(pixelsOf(view(otherPage), MAGENTA)).toBeGreaterThan(0);
  const before = await patchOf(view(otherPage), MAGENTA);
  await view(page).click({ position: { x: 400, y: 410 } });
  await expect.poll(async () => (await patchOf(view(otherPage), MAGENTA)).y).toBeGreaterThan(before.y + 20);

  await page.close();
  await expect(people(otherPage)).toHaveText(["Watcher (you)"]);
  await expect.poll(pixelsOf(view(otherPage), MAGENTA)).toBe(0);
});

test("keys walk, and letting go stops", async ({ page, tenant }) => {
  const sent = [];
  page.on("websocket", (socket) => socket.on("framesent", ({ payload }) => sent.push(JSON.parse(payload))));
  await arrive(page, tenant, "Walker");
  await page.keyboard.down("KeyA");
  await expect.poll(() => sent.at(-1).x).toBeLessThan(sent[0].x - 10);
  await page.keyboard.up("KeyA");
  await expect.poll(() => sent.at(-1)).toMatchObject({ type: "move", direction: "left", moving: false });
});

test("whoever stands lower is drawn in front", async ({ page, tenant }) => {
  // First, or the watcher's random look could be one of these.
  await arrive(page, tenant, "Watcher");
  const colors = [MAGENTA, [0, 255, 255]];
  const tokens = [];
  for (const color of colors) {
    const { id } = await tenant.upload({ part: "body", name: `${color}`, png: png(96, 128, () => [...color, 255]) });
    tokens.push((await tenant.signUp({ textures: [id] })).token);
  }
  await page.evaluate(async (tokens) => {
    const { Wardrobe } = await import("/assets/client.js");
    window.rooms = tokens.map((token, n) => {
      return new Wardrobe({ token }).join({ room: "garden", name: "·", x: 320, y: 316 + n * 4 });
    });
  }, tokens);
  const inFront = async () => {
    const [first, second] = await Promise.all(colors.map((color) => pixelsOf(view(page), color)()));
    return first > 0 && second > 0 && Number(second > first);
  };
  await expect.poll(inFront).toBe(1);
  await page.evaluate(() => window.rooms[0].move({ x: 320, y: 324, direction: "down", moving: false }));
  await expect.poll(inFront).toBe(0);
});

test("saving a look in the room reconnects, and the others see it", async ({ page, otherPage, tenant }) => {
  await dressAndArrive(page, tenant, "Dresser", "body-1");
  await arrive(otherPage, tenant, "Watcher");
  await tenant.upload({ name: "Crown" });
  await button(page, "Change look").click();
  await pick(page, "Hat", "Crown");
  await Promise.all([page.waitForEvent("websocket"), button(page, "Save").click()]);
  await expect.poll(pixelsOf(view(otherPage), MAGENTA)).toBeGreaterThan(0);
  await expect(people(page)).toHaveText(["Dresser (you)", "Watcher"]);
});

test("a lost connection comes back by itself", async ({ page, otherPage, tenant }) => {
  let reachable = true;
  let cut;
  await page.routeWebSocket("**/gateway", (socket) => {
    if (!reachable) return socket.close();
    const upstream = socket.connectToServer();
    cut = () => Promise.all([socket.close(), upstream.close()]);
  });
  await arrive(page, tenant, "Unlucky");
  await arrive(otherPage, tenant, "Watcher");
  reachable = false;
  await cut();
  await expect(page.getByText("Connection lost.")).toBeVisible();
  await expect(people(otherPage)).toHaveText(["Watcher (you)"]);
  reachable = true;
  await expect(people(otherPage)).toHaveText(["Watcher (you)", "Unlucky"]);
  await expect(page.getByText("Connection lost.")).toBeHidden();
});

test("a second window takes the first one's place until that is asked back", async ({ page, context, tenant }) => {
  await arrive(page, tenant, "Twin");
  const second = await context.newPage();
  await second.goto(`${tenant.url}/room`);
  await expect(page.getByText("in another window")).toBeVisible();
  await button(page, "Come back in").click();
  await expect(second.getByText("in another window")).toBeVisible();
  await expect(people(page)).toHaveText(["Twin (you)"]);
});
