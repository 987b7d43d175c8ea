// Components from schemas. The same types serve as resources and events.
import type { Pointer } from "./exports.js";
import { Layout } from "./layout.js";
import { putBytes, putWords } from "./native.js";
import type { Scalar, ScalarValues } from "./scalars.js";

/** A kind, or a kind and the length of an array. */
export type Field = Scalar | readonly [Scalar, number];
export type Schema = Readonly<Record<string, Field>>;

export type ScalarOf<F extends Field> = F extends readonly [infer K extends Scalar, number] ? K : F;

/** A component's fields, as a plain object. */
export type Fields<S extends Schema> = {
  -readonly [K in keyof S]: S[K] extends Scalar
    ? ScalarValues[S[K]]
    : readonly ScalarValues[ScalarOf<S[K]>][];
};

/** A component with values for its fields, to give to a world. */
export class Value {
  /** @internal */
  constructor(
    /** @internal */ readonly layout: Layout,
    /** @internal */ readonly data: Uint8Array,
  ) {}

  get name(): string {
    return this.layout.name;
  }
}

/** Where a field lies in the typed array of its kind: at `row * stride + offset`. */
export interface Place {
  readonly offset: number;
  readonly stride: number;
}

export interface Component<S extends Schema = Schema> {
  /** Fields that are left out have their defaults. */
  (fields?: Partial<Fields<S>>): Value;
  readonly name: string;
  readonly schema: S;
  readonly places: { readonly [K in keyof S]: Place };
}

export interface AnyComponent {
  (): Value;
  readonly name: string;
  readonly schema: Schema;
}

/** A bare component stands for its default value. */
export type Given = Value | AnyComponent;

export interface ComponentOptions<S extends Schema> {
  /** Otherwise zero. A load also gives these to fields that a save lacks. */
  defaults?: Partial<Fields<S>>;
  /** Quick to add and remove, and slower to iterate. */
  sparse?: boolean;
}

const layouts = new WeakMap<object, Layout>();

/** Saves know it by `name`. With no schema it is a tag. */
export function component<const S extends Schema = Record<never, never>>(
  name: string,
  schema: S = {} as S,
  options: ComponentOptions<S> = {},
): Component<S> {
  const layout = new Layout(name, schema, options.defaults ?? {}, options.sparse ?? false);
  const make = (fields = {}): Value => new Value(layout, layout.encode(fields));
  Object.defineProperty(make, "name", { value: name });
  layouts.set(make, layout);
  return Object.assign(make, { schema, places: layout.places }) as Component<S>;
}

/** @internal */
export function layoutOf(type: unknown): Layout {
  const layout = layouts.get(type as object);
  if (layout === undefined) throw new TypeError("expected a component, as component() gives");
  return layout;
}

/** @internal */
export function valueOf(given: Given): Value {
  if (given instanceof Value) return given;
  if (layouts.has(given)) return given();
  throw new TypeError("expected a component, or a value such as Position({ x: 1 })");
}

/** @internal An array of `weft_value`. */
export function putValues(values: readonly Value[]): Pointer {
  const words: number[] = [];
  for (const { layout, data } of values) words.push(layout.type, putBytes(data));
  return putWords(words);
}
