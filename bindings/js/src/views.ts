// Keeps the page that a callback was shown in its place until the callback returns.
import { WeftError } from "./error.js";

const deepest = 16;
let depth = 0;

/** For a call that may move, share or free a page. */
export function requireNoPage(call: string): void {
  if (depth === 0) return;
  throw new WeftError(
    "misuse",
    `${call} is not allowed within each or eachPage; use commands(), or do it afterwards`,
  );
}

export function showPage(show: () => void): void {
  if (depth === deepest)
    throw new WeftError("limit", `queries cannot nest more than ${deepest} deep`);
  ++depth;
  try {
    show();
  } finally {
    --depth;
  }
}
