// The header's controls, and the slider over the history.
import { button, byId, count, el, inputOf, render } from "./dom.js";
import { act, set, state } from "./state.js";

function showHeader() {
  const { title, live, paused, entities, tick } = state.status;
  /** @param {string} name */
  const control = (name) => () => {
    state.tick = null;
    act(name);
  };
  document.title = title ? `${title} · Weft inspector` : "Weft inspector";
  render(byId("header"), [
    el("h1", {}, "Weft inspector"),
    el("span", { class: "grow faint" }, title),
    el("span", { id: "summary" }, `tick ${count(tick)} · ${count(entities)} entities`),
    live && button(paused ? "Resume" : "Pause", control(paused ? "resume" : "pause")),
    live && button("Step", control("step")),
  ]);
}

/** Looking back pauses the world, which would otherwise soon drop that frame. @param {number} tick */
async function scrubTo(tick) {
  const wasFollowing = state.tick === null;
  set({ tick: tick === state.status.tick ? null : tick });
  if (wasFollowing && !state.status.paused) await act("pause");
}

async function resumeFromShown() {
  if (!(await act("rewind", { tick: state.tick }))) return;
  state.tick = null;
  await act("resume");
}

function showTimeline() {
  const { frames = [], tick, every_tick: everyTick } = state.status;
  const ticks = [...new Set([...frames, tick])].sort((a, b) => a - b);
  const shown = state.tick ?? tick;
  const place = ticks.indexOf(shown);
  /** @param {string} label @param {string} name @param {number} to */
  const move = (label, name, to) =>
    button(label, () => scrubTo(ticks[to]), { "aria-label": name, disabled: !(to in ticks) });
  render(byId("timeline"), [
    move("◀", "Earlier frame", place - 1),
    move("▶", "Later frame", place + 1),
    el("span", { class: "faint" }, count(ticks[0])),
    el("input", {
      type: "range",
      "aria-label": "Timeline",
      min: 0,
      max: ticks.length - 1,
      value: place,
      oninput: (event) => scrubTo(ticks[Number(inputOf(event).value)]),
    }),
    el("span", { id: "shown" }, `${state.tick === null ? "now" : "tick"} ${count(shown)}`),
    button("Resume from here", resumeFromShown, { disabled: state.tick === null }),
    button("Back to now", () => set({ tick: null }), { disabled: state.tick === null }),
    el(
      "label",
      { title: "A large world otherwise gets fewer snapshots, so that it is not slowed." },
      el("input", {
        type: "checkbox",
        checked: everyTick,
        onchange: (event) => act("record", { every_tick: inputOf(event).checked }),
      }),
      "Every tick",
    ),
  ]);
}

export function showControls() {
  document.body.classList.toggle("past", state.tick !== null);
  showHeader();
  if (state.status.live) showTimeline();
}
