// Packs in the real Phaser and PixiJS: every animation must draw the frames of the server's own sheet.

import { once } from "node:events";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import { strFromU8, unzipSync } from "fflate";
import { expect, test as base } from "./fixtures.js";

const DIRECTIONS = ["down", "left", "right", "up"];
const TYPES = { ".html": "text/html", ".json": "application/json", ".png": "image/png" };
const GUARD = "textures=body-4,eyes-2,outfit-2,hair-3,hat-1&hues=outfit:teal&companion=fox";
const BAKER = "textures=body-2,eyes-1,outfit-3,hair-1&hues=hair:pink&companion=owl";

const test = base.extend({
  /** `site(files)` serves the files beside an empty page, and opens that. */
  site: async ({ page }, use) => {
    const served = { "index.html": `<!doctype html><link rel="icon" href="data:,">` };
    const site = createServer((request, response) => {
      const path = request.url.slice(1);
      response.writeHead(path in served ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "text/plain" });
      response.end(served[path]);
    });
    await once(site.listen(0, "127.0.0.1"), "listening");
    await use((files) => {
      Object.assign(served, files);
      return page.goto(`http://127.0.0.1:${site.address().port}/index.html`);
    });
    site.close().closeAllConnections();
  },
});

// Each engine draws a sprite's animations as a chart: a row for each direction, holding the four steps of
// the walk and then the standing frame. A frame is placed by its bottom centre, so the anchor is checked too.

async function chartWithPhaser({ pages, names, directions }) {
  const { Phaser } = window;
  const scene = await new Promise((resolve) => new Phaser.Game({
    // The canvas renderer would stretch each frame by half a pixel.
    type: Phaser.WEBGL,
    width: 160,
    height: 128,
    pixelArt: true,
    backgroundColor: "#808080",
    audio: { noAudio: true },
    scene: {
      preload() {
        for (const { image, atlas } of pages) this.load.aseprite(atlas, image, atlas);
      },
      create() {
        for (const { atlas } of pages) this.anims.createFromAseprite(atlas);
        resolve(this);
      },
    },
  }));
  const charts = [];
  const durations = new Set();
  for (const name of names) {
    scene.children.removeAll();
    directions.forEach((direction, row) => {
      const steps = ["walk", "stand"].map((action) => scene.anims.get(`${name}-${action}-${direction}`))
        .flatMap(({ key, frames }) => frames.map((frame, startFrame) => ({ key, frame, startFrame })));
      steps.forEach(({ key, frame, startFrame }, column) => {
        durations.add(frame.duration);
        scene.add.sprite(column * 32 + 16, row * 32 + 32).play({ key, startFrame }).anims.pause();
      });
    });
    await new Promise((resolve) => scene.game.events.once("postrender", resolve));
    charts.push(scene.game.canvas.toDataURL());
  }
  return { charts, durations: [...durations] };
}

async function chartWithPixi({ pages, names, directions }) {
  const { AnimatedSprite, Application, Assets } = window.PIXI;
  const app = new Application();
  await app.init({ width: 160, height: 128, background: "#808080", autoStart: false });
  const data = { textureOptions: { scaleMode: "nearest" } };
  const sheets = await Promise.all(pages.map(({ atlas }) => Assets.load({ src: atlas, data })));
  const animations = Object.assign({}, ...sheets.map((sheet) => sheet.animations));
  const charts = names.map((name) => {
    app.stage.removeChildren();
    directions.forEach((direction, row) => {
      const steps = ["walk", "stand"].map((action) => animations[`${name}-${action}-${direction}`])
        .flatMap((textures) => textures.map((_, step) => ({ textures, step })));
      steps.forEach(({ textures, step }, column) => {
        const sprite = app.stage.addChild(new AnimatedSprite({ textures, updateAnchor: true }));
        sprite.anchor.copyFrom(textures[0].defaultAnchor);
        sprite.position.set(column * 32 + 16, row * 32 + 32);
        sprite.gotoAndStop(step);
      });
    });
    app.render();
    return app.canvas.toDataURL();
  });
  const frames = sheets.flatMap((sheet) => Object.values(sheet.data.frames));
  return { charts, durations: [...new Set(frames.map((frame) => frame.duration))] };
}

