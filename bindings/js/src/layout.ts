// A schema laid out as C would, and values to and from its bytes.
import { WeftError } from "./error.js";
import type { Pointer } from "./exports.js";
import { check, native, putBytes, putName, putWords, takeWord } from "./native.js";
import { type Codec, type Scalar, checkScalar, codecs, scalars, sizeOf } from "./scalars.js";
import { requireNoPage } from "./views.js";

export interface LaidField {
  readonly name: string;
  readonly label: string;
  readonly scalar: Scalar;
  readonly codec: Codec;
  readonly floating: boolean;
  readonly offset: number;
  /** Of an array; 0 if it is none. */
  readonly length: number;
}

const largest = 65536;
const roundUp = (size: number, unit: number): number => Math.ceil(size / unit) * unit;

/** A handle lasts as long as the world that gave it, so each layout has a world, for good. */
const types = new Map<string, Pointer>();

function readField(field: LaidField, data: DataView, at: number): unknown {
  const { codec, offset, length, scalar } = field;
  if (length === 0) return codec.get(data, at + offset);
  return Object.freeze(
    Array.from({ length }, (_, i) => codec.get(data, at + offset + i * sizeOf(scalar))),
  );
}

function writeField(field: LaidField, data: DataView, at: number, value: unknown): void {
  const { codec, offset, length, scalar, label } = field;
  if (length === 0) {
    if (!field.floating || typeof value !== "number") checkScalar(scalar, value, label);
    codec.set(data, at + offset, value as never);
    return;
  }
  if ((value as ArrayLike<unknown> | null)?.length !== length) {
    throw new TypeError(`${label} must be an array of ${length}`);
  }
  const elements = Array.from(value as ArrayLike<never>);
  elements.forEach((element, i) => checkScalar(scalar, element, `${label}[${i}]`));
  elements.forEach((element, i) => codec.set(data, at + offset + i * sizeOf(scalar), element));
}

export class Layout {
  readonly fields = new Map<string, LaidField>();
  readonly size: number;
  readonly places: Record<string, { offset: number; stride: number }> = {};
  /** Two layouts with one name and identity are one type. */
  readonly identity: string;
  /** Its `weft_type`. */
  readonly type: Pointer;
  readonly #defaults: Uint8Array;

  constructor(
    readonly name: string,
    schema: object,
    defaults: object,
    readonly sparse: boolean,
  ) {
    requireNoPage("component");
    let [end, alignment] = [0, 1];
    for (const [key, field] of Object.entries(schema)) {
      const [scalar, length = 0] = (Array.isArray(field) ? field : [field]) as [Scalar, number?];
      const label = `${name}.${key}`;
      if (
        !scalars.includes(scalar) ||
        (Array.isArray(field) && !(Number.isInteger(length) && length > 0))
      ) {
        throw new TypeError(`${label} must be one of ${scalars.join(", ")}, or [one, length]`);
      }
      if (key === "__proto__") throw new TypeError(`${label} cannot have that name`);
      const offset = roundUp(end, sizeOf(scalar));
      const [codec, floating] = [codecs[scalar], scalar === "f32" || scalar === "f64"];
      this.fields.set(key, { name: key, label, scalar, codec, floating, offset, length });
      end = offset + Math.max(length, 1) * sizeOf(scalar);
      alignment = Math.max(alignment, sizeOf(scalar));
    }
    this.size = roundUp(end, alignment);
    if (this.size > largest) throw new WeftError("limit", `${name} has more than ${largest} bytes`);
    for (const { name: key, scalar, offset } of this.fields.values()) {
      this.places[key] = { offset: offset / sizeOf(scalar), stride: this.size / sizeOf(scalar) };
    }
    this.identity = JSON.stringify([schema, sparse]);
    this.#defaults = this.encode(defaults, new Uint8Array(this.size));
    const key = JSON.stringify([name, this.identity, this.#defaults.join()]);
    this.type = types.get(key) ?? this.#defineAlone();
    types.set(key, this.type);
  }

  #defineAlone(): Pointer {
    const world = takeWord((place) => native.weft_world_new(0, place));
    try {
      return this.defineIn(world);
    } catch (error) {
      check(native.weft_world_free(world));
      throw error;
    }
  }

  defineIn(world: Pointer): Pointer {
    return takeWord((place) => {
      const fields = [...this.fields.values()].flatMap(({ name, scalar, offset, length }) => [
        putName(name),
        scalars.indexOf(scalar) + 1,
        offset,
        length,
      ]);
      const layout = [putName(this.name), this.size, putWords(fields), this.fields.size];
      layout.push(putBytes(this.#defaults), this.sparse ? 1 : 0);
      return native.weft_define(world, putWords(layout), place);
    });
  }

  /** Writes the fields over `data`, and gives that. */
  encode(fields: object, data: Uint8Array = this.#defaults.slice()): Uint8Array {
    this.write(fields, new DataView(data.buffer), 0);
    return data;
  }

  write(fields: object, view: DataView, at: number): void {
    if (typeof fields !== "object" || fields === null) {
      throw new TypeError(`the fields of ${this.name} must be an object`);
    }
    for (const key in fields) {
      const field = this.fields.get(key);
      if (field === undefined) {
        throw new TypeError(
          `${this.name} has no field ${key}; it has ${[...this.fields.keys()].join(", ") || "none"}`,
        );
      }
      writeField(field, view, at, (fields as Record<string, unknown>)[key]);
    }
  }

  decode(data: DataView, at: number): Record<string, unknown> {
    const value: Record<string, unknown> = {};
    for (const field of this.fields.values()) value[field.name] = readField(field, data, at);
    return value;
  }

  decodeAll(data: DataView, first: number, count: number): Record<string, unknown>[] {
    return Array.from({ length: count }, (_, i) => this.decode(data, first + i * this.size));
  }
}
