// The schedule as a graph of stages, sweeps and dependencies, and its systems' times.
import { get } from "./api.js";
import { beginChart } from "./chart.js";
import { count, duration, el, inputOf, meter, render } from "./dom.js";
import { act } from "./state.js";

/** @typedef {import("./api.js").Replies["schedule"]} Schedule */

/** @param {number} system */
function colourOf(system) {
  return `hsl(${(210 + system * 137.5) % 360} 70% 64%)`;
}

/** Each system's median over the latest samples in which it ran. @param {Schedule} schedule */
function typicalTimes({ systems, samples }) {
  return systems.map((_, system) => {
    const times = samples
      .slice(-9)
      .map((sample) => sample.nanoseconds[system])
      .filter(Boolean);
    return times.sort((a, b) => a - b)[times.length >> 1] ?? 0;
  });
}

/** @param {Schedule} schedule */
function stageViews(schedule) {
  const times = typicalTimes(schedule);
  const longest = Math.max(...times);
  /** @param {number} index */
  const systemView = (index) => {
    const { name, notes, enabled } = schedule.systems[index];
    const rows = schedule.samples.at(-1)?.rows[index] ?? 0;
    const onchange = (/** @type {Event} */ event) =>
      act("system", { name, enabled: inputOf(event).checked });
    return el(
      "div",
      { class: enabled ? "system" : "system off", "data-system": index, title: notes },
      el("label", {}, el("input", { type: "checkbox", checked: enabled, onchange }), name),
      el(
        "span",
        { class: "number faint" },
        rows === 0 ? "" : `${count(rows)} row${rows > 1 ? "s" : ""}`,
      ),
      el("span", { class: "number" }, duration(times[index])),
      el("span", {}, meter(times[index] / longest, colourOf(index))),
    );
  };
  return schedule.stages.map(({ first, end, why, sweeps }, index) => {
    const all = Array.from({ length: end - first }, (_, i) => first + i);
    const unswept = all.filter((system) => !sweeps.some((sweep) => sweep.includes(system)));
    /** @param {number[]} group */
    const groupView = (group) => {
      const kind = group.length > 1 ? "fused" : sweeps.includes(group) ? "single" : "none";
      const label = kind === "fused" && el("p", {}, "Fused sweep");
      return el("div", { class: `sweep ${kind}` }, label, group.map(systemView));
    };
    const groups = [...sweeps, ...unswept.map((system) => [system])].sort((a, b) => a[0] - b[0]);
    const heading = el("p", {}, `Stage ${index + 1}${why ? `, because ${why}` : ""}`);
    return el("div", { class: "stage" }, heading, groups.map(groupView));
  });
}

/** An arrow to each system from each that it must follow. @param {HTMLElement} graph @param {Schedule} schedule */
function drawDependencies(graph, { systems }) {
  const make = (/** @type {string} */ tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag);
  const top = graph.getBoundingClientRect().top;
  const heights = systems.map((_, index) => {
    const box = graph.querySelector(`[data-system="${index}"]`)?.getBoundingClientRect();
    return box ? box.top + box.height / 2 - top : 0;
  });
  const picture = make("svg");
  systems.forEach(({ name, after }, index) => {
    for (const { system, why } of after) {
      const [from, to] = [heights[system], heights[index]];
      const bulge = 44 - Math.min(60, 3.5 * Math.sqrt(Math.abs(to - from)));
      const arrow = picture.appendChild(make("path"));
      arrow.setAttribute(
        "d",
        `M64 ${from}C${bulge} ${from} ${bulge} ${to} 63 ${to}m-6 -4l6 4l-6 4`,
      );
      arrow.appendChild(make("title")).textContent =
        `${name} after ${systems[system].name}: ${why}`;
    }
  });
  graph.append(picture);
}

/** Stacked, a bar for each measured tick. @param {HTMLCanvasElement} canvas @param {Schedule} schedule */
function drawTimes(canvas, { samples }) {
  const totals = samples.map((sample) => sample.nanoseconds.reduce((a, b) => a + b, 0));
  const { pen, x, y } = beginChart(
    canvas,
    { from: 0, to: Math.max(40, samples.length), label: (i) => String(samples[i]?.tick ?? "") },
    { from: 0, to: 1.1 * Math.max(1000, ...totals), label: duration },
  );
  samples.forEach(({ nanoseconds }, i) => {
    let below = 0;
    nanoseconds.forEach((time, system) => {
      pen.fillStyle = colourOf(system);
      pen.fillRect(
        x(i),
        y(below + time),
        Math.max(1, x(i + 1) - x(i) - 1),
        y(below) - y(below + time),
      );
      below += time;
    });
  });
}

/** @param {HTMLElement} root */
export async function showSchedule(root) {
  const schedule = await get("schedule");
  if (schedule.systems.length === 0) {
    render(root, el("p", { class: "faint" }, "No schedule has run yet."));
    return;
  }
  const times = el(
    "div",
    { class: "sticky" },
    el("h2", {}, "Time of each system, by tick"),
    el("canvas", { role: "img", "aria-label": "Times of systems" }),
    el(
      "p",
      { class: "faint" },
      "Some ticks are measured while this tab is open. Times add up all threads.",
    ),
  );
  const graph = el("div", { class: "graph" }, stageViews(schedule));
  render(root, el("div", { class: "columns", "data-key": "schedule" }, graph, times));
  drawDependencies(/** @type {HTMLElement} */ (root.querySelector(".graph")), schedule);
  drawTimes(/** @type {HTMLCanvasElement} */ (root.querySelector("canvas")), schedule);
}
