// The selected entity's fields, or else the world's resources, to view and to edit.
import { find, get } from "./api.js";
import { button, el, inputOf, render, select } from "./dom.js";
import { act, entityLink, set, state } from "./state.js";

/** @typedef {import("./api.js").Field} Field */
/** @typedef {import("./api.js").Change} Change */

/** @param {Field} field */
function isPlainText({ kind, value }) {
  return kind === "string" && typeof value === "string" && !/[\r\n]/.test(value);
}

/** @param {Field} field */
function textOf(field) {
  if (field.text !== undefined) return field.text;
  const isBare = typeof field.value === "string" && !["string", "list"].includes(field.kind);
  if (Object.is(field.value, -0)) return "-0.0";
  return isBare || isPlainText(field) ? String(field.value) : JSON.stringify(field.value);
}

/** What was typed goes as it is if it is JSON, so that no digit is lost. @param {Field} field @param {string} typed */
function jsonOf(field, typed) {
  if (isPlainText(field)) return JSON.stringify(typed);
  try {
    JSON.parse(typed);
    return typed;
  } catch {
    const isNumber = ["integer", "float"].includes(field.kind) && /\d/.test(typed);
    return JSON.stringify(
      isNumber && Math.abs(Number(typed)) < 2 ** 53 ? Number(typed) : typed.trim(),
    );
  }
}

/** @param {string | null} id @param {string} component @param {Field} field */
function editor(id, component, field) {
  const fixed = !state.status.editable || state.tick !== null || field.text !== undefined;
  const label = { "aria-label": field.field ? `${component}.${field.field}` : component };
  /** @param {string} json */
  const send = (json) => {
    const place = JSON.stringify({ id, component, field: field.field });
    return act("edit", `${place.slice(0, -1)}, "value": ${json}}`);
  };
  if (field.kind === "bool") {
    const onchange = (/** @type {Event} */ event) => send(String(inputOf(event).checked));
    return el("input", {
      ...label,
      type: "checkbox",
      checked: field.value === true,
      disabled: fixed,
      onchange,
    });
  }
  const text = textOf(field);
  if (field.choices?.includes(text) && !fixed) {
    return select(label, field.choices, text, (choice) => send(JSON.stringify(choice)));
  }
  /** @param {Event} event */
  const onkeydown = async (event) => {
    const input = inputOf(event);
    const { key } = /** @type {KeyboardEvent} */ (event);
    const isSent = key === "Enter" && !fixed && (await send(jsonOf(field, input.value)));
    if (!isSent && key !== "Escape") return;
    input.blur();
    set();
  };
  const title = fixed ? text : "Enter sets it";
  return el("input", {
    ...label,
    value: text,
    readonly: fixed,
    title,
    spellcheck: "false",
    onkeydown,
  });
}

/** @param {string | null} id @param {import("./api.js").Fields} record @param {Change[]} changes */
function recordView(id, { name, opaque, fields }, changes) {
  const rows = fields.map((field) => {
    const change = changes.find(
      (each) => each.entity === id && each.component === name && each.field === field.field,
    );
    return el(
      "label",
      { class: change ? "field changed" : "field", "data-key": field.field },
      el("span", {}, field.field || "value"),
      editor(id, name, field),
      change !== undefined && el("small", {}, `was ${change.before}`),
    );
  });
  return el(
    "section",
    { class: "record", "data-key": `${id} ${name}` },
    el("h3", {}, name),
    opaque && el("p", { class: "faint" }, "WEFT_REFLECT would show its fields."),
    rows,
  );
}

/** Only while time stands still, when they can be read. @param {import("./api.js").Parameters} parameters */
async function changesShown(parameters) {
  if (!state.status.paused && state.tick === null) return [];
  return (await find("changes", { tick: state.tick, ...parameters }))?.changes ?? [];
}

/** @param {string} id */
async function entityView(id) {
  const entity = await find("entity", { tick: state.tick, id });
  const heading = el(
    "div",
    { class: "bar" },
    el("h2", { class: "grow" }, `${id} ${entity?.name ?? ""}`),
    button("Resources", () => set({ selected: null })),
  );
  if (!entity) return [heading, el("p", { class: "faint" }, "It is not alive at this tick.")];
  const changes = await changesShown({ id });
  const links = entity.links.map(({ relation, source, target, text }) =>
    el(
      "p",
      {},
      relation,
      source === id ? [" to ", entityLink(target)] : [" from ", entityLink(source)],
      text !== "{}" && el("span", { class: "value faint" }, ` ${text}`),
    ),
  );
  return [
    heading,
    el("div", {}, entity.parent !== null && ["Child of ", entityLink(entity.parent)], links),
    entity.components.map((record) => recordView(id, record, changes)),
  ];
}

async function resourcesView() {
  const { resources } = await get("resources", { tick: state.tick });
  const changes = await changesShown({ limit: 0 });
  return [
    el("h2", {}, "Resources"),
    resources.length === 0 && el("p", { class: "faint" }, "There are none. Choose an entity."),
    resources.map((record) => recordView(null, record, changes)),
  ];
}

/** @param {HTMLElement} root */
export async function showDetail(root) {
  render(root, await (state.selected === null ? resourcesView() : entityView(state.selected)));
}
