// What the whole page shares.
import { post } from "./api.js";
import { button } from "./dom.js";

export const state = {
  /** @type {import("./api.js").Status} */
  status: { title: "", live: false, tick: 0, entities: 0 },
  tab: "Entities",
  /** The tick that is shown, or null to follow the world. @type {number | null} */
  tick: null,
  /** @type {string | null} */
  selected: null,
  search: "",
  /** @type {string[]} */
  with: [],
  /** @type {string[]} */
  without: [],
  /** Why the last action failed. */
  failure: "",
};

/** Tells the page to refresh now. */
export const changes = new EventTarget();

/** @param {Partial<typeof state>} [update] */
export function set(update = {}) {
  Object.assign(state, update);
  changes.dispatchEvent(new Event("change"));
}

/** Gives whether it was done. @param {string} name @param {object | string} [body] */
export async function act(name, body) {
  try {
    set({ status: await post(name, body), failure: "" });
    return true;
  } catch (error) {
    // A place in the request means nothing to someone who only filled in a field.
    const message = error instanceof Error ? error.message : String(error);
    set({ failure: message.replace(/^line \d+, column \d+, at \S+: /, "") });
    return false;
  }
}

export function filters() {
  return { tick: state.tick, search: state.search, with: state.with, without: state.without };
}

/** @param {string} id */
export function entityLink(id) {
  return button(id, () => set({ selected: id }), { class: "link" });
}
