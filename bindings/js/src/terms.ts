// A query is an object of terms. A callback gets an object with the same keys.
import type { Commands } from "./commands.js";
import {
  type AnyComponent,
  type Component,
  type Fields,
  type ScalarOf,
  type Schema,
  layoutOf,
} from "./component.js";
import type { Arrays, Entity, Scalar } from "./scalars.js";

type Access =
  | "read"
  | "write"
  | "maybeRead"
  | "maybeWrite"
  | "with"
  | "without"
  | "added"
  | "changed"
  | "readResource"
  | "writeResource"
  | "lookup"
  | "events"
  | "delayed"
  | "emit"
  | "commands";

export class Term<A extends Access = Access, S extends Schema = Schema> {
  /** @internal */
  constructor(
    readonly access: A,
    readonly component?: { readonly schema: S },
  ) {
    if (access !== "commands") layoutOf(component);
  }
}

/** A bare component is read. */
export type Terms = Readonly<Record<string, Term | AnyComponent>>;

const term =
  <A extends Access>(access: A) =>
  <S extends Schema>(type: Component<S>): Term<A, S> =>
    new Term(access, type);

const writable = <R extends Access, W extends Access>(reading: R, writing: W) => {
  function make<S extends Schema>(type: Component<S>): Term<R, S>;
  function make<S extends Schema>(type: Term<"write", S>): Term<W, S>;
  function make(type: Term<"write"> | Component): Term {
    const writes = type instanceof Term && type.access === "write";
    return writes ? new Term(writing, type.component) : new Term(reading, type as Component);
  }
  return make;
};

export const write = term("write");
/** Takes a component or its `write`, and gives `undefined` for rows that lack it. */
export const maybe = writable("maybeRead", "maybeWrite");
export const has = term("with");
export const without = term("without");
/** In a system: those that have gained it since the system's last pass. */
export const added = term("added");
/** In a system: also those where it was set, or was in a pass that could write it. */
export const changed = term("changed");
/** Takes a component or its `write`. A world that lacks the resource is an error. */
export const resource = writable("readResource", "writeResource");
/** Gives a function that reads any entity, as it stood when the pass began. */
export const lookup = term("lookup");
/** In a system: this tick's events. It puts the system after those that emit them. */
export const events = term("events");
/** In a system: the last tick's events. It orders nothing. */
export const delayed = term("delayed");
/** In a system: gives a function that emits one. */
export const emit = term("emit");
export const commands = (): Term<"commands"> => new Term("commands");

/** A typed array for each kind of field that a component has. They all cover the same bytes. */
export type Column<S extends Schema> = { readonly [K in ScalarOf<S[keyof S]> & Scalar]: Arrays[K] };
export type ReadonlyColumn<S extends Schema> = {
  readonly [K in keyof Column<S>]: Readonly<Column<S>[K]>;
};

interface Gives<S extends Schema, Read, Written> {
  read: Read;
  write: Written;
  maybeRead: Read | undefined;
  maybeWrite: Written | undefined;
  with: undefined;
  without: undefined;
  added: undefined;
  changed: undefined;
  readResource: Readonly<Fields<S>>;
  writeResource: Fields<S>;
  lookup: (entity: Entity) => Fields<S> | undefined;
  events: readonly Fields<S>[];
  delayed: readonly Fields<S>[];
  emit: (fields?: Partial<Fields<S>>) => void;
  commands: Commands;
}

type AccessOf<T> = T extends { readonly access: infer A extends Access } ? A : "read";
type SchemaOf<T> = T extends { readonly schema: infer S extends Schema }
  ? S
  : T extends Term<Access, infer S>
    ? S
    : never;

/** What `each` gets. Its components are copies; those that it may write are stored as it returns. */
export type Row<T extends Terms> = {
  readonly [K in keyof T]: Gives<
    SchemaOf<T[K]>,
    Readonly<Fields<SchemaOf<T[K]>>>,
    Fields<SchemaOf<T[K]>>
  >[AccessOf<T[K]>];
};

/** What `eachPage` gets. Its arrays last until it returns. */
export type Columns<T extends Terms> = {
  readonly [K in keyof T]: Gives<
    SchemaOf<T[K]>,
    ReadonlyColumn<SchemaOf<T[K]>>,
    Column<SchemaOf<T[K]>>
  >[AccessOf<T[K]>];
};

export interface RowContext {
  readonly entity: Entity;
  /** The ticks before this one. */
  readonly tick: number;
}

export interface Page {
  /** Up to 4,096. */
  readonly rows: number;
  readonly entities: BigUint64Array;
  readonly tick: number;
}
