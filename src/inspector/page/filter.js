// The search box and the component filters, which the table and the plot share.
import { ApiError } from "./api.js";
import { button, el, inputOf, select } from "./dom.js";
import { set, state } from "./state.js";

/** @param {import("./api.js").Type[]} types */
export function filterControls(types) {
  const unused = types
    .map((type) => type.name)
    .filter((name) => !state.with.includes(name) && !state.without.includes(name));
  const sides = /** @type {const} */ (["with", "without"]);
  return [
    el("input", {
      type: "search",
      class: "grow",
      "aria-label": "Search",
      placeholder: "A name, an id, or a test such as Health.hp < 10",
      value: state.search,
      oninput: (event) => set({ search: inputOf(event).value }),
    }),
    sides.map((side) => {
      const add = (/** @type {string} */ name) => set({ [side]: [...state[side], name] });
      return select({ "aria-label": side }, unused, "", add, `${side}…`);
    }),
    sides.map((side) =>
      state[side].map((name) => {
        const drop = () => set({ [side]: state[side].filter((other) => other !== name) });
        return button(`${side} ${name} ✕`, drop, { "aria-pressed": "true" });
      }),
    ),
  ];
}

/**
 * A filter that is half typed is no fault of the page's, so its mistake takes the result's place.
 * @template T
 * @param {Promise<T>} reply
 * @returns {Promise<T | string>}
 */
export function orMistake(reply) {
  return reply.catch((error) => {
    if (error instanceof ApiError && [400, 404].includes(error.status)) return error.message;
    throw error;
  });
}
