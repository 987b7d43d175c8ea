// The keyboard, the canvas and the past.
import { Box, Keys, Score, schedule, world } from "./game.js";

/** @type {(selector: string) => Element} */
const element = (selector) => /** @type {Element} */ (document.querySelector(selector));
const canvas = /** @type {HTMLCanvasElement} */ (element("canvas"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** @type {Set<string>} */
const held = new Set();
/** @type {import("../dist/index.js").Snapshot[]} */
const past = [];
let paused = false;
let serve = false;

addEventListener("keydown", (event) => {
  if (event.code.startsWith("Arrow") || event.code === "Space") event.preventDefault();
  if (event.code === "KeyP" && !event.repeat) paused = !paused;
  serve ||= event.code === "Space";
  held.add(event.code);
});
addEventListener("keyup", (event) => held.delete(event.code));
addEventListener("blur", () => held.clear());

function step() {
  if (held.has("KeyR")) {
    const before = past.pop();
    if (before) world.restore(before);
    before?.dispose();
  } else if (!paused) {
    if (past.push(world.snapshot()) > 60 * 60) past.shift()?.dispose();
    world.emit(Keys({ direction: +held.has("ArrowRight") - +held.has("ArrowLeft"), serve }));
    serve = false;
    schedule.run(world);
  }
}

function draw() {
  pen.fillStyle = "#0b0d1a";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  world.each({ box: Box }, ({ box }) => {
    pen.fillStyle = `hsl(${box.hue} 85% 65%)`;
    pen.fillRect(box.x, box.y, box.width, box.height);
  });
  const { points, balls } = world.resource(Score);
  element("#score").textContent = `Score ${points}, balls ${balls}`;
  element("#time").textContent = `tick ${world.tick}${paused ? ", paused" : ""}`;
}

let next = 0;
/** @param {number} now */
function frame(now) {
  for (next = Math.max(next, now - 100); next <= now; next += 1000 / 60) step();
  draw();
  requestAnimationFrame(frame);
}
requestAnimationFrame(frame);
