// Entities as a paged table, and as a tree.
import { find, get } from "./api.js";
import { button, count, el, inputOf, render, table } from "./dom.js";
import { filterControls, orMistake } from "./filter.js";
import { entityLink, filters, set, state } from "./state.js";

/** @typedef {import("./api.js").Row} Row */
/** @typedef {import("./dom.js").Child} Child */

const pageSize = 50;
let page = 0;
let pagedFilters = "";

/** @param {Row} row @param {Child} cells */
function pickable(row, cells) {
  const chosen = row.id === state.selected ? " chosen" : "";
  return el("tr", { class: `pick${chosen}`, onclick: () => set({ selected: row.id }) }, cells);
}

/** @param {Row} row @param {string[]} shown Those that have a column of their own. */
function otherComponents(row, shown) {
  const parts = row.components
    .filter(({ name }) => name !== "weft::Name" && !shown.includes(name))
    .map(({ name, text }) =>
      el("span", { class: "part" }, name, " ", el("span", { class: "value faint" }, text)),
    );
  return el("td", { class: "wide" }, parts);
}

/** @param {number} total */
function pager(total) {
  const last = Math.max(0, Math.ceil(total / pageSize) - 1);
  /** @param {number} to */
  const turnTo = (to) => {
    page = Math.min(last, Math.max(0, Math.floor(to) || 0));
    set();
  };
  if (page > last) turnTo(last);
  const onchange = (/** @type {Event} */ event) => turnTo(Number(inputOf(event).value) - 1);
  return el(
    "div",
    { class: "bar" },
    el("span", { id: "total", class: "grow faint" }, `${count(total)} matching`),
    button("Previous", () => turnTo(page - 1), { disabled: page === 0 }),
    el("input", { "aria-label": "Page", size: 5, value: page + 1, onchange }),
    `of ${count(last + 1)}`,
    button("Next", () => turnTo(page + 1), { disabled: page === last }),
  );
}

/** @param {Row} row */
function tableRow(row) {
  const cells = state.with.map((wanted) => {
    const text = row.components.find(({ name }) => name === wanted)?.text || "✓";
    return el("td", { class: "value", title: text }, text);
  });
  return pickable(row, [
    el("td", {}, entityLink(row.id)),
    el("td", {}, row.name),
    cells,
    otherComponents(row, state.with),
  ]);
}

/** @param {HTMLElement} root */
export async function showTable(root) {
  const chosen = JSON.stringify({ ...filters(), tick: null });
  if (chosen !== pagedFilters) page = 0;
  pagedFilters = chosen;
  const [layout, found] = await Promise.all([
    get("layout", { tick: state.tick }),
    orMistake(get("entities", { ...filters(), offset: page * pageSize, limit: pageSize })),
  ]);
  render(root, [
    el("div", { class: "bar", "data-key": "filters" }, filterControls(layout.components)),
    typeof found === "string"
      ? el("p", { class: "before" }, found)
      : [
          pager(found.total),
          table(["Id", "Name", ...state.with, "Components"], found.entities.map(tableRow)),
        ],
  ]);
}

/** Where the page of children starts, for each entity that is open. @type {Map<string, number>} */
const opened = new Map([["none", 0]]);

/** @param {string} parent @param {number} depth @returns {Promise<Child>} */
async function branch(parent, depth) {
  const offset = opened.get(parent);
  if (offset === undefined) return null;
  const found = await find("entities", { tick: state.tick, parent, offset, limit: pageSize });
  if (!found) return null;
  const indent = `${6 + 20 * depth}px`;
  /** @param {number} amount @param {string} label @param {number} to */
  const more = (amount, label, to) => {
    const turn = () => {
      opened.set(parent, to);
      set();
    };
    const link = button(`${count(amount)} ${label}`, turn, { class: "link" });
    return amount > 0 && el("tr", {}, el("td", { indent, colspan: 2 }, link));
  };
  const rows = found.entities.map(async (row) => {
    const isOpen = opened.has(row.id);
    const toggle = () => (isOpen ? opened.delete(row.id) : opened.set(row.id, 0));
    const twist = button(!row.has_children ? "" : isOpen ? "▾" : "▸", toggle, {
      class: "link twist",
      disabled: !row.has_children,
      "aria-label": `Children of ${row.id}`,
      "aria-expanded": String(isOpen),
    });
    const label = el("td", { indent }, twist, entityLink(row.id), " ", row.name);
    return [pickable(row, [label, otherComponents(row, [])]), await branch(row.id, depth + 1)];
  });
  return [
    more(offset, "earlier", offset - pageSize),
    await Promise.all(rows),
    more(found.total - offset - pageSize, "more", offset + pageSize),
  ];
}

/** @param {HTMLElement} root */
export async function showTree(root) {
  render(root, table(["Entity", "Components"], await branch("none", 0)));
}
