import { get } from "./api.js";
import { bytes, count, el, meter, render, table } from "./dom.js";
import { set, state } from "./state.js";

/** @param {string} text */
function number(text) {
  return el("td", { class: "number" }, text);
}

/** @param {HTMLElement} root */
export async function showMemory(root) {
  const layout = await get("layout", { tick: state.tick });
  const types = layout.components.toSorted((a, b) => b.count * b.size - a.count * a.size);
  const total = types.reduce((sum, type) => sum + type.count * type.size, 0);
  const entities = layout.tables.reduce((sum, { rows }) => sum + rows, 0);
  /** @param {string[]} names */
  const opening = (names) => ({
    class: "pick",
    onclick: () => set({ tab: "Entities", with: names, without: [], search: "" }),
  });
  const typeRows = types.map((type) =>
    el(
      "tr",
      opening([type.name]),
      el("td", { class: "wide" }, type.name),
      el("td", { class: "faint" }, type.storage),
      [count(type.count), bytes(type.size), bytes(type.count * type.size)].map(number),
      el("td", {}, el("div", { width: "80px" }, meter((type.count * type.size) / total))),
    ),
  );
  const tableRows = layout.tables.map(({ components, rows, bytes: size }) =>
    el(
      "tr",
      opening(components),
      el("td", { class: "wide", title: components.join(", ") }, components.join(", ") || "(none)"),
      [count(rows), bytes(size)].map(number),
      el("td", {}, el("div", { width: "80px" }, meter(rows / entities))),
    ),
  );
  const pool =
    layout.bytes_used === undefined
      ? ""
      : ` With its snapshots the world uses ${bytes(layout.bytes_used)}, of ` +
        `${bytes(layout.bytes_reserved ?? 0)} reserved.`;
  const shown =
    layout.tables.length < layout.table_count ? `, the ${layout.tables.length} largest` : "";
  render(root, [
    el("p", { class: "bar", "data-key": "memory" }, `Components take ${bytes(total)}.${pool}`),
    el(
      "div",
      { class: "columns" },
      el(
        "div",
        {},
        el("h2", {}, `${count(types.length)} components`),
        table(["Component", "Storage", "#Entities", "#Each", "#All", ""], typeRows),
      ),
      el(
        "div",
        {},
        el("h2", {}, `${count(layout.table_count)} tables${shown}`),
        table(["Components", "#Rows", "#Size", ""], tableRows),
      ),
    ),
  ]);
}
