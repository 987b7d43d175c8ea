// Plays the installed package's example in a headless browser.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { extname, join } from "node:path";
import { test } from "node:test";

const { chromium } = createRequire(join(process.env.WEFT_ROOT, "package.json"))("playwright-core");
const kinds = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

test("the game of bricks is played, paused and rewound", async (context) => {
  const server = createServer(async ({ url }, response) => {
    const content = await readFile(join("node_modules/weft-ecs", url)).catch(() => undefined);
    response.writeHead(content ? 200 : 404, {
      "content-type": kinds[extname(url)] ?? "text/plain",
    });
    response.end(content);
  }).listen(0, "127.0.0.1");
  context.after(() => server.close());
  await once(server, "listening");
  const browser = await chromium.launch({
    executablePath: process.env.WEFT_CHROMIUM,
    args: ["--disable-gpu", "--disable-quic"],
  });
  context.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 720, height: 640 } });
  page.setDefaultTimeout(120_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  const sees = (text) => page.getByText(text).waitFor();
  const litPixels = () =>
    page.evaluate(() => {
      const { data } = document
        .querySelector("canvas")
        .getContext("2d")
        .getImageData(0, 0, 640, 480);
      return data.filter((value, i) => i % 4 !== 3 && value > 100).length;
    });

  await page.goto(`http://127.0.0.1:${server.address().port}/example/index.html`);
  await sees("Score 0, balls 3");
  assert.ok((await litPixels()) > 60 * 58 * 18);
  await page.keyboard.press("Space");
  await sees(/Score [1-9]\d*, balls 2/);
  await page.keyboard.press("p");
  await sees("paused");
  if (process.env.WEFT_SCREENSHOT) await page.screenshot({ path: process.env.WEFT_SCREENSHOT });
  await page.keyboard.down("r");
  await sees("tick 0, paused");
  await sees("Score 0, balls 3");
  assert.equal(await litPixels(), 2 * 100 * 10, "two of the paddle's channels");
  assert.deepEqual(faults, []);
});
