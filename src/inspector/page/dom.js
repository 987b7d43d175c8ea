// Elements are made from parts, and strings only ever become text.

/** @typedef {Node | string | null | false | {[index: number]: Child, length: number}} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: Event) => void)>} Properties */

const handlers = /** @type {const} */ ([
  "onclick",
  "oninput",
  "onchange",
  "onkeydown",
  "onmousemove",
]);

/** @param {Child} child @returns {Node[]} */
function nodesOf(child) {
  if (child === null || child === false) return [];
  if (typeof child === "string") return [document.createTextNode(child)];
  return child instanceof Node ? [child] : Array.from(child).flatMap(nodesOf);
}

/**
 * A property is a handler, a `width`, `indent` or `colour` for its style, or an attribute.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Properties} [properties]
 * @param {Child[]} children
 */
export function el(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined || value === false) continue;
    if (typeof value === "function") Object.assign(element, { [name]: value });
    else if (name === "width") element.style.width = String(value);
    else if (name === "indent") element.style.paddingLeft = String(value);
    else if (name === "colour") element.style.background = String(value);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...nodesOf(children));
  return element;
}

/** @param {HTMLElement} old @param {HTMLElement} fresh */
function update(old, fresh) {
  for (const name of old.getAttributeNames()) {
    const keep = fresh.hasAttribute(name) || old instanceof HTMLCanvasElement;
    if (!keep) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    if (name === "style") old.style.cssText = fresh.style.cssText;
    else old.setAttribute(name, value);
  }
  for (const name of handlers) Object.assign(old, { [name]: fresh[name] });
  const chosen = fresh instanceof HTMLSelectElement ? fresh.value : "";
  render(old, [...fresh.childNodes]);
  const inUse = old === document.activeElement;
  if (old instanceof HTMLSelectElement && !inUse) old.value = chosen;
  if (old instanceof HTMLInputElement && fresh instanceof HTMLInputElement) {
    old.checked = fresh.checked;
    const isHeld = old.type === "range" ? old.matches(":active") : inUse;
    if (!isHeld) old.value = fresh.value;
  }
}

/**
 * Makes these the parent's children. Elements with the same place, tag and `data-key` are kept, so
 * that a refresh spoils no click, focus or typing.
 * @param {HTMLElement} parent
 * @param {Child} children
 */
export function render(parent, children) {
  const wanted = nodesOf(children);
  wanted.forEach((fresh, place) => {
    const old = parent.childNodes[place];
    if (!old) {
      parent.append(fresh);
    } else if (old instanceof Text && fresh instanceof Text) {
      if (old.data !== fresh.data) old.data = fresh.data;
    } else if (
      old instanceof HTMLElement &&
      fresh instanceof HTMLElement &&
      old.tagName === fresh.tagName &&
      old.dataset.key === fresh.dataset.key
    ) {
      update(old, fresh);
    } else {
      old.replaceWith(fresh);
    }
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** The input or list that an event came from. @param {Event} event */
export function inputOf(event) {
  return /** @type {HTMLInputElement} */ (event.currentTarget);
}

/** @param {string} label @param {() => void} onclick @param {Properties} [properties] */
export function button(label, onclick, properties = {}) {
  return el("button", { type: "button", onclick, ...properties }, label);
}

/**
 * @param {Properties} properties
 * @param {string[]} choices
 * @param {string} chosen
 * @param {(choice: string) => void} onChoice
 * @param {string} [blank] The label of an empty first choice.
 */
export function select(properties, choices, chosen, onChoice, blank) {
  /** @param {Event} event */
  const onchange = (event) => {
    const list = inputOf(event);
    list.blur();
    onChoice(list.value);
  };
  return el(
    "select",
    { ...properties, onchange },
    blank !== undefined && el("option", { value: "" }, blank),
    choices.map((value) => el("option", { value, selected: value === chosen }, value)),
  );
}

/** @param {string[]} headings A `#` before one aligns it for numbers. @param {Child} rows */
export function table(headings, rows) {
  const cells = headings.map((text) =>
    el("th", { class: text.startsWith("#") && "number" }, text.replace(/^#/, "")),
  );
  return el("table", {}, el("thead", {}, el("tr", {}, cells)), el("tbody", {}, rows));
}

/** @param {number} share @param {string} [colour] */
export function meter(share, colour) {
  return el("span", { class: "meter", width: `${Math.round(100 * (share || 0))}%`, colour });
}

/** @param {number} number */
export function count(number) {
  return number.toLocaleString("en-US");
}

/** @param {number} amount @param {number} step @param {string[]} units */
function scaled(amount, step, units) {
  let unit = 0;
  for (; amount >= step && unit < units.length - 1; unit++) amount /= step;
  return `${amount.toFixed(unit > 0 && amount < 100 ? 1 : 0)} ${units[unit]}`;
}

/** @param {number} amount */
export function bytes(amount) {
  return scaled(amount, 1024, ["B", "KiB", "MiB", "GiB"]);
}

/** @param {number} nanoseconds */
export function duration(nanoseconds) {
  return scaled(nanoseconds, 1000, ["ns", "µs", "ms", "s"]);
}
