import { ApiError, get } from "./api.js";
import { showChanges } from "./changes.js";
import { showDetail } from "./detail.js";
import { button, byId, el, render } from "./dom.js";
import { showTable, showTree } from "./entities.js";
import { showMemory } from "./memory.js";
import { showPlot } from "./plot.js";
import { showSchedule } from "./schedule.js";
import { changes, set, state } from "./state.js";
import { showControls } from "./timeline.js";

const views = [
  { name: "Entities", show: showTable, detail: true },
  { name: "Tree", show: showTree, detail: true },
  { name: "Changes", show: showChanges, detail: true, live: true },
  { name: "Schedule", show: showSchedule, live: true },
  { name: "Plot", show: showPlot, detail: true },
  { name: "Memory", show: showMemory },
];

function showTabs() {
  const tabs = views
    .filter((view) => state.status.live || !view.live)
    .map(({ name }) =>
      button(name, () => set({ tab: name }), {
        role: "tab",
        "aria-selected": String(name === state.tab),
      }),
    );
  render(byId("tabs"), tabs);
}

async function refresh() {
  let trouble = "";
  try {
    state.status = await get("status");
    if (state.tick !== null && !state.status.frames?.includes(state.tick)) state.tick = null;
    showControls();
    showTabs();
    const view = views.find(({ name }) => name === state.tab) ?? views[0];
    if (view.detail) await showDetail(byId("detail"));
    else render(byId("detail"), null);
    await view.show(byId("view"));
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    trouble = error.message;
  }
  const message = state.failure || trouble || state.status.problem;
  render(
    byId("notice"),
    !message
      ? null
      : [
          el("span", { class: "grow" }, message),
          state.failure !== "" && button("Dismiss", () => set({ failure: "" })),
        ],
  );
}

let stale = false;
let wake = () => {};
changes.addEventListener("change", () => {
  stale = true;
  wake();
});
document.addEventListener("visibilitychange", () => set());

for (;;) {
  stale = false;
  const start = performance.now();
  if (!document.hidden) await refresh();
  if (stale) continue;
  // What is slow to answer is asked for less often, and a save never changes.
  const pause = Math.min(5000, Math.max(250, 10 * (performance.now() - start)));
  await new Promise((resolve) => {
    wake = () => resolve(null);
    if (state.status.live || !state.status.title) setTimeout(resolve, pause);
  });
}
