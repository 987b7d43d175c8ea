// Keeps typed arrays into the world's own pages harmless.
//
// While a page is in a callback, nothing may move pages or grow memory. Before anything can again,
// memory is grown by nothing, which empties every array into it.
import { WeftError } from "./error.js";
import { allocate, bytes, native } from "./native.js";

/** Enough for whatever reads allocate, at any depth. */
const headroom = 4 << 20;
const deepest = 16;

let depth = 0;
let lentTo: object | undefined;

/** For a call that may allocate. */
export function requireNoPage(call: string): void {
  if (depth === 0) return;
  throw new WeftError(
    "misuse",
    `${call} is not allowed within each or eachPage; use commands(), or do it afterwards`,
  );
}

/** Empties the arrays that were lent for any pass but this one. */
export function revoke(except?: object): void {
  if (depth > 0 || lentTo === undefined || lentTo === except) return;
  lentTo = undefined;
  native.memory.grow(0);
}

/** Runs the callback for a page. `lends` says that it gets arrays into the module's memory. */
export function showPage(pass: object, lends: boolean, show: () => void): void {
  if (depth === deepest)
    throw new WeftError("limit", `queries cannot nest more than ${deepest} deep`);
  if (lends) {
    native.free(allocate(headroom));
    lentTo = pass;
  }
  const memory = bytes();
  ++depth;
  try {
    show();
  } finally {
    --depth;
  }
  if (lends && memory.length === 0) {
    throw new WeftError("memory", "memory grew within eachPage, so later writes to it were lost");
  }
}
