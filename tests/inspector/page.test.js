// node page.test.js CHROMIUM INSPECTED WEFT
// Uses the inspector's page in a headless browser, as a person would.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

const [executablePath, inspected, weft] = process.argv.slice(2);
const markup = "<script>window.ran = 1</script><img src=x>";
const folder = mkdtempSync(join(tmpdir(), "weft-"));
const save = join(folder, "harbour.weft");
const browser = await chromium.launch({
  executablePath,
  args: ["--disable-gpu", "--disable-quic"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Starts a program, and opens the URL that it prints. The page must not fail or look elsewhere. */
function visit(name, command, use) {
  test(name, async () => {
    const program = spawn(command[0], command.slice(1), { stdio: ["pipe", "pipe", "inherit"] });
    const ended = once(program, "exit");
    const page = await browser.newPage();
    const faults = [];
    try {
      const [line] = await once(createInterface(program.stdout), "line");
      const url = new URL(line.replace("inspector ", ""));
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (note) => note.text().includes("Policy") && faults.push(note.text()));
      page.on("request", (sent) => sent.url().startsWith(url.origin) || faults.push(sent.url()));
      await page.goto(url.href);
      await use(page);
      assert.deepEqual(faults, []);
    } finally {
      await page.close();
      if (command[0] === weft) program.kill("SIGINT");
      program.stdin.end();
    }
    assert.deepEqual(await ended, [0, null]);
  });
}

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const open = (page, name) => page.getByRole("tab", { name }).click();
const sees = (page, text, within = "body") =>
  page.locator(within).getByText(text).first().waitFor();
const shows = (page, label, value) =>
  page.waitForFunction(
    ([name, wanted]) => document.querySelector(`[aria-label="${name}"]`)?.value === wanted,
    [label, value],
  );

async function findShip(page) {
  await page.getByLabel("Search").fill("vangé");
  await sees(page, /^1 matching/);
  await page.getByRole("cell", { name: "Évangéline", exact: true }).click();
  await shows(page, "Ship.masts", "1");
}

async function enter(page, label, value) {
  await page.getByLabel(label).fill(value);
  await page.getByLabel(label).press("Enter");
}

async function step(page, ticks) {
  for (let tick = 1; tick <= ticks; tick++) {
    await press(page, "Step");
    await sees(page, `tick ${tick} ·`, "header");
  }
}

visit("find and edit", [inspected, save], async (page) => {
  await sees(page, "122 matching");
  await press(page, "Next");
  await sees(page, "50v1");
  await page.getByLabel("without", { exact: true }).selectOption("Position");
  await sees(page, /^1 matching/);
  await press(page, "without Position ✕");
  await findShip(page);

  await enter(page, "Ship.serial", "9007199254740993");
  await sees(page, "serial: 9007199254740993", "main");
  await enter(page, "Position.y", ".5");
  await shows(page, "Position.y", "0.5");
  await page.getByLabel("Ship.rig").selectOption("ketch");
  await sees(page, "rig: ketch", "main");
  await page.getByLabel("Ship.afloat").click();
  await sees(page, "afloat: false", "main");
  await enter(page, "Ship.masts", "300");
  await sees(page, "255", "#notice");
  await page.getByLabel("Ship.masts").press("Escape");
  await shows(page, "Ship.masts", "1");
});

visit("step, scrub and resume from the past", [inspected], async (page) => {
  await findShip(page);
  await step(page, 5);
  await shows(page, "Position.x", "5");
  await page.getByLabel("Timeline").fill("2");
  await shows(page, "Position.x", "2");
  await sees(page, "was 1", "aside");
  assert.equal(await page.getByLabel("Position.x").isEditable(), false);
  await open(page, "Changes");
  await sees(page, "From tick 1 to tick 2");

  // The edit is lost with the rest of the future.
  await press(page, "Back to now");
  await shows(page, "Position.x", "5");
  await enter(page, "Ship.masts", "3");
  await sees(page, "Ship.masts", "main");
  await page.getByLabel("Timeline").fill("1");
  await press(page, "Resume from here");
  await page.getByRole("button", { name: "Pause" }).waitFor();
  await shows(page, "Ship.masts", "1");
  await sees(page, /tick \d\d+ ·/, "header");
});

visit("a name with markup stays text", [inspected], async (page) => {
  await page.getByLabel("Search").fill("<script>");
  await sees(page, /^1 matching/);
  await sees(page, markup, "main");
  await open(page, "Tree");
  await press(page, "Children of 0v1");
  await press(page, "1v1");
  await sees(page, markup, "aside");
  await step(page, 1);
  await enter(page, "weft::Name.text", `"${markup}`);
  await open(page, "Changes");
  await sees(page, "weft::Name.text", "main");
  assert.equal(await page.locator("body script, body img").count(), 0);
  assert.equal(await page.evaluate(() => window.ran), undefined);
});

visit("the schedule, the plot and memory", [inspected], async (page) => {
  await step(page, 1);
  await open(page, "Schedule");
  await sees(page, "Fused sweep");
  await sees(page, /^1 row$/);
  assert.equal(await page.locator(".graph path").count(), 1);
  await page.getByLabel("weft::test::Move").click();
  await page.locator(".system.off").waitFor();
  await press(page, "Step");
  await sees(page, "tick 2 ·", "header");

  await open(page, "Plot");
  await sees(page, "121 of 121 entities");
  await page.getByLabel("x", { exact: true }).selectOption("Velocity.x");
  await sees(page, "1 of 1 entities");
  const { width, height } = await page.locator("canvas").boundingBox();
  await page.locator("canvas").click({ position: { x: width / 2 + 25, y: height / 2 - 7 } });
  await shows(page, "Position.x", "1");
  await open(page, "Memory");
  await sees(page, "Position, Ship, Velocity");
});

visit("a save, without the game's code", [weft, "inspect", save], async (page) => {
  await sees(page, "122 entities", "header");
  await shows(page, "Tide.level", "0.5");
  await findShip(page);
  await shows(page, "Ship.serial", "18446744073709551615");
  assert.equal(await page.getByLabel("Ship.masts").isEditable(), false);
  await page.locator("aside").getByRole("button", { name: "2v1" }).click();
  await sees(page, "Tows from", "aside");
  await open(page, "Tree");
  await press(page, "Children of 0v1");
  await sees(page, markup, "main");
  await open(page, "Plot");
  await sees(page, "1 of 1 entities");
});
