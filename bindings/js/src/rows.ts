// A column as typed arrays.
//
// They are copies. An array into the module's memory could be made harmless only by detaching it,
// and after the first detachment V8 runs every typed array in the program more slowly.
import type { Pointer } from "./exports.js";
import type { Layout } from "./layout.js";
import { bytes } from "./native.js";
import { type Scalar, arrayTypes, sizeOf } from "./scalars.js";

/** Typed arrays for one term. */
export class ColumnArrays {
  readonly #scalars: Scalar[];
  readonly #bools: number[];
  #copy = new Uint8Array(0);

  constructor(
    private readonly layout: Layout,
    private readonly writes: boolean,
  ) {
    const fields = [...layout.fields.values()];
    this.#scalars = [...new Set(fields.map((field) => field.scalar))];
    this.#bools = fields
      .filter((field) => field.scalar === "bool")
      .flatMap(({ offset, length }) => Array.from({ length: length || 1 }, (_, i) => offset + i));
  }

  open(first: Pointer, rows: number): object {
    const stored = bytes().subarray(first, first + rows * this.layout.size);
    // One that is written back must not be reached through an earlier page's arrays.
    if (this.writes || this.#copy.length < stored.length) this.#copy = new Uint8Array(stored);
    else this.#copy.set(stored);
    const { buffer } = this.#copy;
    const column: Partial<Record<Scalar, object>> = {};
    for (const scalar of this.#scalars) {
      column[scalar] = new arrayTypes[scalar](buffer, 0, stored.length / sizeOf(scalar));
    }
    return column;
  }

  /** For one that may have been written. */
  close(first: Pointer, rows: number): void {
    const { size } = this.layout;
    const memory = bytes();
    memory.set(this.#copy, first);
    for (const offset of this.#bools) {
      for (let at = first + offset; at < first + rows * size; at += size) {
        if (memory[at] !== 0) memory[at] = 1;
      }
    }
  }
}
