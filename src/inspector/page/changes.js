// What differs between the tick that is shown and the frame before it.
import { find, get } from "./api.js";
import { button, count, el, render, select, table } from "./dom.js";
import { entityLink, set, state } from "./state.js";

let component = "";
/** Where each page after the first starts. @type {number[]} */
let starts = [];

/** @param {number[]} pages */
function turnTo(pages) {
  starts = pages;
  set();
}

/** @param {import("./api.js").Change} change */
function changeRow({ entity, component: name, field, before, after }) {
  const joint = name && field && !field.startsWith("[") ? (field.startsWith("(") ? " " : ".") : "";
  return el(
    "tr",
    {},
    el("td", { class: "faint" }, entity === null ? "resource" : entityLink(entity)),
    el("td", {}, name + joint + field),
    el("td", { class: "value before", title: before }, before),
    el("td", { class: "value after wide", title: after }, after),
  );
}

/** @param {HTMLElement} root */
export async function showChanges(root) {
  const layout = await get("layout", { tick: state.tick });
  const found = await find("changes", { tick: state.tick, component, from: starts.at(-1) });
  const names = layout.components.map((type) => type.name);
  /** @param {string} choice */
  const choose = (choice) => {
    component = choice;
    turnTo([]);
  };
  const next = found?.next ?? null;
  const title = found
    ? `From tick ${count(found.since)} to tick ${count(found.tick)}`
    : "There is no earlier frame to compare with";
  render(root, [
    el(
      "div",
      { class: "bar", "data-key": "changes" },
      el("h2", { class: "grow" }, title),
      select({ "aria-label": "Component" }, names, component, choose, "everything"),
      button("Previous", () => turnTo(starts.slice(0, -1)), { disabled: starts.length === 0 }),
      button("Next", () => turnTo([...starts, next ?? 0]), { disabled: next === null }),
    ),
    found && table(["Entity", "Field", "Before", "After"], found.changes.map(changeRow)),
    found?.changes.length === 0 && el("p", { class: "faint" }, "Nothing has changed."),
  ]);
}