/** How many colour samples of a chart differ from the same chart cut straight from a sheet. */
async function countDifferences({ chart, sheet }) {
  const pixels = async (url, draw) => {
    const context = new OffscreenCanvas(160, 128).getContext("2d");
    context.fillStyle = "#808080";
    context.fillRect(0, 0, 160, 128);
    draw(context, await createImageBitmap(await (await fetch(url)).blob()));
    return context.getImageData(0, 0, 160, 128).data;
  };
  const drawn = await pixels(chart, (context, image) => context.drawImage(image, 0, 0));
  const expected = await pixels(sheet, (context, image) => {
    [0, 1, 2, 1, 1].forEach((from, to) => context.drawImage(image, from * 32, 0, 32, 128, to * 32, 0, 32, 128));
  });
  // Renderers round partial alpha differently.
  return drawn.filter((sample, index) => Math.abs(sample - expected[index]) > 2).length;
}

const ENGINES = [
  { engine: "Phaser", script: "phaser/dist/phaser.min.js", chartWith: chartWithPhaser },
  { engine: "PixiJS", script: "pixi.js/dist/pixi.min.js", chartWith: chartWithPixi },
];

async function download(request, url) {
  return (await request.get(url, { failOnStatusCode: true })).body();
}

const render = (request, file, choice) => download(request, `/api/v1/avatar-renders/${file}?${choice}`);

async function companionSheet(request, id) {
  const { companions } = JSON.parse(await download(request, "/api/v1/avatars"));
  return download(request, companions.find((companion) => companion.id === id).url);
}

function unpack(zip) {
  const files = unzipSync(zip);
  return { files, manifest: JSON.parse(strFromU8(files["manifest.json"])) };
}

for (const { engine, script, chartWith } of ENGINES) {
  /** `sheets` has, by a sprite's name, the PNG that its animations must show. */
  async function expectToPlay(page, { pages }, sheets) {
    await page.addScriptTag({ path: fileURLToPath(new URL(`../../node_modules/${script}`, import.meta.url)) });
    const names = Object.keys(sheets);
    const { charts, durations } = await page.evaluate(chartWith, { pages, names, directions: DIRECTIONS });
    expect(durations).toEqual([100]);
    for (const [index, name] of names.entries()) {
      const sheet = `data:image/png;base64,${sheets[name].toString("base64")}`;
      expect(await page.evaluate(countDifferences, { chart: charts[index], sheet }), name).toBe(0);
    }
  }

  test(`${engine} plays a pack's avatar and companion`, async ({ page, request, site }) => {
    const { files, manifest } = unpack(await render(request, "pack.zip", GUARD));
    await site(files);

    const [{ name, companion }] = manifest.avatars;
    await expectToPlay(page, manifest, {
      [name]: await render(request, "sheet.png", GUARD),
      [companion]: await companionSheet(request, "fox"),
    });
  });

  test(`${engine} plays a bake of two pages`, async ({ page, request, server, site }, { outputDir }) => {
    const [guard, baker] = await Promise.all([GUARD, BAKER].map((choice) => render(request, "recipe.json", choice)));
    const cast = Array.from({ length: 82 }, (_, number) => `${outputDir}/extra-${number}.json`);
    await mkdir(outputDir, { recursive: true });
    await Promise.all(cast.map((path, number) => writeFile(path, number % 3 ? guard : baker)));
    await server.run("pack", ...cast, "--url", server.url, "--out", `${outputDir}/cast.zip`);
    const { files, manifest } = unpack(await readFile(`${outputDir}/cast.zip`));
    expect(manifest.pages.map(({ width, height }) => [width, height])).toEqual([[960, 1024], [384, 128]]);
    await site(files);

    const sheets = await Promise.all([GUARD, BAKER].map((choice) => render(request, "sheet.png", choice)));
    await expectToPlay(page, manifest, {
      "extra-0": sheets[1],
      "extra-13": sheets[0],
      "extra-79": sheets[0],
      "extra-81": sheets[1],
      "companion-owl": await companionSheet(request, "owl"),
    });
  });
}
