// A column as typed arrays.
import type { Pointer } from "./exports.js";
import type { Layout } from "./layout.js";
import { bytes } from "./native.js";
import { type Scalar, arrayTypes, sizeOf } from "./scalars.js";

/** Typed arrays for one term. */
export class ColumnArrays {
  readonly #scalars: Scalar[];
  readonly #bools: number[];
  #copy = new Uint8Array(0);

  /** Unless it is `lent`, a callback gets a copy, so that it cannot reach shared or scratch memory. */
  constructor(
    private readonly layout: Layout,
    readonly lent: boolean,
    private readonly writes: boolean,
  ) {
    const fields = [...layout.fields.values()];
    this.#scalars = [...new Set(fields.map((field) => field.scalar))];
    this.#bools = fields
      .filter((field) => field.scalar === "bool")
      .flatMap(({ offset, length }) => Array.from({ length: length || 1 }, (_, i) => offset + i));
  }

  open(first: Pointer, rows: number): object {
    const size = rows * this.layout.size;
    if (!this.lent) {
      // One that is written back must not be reached through an earlier page's arrays.
      if (this.writes || this.#copy.length < size) this.#copy = new Uint8Array(size);
      this.#copy.set(bytes().subarray(first, first + size));
    }
    const [buffer, start] = this.lent ? [bytes().buffer, first] : [this.#copy.buffer, 0];
    const column: Partial<Record<Scalar, object>> = {};
    for (const scalar of this.#scalars) {
      column[scalar] = new arrayTypes[scalar](buffer, start, size / sizeOf(scalar));
    }
    return column;
  }

  /** For one that may have been written. */
  close(first: Pointer, rows: number): void {
    const { size } = this.layout;
    if (!this.lent) bytes().set(this.#copy.subarray(0, rows * size), first);
    const memory = bytes();
    for (const offset of this.#bools) {
      for (let at = first + offset; at < first + rows * size; at += size) {
        if (memory[at] !== 0) memory[at] = 1;
      }
    }
  }
}
