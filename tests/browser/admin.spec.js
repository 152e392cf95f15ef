import { pictureOf, pixelsOf } from "./canvas.js";
import { expect, test } from "./fixtures.js";
import { MAGENTA, png, sheet } from "./png.js";
import { button, downloadBy, enterRoom, pick, pngFile, preview, save, signIn } from "./steps.js";

const openTab = (page, name) => page.getByRole("tab", { name }).click();
const timeline = (page) => page.locator(".timeline li");
const cards = (page) => page.locator(".texture strong");

test("a wrong key is refused, and a right one lasts until signing out", async ({ page, tenant, consoleErrors }) => {
  consoleErrors.allow(/401.*admin\/tenant/);
  await page.goto(`${tenant.url}/admin`);
  await page.getByLabel("Admin key").fill("not-a-key");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("refused");

  await signIn(page, tenant);
  await page.reload();
  await button(page, "Sign out").click();
  await page.reload();
  await expect(page.getByLabel("Admin key")).toBeVisible();
});

test("upload, rename, delete and restore", async ({ page, tenant }) => {
  await signIn(page, tenant);
  await page.locator("[type=file]").setInputFiles(pngFile("party_hat.png", sheet()));
  const queued = page.getByRole("listitem", { name: "party_hat.png" });
  await expect(queued.getByRole("combobox", { name: "Part" })).toHaveValue("hat");
  const walking = queued.locator("canvas");
  await expect.poll(pixelsOf(walking, MAGENTA)).toBeGreaterThan(0);
  await expect.poll(() => pictureOf(walking)).not.toBe(await pictureOf(walking));
  expect(await tenant.offered()).toEqual([]);

  await button(page, "Add 1 texture").click();
  await button(page, "Edit Party hat").click();
  await page.getByRole("dialog").getByLabel("Name").fill("Crown");
  await page.keyboard.press("Enter");
  await expect(cards(page)).toHaveText(["Crown"]);

  await button(page, "Delete Crown").click();
  await page.getByLabel("Deleted (1)").check();
  await expect.poll(pixelsOf(page.locator(".texture canvas"), MAGENTA)).toBeGreaterThan(0);
  expect(await tenant.offered()).toEqual([]);

  await button(page, "Restore Crown").click();
  await expect(page.getByLabel("On offer (1)")).toBeVisible();
  expect(await tenant.offered()).toEqual(["Crown"]);
});

test("of many dropped files the good are added, and each bad one says why not", async ({
  page,
  tenant,
  consoleErrors,
}) => {
  consoleErrors.allow(/400.*admin\/avatars/);
  const files = {
    "hat-one.png": sheet([1, 2, 3]),
    "small.png": png(32, 48, () => [0, 0, 0, 255]),
    "notes.png": Buffer.from("only words"),
    "hat-two.png": sheet([4, 5, 6]),
  };
  await signIn(page, tenant);
  const dataTransfer = await page.evaluateHandle((dropped) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of dropped) transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, Object.entries(files).map(([name, bytes]) => [name, [...bytes]]));
  await page.getByText("Drop sheets").dispatchEvent("drop", { dataTransfer });
  await button(page, "Add 4 textures").click();

  await expect(page.getByText("Added 2 textures. 2 files could not be added.")).toBeVisible();
  await expect(page.locator(".queued").getByRole("alert")).toHaveText([/32 × 48/, /PNG/]);
  expect(await tenant.offered()).toEqual(["Hat one", "Hat two"]);
});

test("built-ins can be switched off", async ({ page, tenant }) => {
  await signIn(page, tenant, "settings");
  await page.getByRole("switch", { name: "Built-in textures" }).uncheck();
  await expect(page.getByText("Built-in textures: off.")).toBeVisible();
  expect(await tenant.call("GET", "/admin/tenant")).toMatchObject({ builtInAvatars: false, anonymousSignUp: true });
});

test("the timeline pictures what happened, filters it and exports it", async ({ page, tenant }) => {
  const crown = await tenant.upload({ name: "Crown" });
  await tenant.upload({ name: "Cap", png: sheet([1, 2, 3]) });
  await tenant.signUp({ textures: ["body-2", crown.id] });
  await tenant.call("DELETE", `/admin/avatars/${crown.id}`);
  await signIn(page, tenant, "audit");
  await expect(timeline(page)).toContainText(["Deleted “Crown”", "signed up", "Added “Cap”", "34 built-in sheets"]);
  await expect.poll(pixelsOf(timeline(page).nth(1).locator("canvas"), MAGENTA)).toBeGreaterThan(0);

  await button(page, "Deleted “Crown”").click();
  await expect(timeline(page)).toHaveText([/Deleted “Crown”/, /Added “Crown”/]);
  await page.getByLabel("Event").selectOption("Texture added");
  await expect(timeline(page)).toHaveText([/Added “Crown”/]);
  expect(String(await downloadBy(page, "CSV")).trim().split("\n")).toHaveLength(2);
  await page.getByLabel("To", { exact: true }).fill("2001-01-01");
  await expect(page.getByText("Nothing matches these filters")).toBeVisible();
});

test("the slider shows the past, and a revert does only what it showed", async ({ page, tenant, consoleErrors }) => {
  consoleErrors.allow(/409.*history\/revert/);
  const crown = await tenant.upload({ name: "Crown" });
  await tenant.call("DELETE", `/admin/avatars/${crown.id}`);
  await tenant.upload({ name: "Cap", png: sheet([1, 2, 3]) });
  await signIn(page, tenant, "history");
  await expect(cards(page)).toHaveText(["Cap"]);
  await page.getByRole("slider").press("Home");
  await expect(cards(page)).toHaveText([]);
  await page.getByRole("slider").press("ArrowRight");
  await expect(cards(page)).toHaveText(["Crown"]);

  await button(page, "Revert to this…").click();
  await expect(page.getByRole("dialog")).toContainText("Restore “Crown”");
  await expect(page.getByRole("dialog")).toContainText("Delete “Cap”");
  await tenant.upload({ name: "Latecomer", png: sheet([4, 5, 6]) });
  await button(page, "Make 2 changes").click();
  await expect(page.getByRole("alert")).toContainText("changed while you were looking");
  expect(await tenant.offered()).toEqual(["Cap", "Latecomer"]);

  await button(page, "Make 3 changes").click();
  await expect(page.getByText("Reverted, with 3 changes.")).toBeVisible();
  expect(await tenant.offered()).toEqual(["Crown"]);
});

test("markup in a name stays text on every page", async ({ page, tenant }) => {
  const name = "<img src=x onerror=alert(1)>";
  const staysText = async () => {
    await expect(page.getByText(name).first()).toBeVisible();
    await expect(page.locator("img[src=x]")).toHaveCount(0);
  };
  await tenant.upload({ name, collection: name });
  await signIn(page, tenant);
  await staysText();
  for (const tab of ["Audit", "History"]) {
    await openTab(page, tab);
    await staysText();
  }
  await page.goto(tenant.url);
  await pick(page, "Hat", name);
  await expect(preview(page)).toHaveAccessibleName(/<img src=x/);
  await staysText();
  await save(page);
  await page.goto(`${tenant.url}/room`);
  await enterRoom(page, name);
  await staysText();
});
