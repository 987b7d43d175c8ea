// A scatter plot of two numeric fields.
import { get } from "./api.js";
import { beginChart } from "./chart.js";
import { count, el, inputOf, render, select } from "./dom.js";
import { filterControls, orMistake } from "./filter.js";
import { filters, set, state } from "./state.js";

const axes = { x: "", y: "" };
let flipped = false;
/** The points as they were drawn. @type {{id: string, x: number, y: number}[]} */
let drawn = [];

/** @param {number[]} values */
function rangeOf(values) {
  const low = values.reduce((a, b) => Math.min(a, b), values[0] ?? 0);
  const high = values.reduce((a, b) => Math.max(a, b), low);
  const margin = (high - low) * 0.03 || Math.max(1, Math.abs(low) * 0.01);
  return { from: low - margin, to: high + margin };
}

/** @param {HTMLCanvasElement} canvas @param {[string, number, number][]} points */
function draw(canvas, points) {
  const up = rangeOf(points.map((point) => point[2]));
  const across = rangeOf(points.map((point) => point[1]));
  const { pen, x, y } = beginChart(canvas, across, flipped ? { from: up.to, to: up.from } : up);
  drawn = points.map((point) => ({ id: point[0], x: x(point[1]), y: y(point[2]) }));
  const size = points.length > 1000 ? 2.5 : 5;
  pen.fillStyle = "#6ab4ffc0";
  for (const point of drawn) pen.fillRect(point.x - size / 2, point.y - size / 2, size, size);
  const chosen = drawn.find((point) => point.id === state.selected);
  pen.strokeStyle = "#ffd35c";
  if (chosen) pen.strokeRect(chosen.x - 6, chosen.y - 6, 12, 12);
}

/** @param {Event} event */
function pickNearest(event) {
  const { offsetX, offsetY } = /** @type {MouseEvent} */ (event);
  let nearest = 20;
  for (const { id, x, y } of drawn) {
    const distance = Math.hypot(x - offsetX, y - offsetY);
    if (distance < nearest) [state.selected, nearest] = [id, distance];
  }
  set();
}

/** @param {HTMLElement} root */
export async function showPlot(root) {
  const { components } = await get("layout", { tick: state.tick });
  const numbers = components.flatMap((type) => type.numbers);
  if (numbers.length === 0) {
    render(root, el("p", { class: "faint" }, "No component has a reflected numeric field."));
    return;
  }
  if (!numbers.includes(axes.x) || !numbers.includes(axes.y)) {
    const first = Math.max(
      0,
      numbers.findIndex((name) => /(^|Position)\.x$/.test(name)),
    );
    Object.assign(axes, { x: numbers[first], y: numbers[first + 1] ?? numbers[first] });
  }
  const found = await orMistake(get("plot", { ...filters(), ...axes }));
  const points = typeof found === "string" ? [] : found.points;
  const pickers = /** @type {const} */ (["x", "y"]).map((axis) => {
    /** @param {string} choice */
    const choose = (choice) => {
      axes[axis] = choice;
      set();
    };
    return el("label", {}, axis, select({ "aria-label": axis }, numbers, axes[axis], choose));
  });
  /** @param {Event} event */
  const onchange = (event) => {
    flipped = inputOf(event).checked;
    set();
  };
  const caption =
    typeof found === "string" ? found : `${count(points.length)} of ${count(found.total)} entities`;
  render(root, [
    el("div", { class: "bar", "data-key": "filters" }, filterControls(components)),
    el(
      "div",
      { class: "bar", "data-key": "axes" },
      pickers,
      el("label", {}, el("input", { type: "checkbox", checked: flipped, onchange }), "y down"),
      el("span", { id: "total", class: "faint" }, caption),
    ),
    el("canvas", {
      class: "tall",
      role: "img",
      "aria-label": "Scatter plot",
      onclick: pickNearest,
    }),
  ]);
  draw(/** @type {HTMLCanvasElement} */ (root.querySelector("canvas")), points);
}
