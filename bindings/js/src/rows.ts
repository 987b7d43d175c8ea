// The two ways in which a callback sees a column: a row at a time, or as typed arrays.
import { WeftError } from "./error.js";
import type { Pointer } from "./exports.js";
import { type Layout, readField, writeField } from "./layout.js";
import { bytes, view } from "./native.js";
import { type Scalar, arrayTypes, sizeOf } from "./scalars.js";

/** An object whose properties are the fields of whichever row it is at. */
export class Cursor {
  /** 0 between callbacks. */
  at: Pointer = 0;
  readonly fields: object;

  constructor(layout: Layout, writes: boolean) {
    const at = (): Pointer => {
      if (this.at !== 0) return this.at;
      throw new WeftError("misuse", `a row's ${layout.name} was used after each returned; copy it`);
    };
    const fields = {};
    for (const field of layout.fields.values()) {
      const { codec, offset, scalar, length } = field;
      const floating = length === 0 && (scalar === "f32" || scalar === "f64");
      Object.defineProperty(fields, field.name, {
        enumerable: true,
        get: floating
          ? () => codec.get(view(), at() + offset)
          : () => readField(field, view(), at()),
        set(value: unknown) {
          if (!writes)
            throw new TypeError(`${field.label} is only read; take write(${layout.name})`);
          if (floating && typeof value === "number")
            codec.set(view(), at() + offset, value as never);
          else writeField(field, view(), at(), value);
        },
      });
    }
    this.fields = Object.freeze(fields);
  }
}

/** Typed arrays for one term. */
export class ColumnArrays {
  readonly #scalars: Scalar[];
  readonly #bools: number[];
  #copy = new Uint8Array(0);

  /** Unless it is `lent`, a callback gets a copy, so that it cannot reach shared or scratch memory. */
  constructor(
    private readonly layout: Layout,
    readonly lent: boolean,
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
      if (this.#copy.length < size) this.#copy = new Uint8Array(size);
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
