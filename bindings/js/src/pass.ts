// Terms with a callback: a query, or a system.
import { Outbox } from "./commands.js";
import { layoutOf } from "./component.js";
import { type Pointer, accesses, pageOffsets } from "./exports.js";
import type { Layout } from "./layout.js";
import { bytes, check, native, putWords, reserve, scoped, view, wordAt } from "./native.js";
import { ColumnArrays } from "./rows.js";
import { type Entity, checkEntity } from "./scalars.js";
import { type Page, type RowContext, Term, type Terms } from "./terms.js";
import { showPage } from "./views.js";

type Values = Record<string, unknown>;

interface Slot {
  readonly key: string;
  readonly index: number;
  readonly access: Term["access"];
  readonly layout: Layout;
}

export type Body =
  | { each: (row: never, context: RowContext) => void }
  | { eachPage: (columns: never, page: Page) => void }
  | { run: (values: never) => void };

const columnOf = (page: Pointer, slot: Slot): Pointer =>
  wordAt(wordAt(page + pageOffsets.columns) + 4 * slot.index);
const writes = (slot: Slot): boolean => slot.access === "write" || slot.access === "maybeWrite";
const hasColumn = (slot: Slot): boolean => accesses[slot.access] <= accesses.maybeWrite;
const isOfRow = (slot: Slot): boolean => accesses[slot.access] <= accesses.changed;

function requireNoPromise(result: unknown): void {
  if (result instanceof Promise) throw new TypeError("a callback cannot be async");
}

/** Only the fields that changed, since a `run` may also have set it through the world. */
function writeResource(page: Pointer, slot: Slot, old: Values, now: Values): void {
  const changes = Object.entries(now).filter(([key, value]) => !Object.is(value, old[key]));
  if (changes.length === 0) return;
  const { layout } = slot;
  const world = wordAt(page + pageOffsets.world);
  scoped(() => {
    const data = world === 0 ? columnOf(page, slot) : reserve(layout.size);
    if (world !== 0) check(native.weft_get_resource(world, layout.type, data));
    layout.write(Object.fromEntries(changes), view(), data);
    if (world !== 0) check(native.weft_set_resource(world, layout.type, data));
  });
}

export class Pass {
  readonly slots: Slot[] = [];
  /** An array of `weft_term`. */
  readonly #words: number[] = [];
  readonly #outbox = new Outbox();
  /** What is the same for every page. */
  readonly #fixed: Values = {};
  readonly #arrays: { slot: Slot; arrays: ColumnArrays }[] = [];

  constructor(
    terms: Terms,
    private readonly body?: Body,
  ) {
    if (typeof terms !== "object" || terms === null || terms instanceof Term) {
      throw new TypeError("the terms must be an object, such as { position: write(Position) }");
    }
    for (const [key, given] of Object.entries(terms)) {
      const { access, component } = given instanceof Term ? given : new Term("read", given);
      const layout = component && layoutOf(component);
      this.#fixed[key] = layout ? this.#functionFor(access, layout) : this.#outbox.commands;
      if (layout) this.slots.push({ key, index: this.#words.length / 2, access, layout });
      this.#words.push(accesses[access], layout?.type ?? 0);
    }
    if (body === undefined) return;
    if (typeof Object.values(body)[0] !== "function")
      throw new TypeError("the callback must be a function");
    for (const slot of this.slots.filter(hasColumn)) {
      const arrays = new ColumnArrays(slot.layout, writes(slot));
      this.#arrays.push({ slot, arrays });
    }
  }

  get hasRows(): boolean {
    return this.slots.some(isOfRow);
  }

  get onlyReads(): boolean {
    const changes: number[] = [
      accesses.write,
      accesses.maybeWrite,
      accesses.writeResource,
      accesses.commands,
    ];
    return this.#words.every((word, i) => i % 2 === 1 || !changes.includes(word));
  }

  /** Gives the terms and their count. */
  put(withWorld = false): [Pointer, number] {
    const words = withWorld ? [...this.#words, accesses.world, 0] : this.#words;
    return [putWords(words), words.length / 2];
  }

  /** `meet` is told of each type that commands name. */
  handle(page: Pointer, meet: (layout: Layout) => void): void {
    const outbox = this.#outbox;
    const values = this.#open(page);
    const tick = Number(view().getBigUint64(page + pageOffsets.tick, true));
    const resources = this.slots
      .filter((slot) => slot.access === "writeResource")
      .map((slot) => ({ slot, old: { ...(values[slot.key] as Values) } }));
    let succeeded = false;
    outbox.page = page;
    outbox.meet = meet;
    try {
      const body = this.body as Body;
      if ("each" in body) this.#showRows(page, values, tick, body.each);
      else if ("eachPage" in body) this.#showArrays(page, values, tick, body.eachPage);
      else requireNoPromise(body.run(values as never));
      for (const { slot, old } of resources) {
        writeResource(page, slot, old, values[slot.key] as Values);
      }
      succeeded = true;
    } finally {
      outbox.close(succeeded);
    }
  }

  #functionFor(access: Slot["access"], layout: Layout): unknown {
    if (access === "emit") return (fields = {}) => this.#outbox.emit(layout, fields);
    if (access !== "lookup") return undefined;
    return (entity: Entity) =>
      scoped(() => {
        const [page, data, isThere] = [this.#outbox.openPage(), reserve(layout.size), reserve(1)];
        check(native.weft_page_lookup(page, checkEntity(entity), layout.type, data, isThere));
        return bytes()[isThere] === 0 ? undefined : layout.decode(view(), data);
      });
  }

  #open(page: Pointer): Values {
    const values = { ...this.#fixed };
    for (const slot of this.slots) {
      const { key, access, layout, index } = slot;
      if (access === "readResource" || access === "writeResource") {
        const value = layout.decode(view(), columnOf(page, slot));
        values[key] = access === "readResource" ? Object.freeze(value) : Object.seal(value);
      } else if (access === "events" || access === "delayed") {
        const count = wordAt(wordAt(page + pageOffsets.counts) + 4 * index);
        values[key] = layout.decodeAll(view(), columnOf(page, slot), count);
      }
    }
    return values;
  }

  #showRows(
    page: Pointer,
    values: Values,
    tick: number,
    each: (row: never, context: RowContext) => void,
  ): void {
    const present = this.#arrays
      .map(({ slot }) => ({
        key: slot.key,
        layout: slot.layout,
        first: columnOf(page, slot),
        written: writes(slot),
      }))
      .filter(({ first }) => first !== 0);
    const [entities, rows] = [wordAt(page + pageOffsets.entities), wordAt(page + pageOffsets.rows)];
    showPage(() => {
      for (let row = 0; row < rows; ++row) {
        const given = { ...values };
        for (const { key, layout, first, written } of present) {
          const fields = layout.decode(view(), first + row * layout.size);
          given[key] = written ? fields : Object.freeze(fields);
        }
        const entity = view().getBigUint64(entities + 8 * row, true);
        requireNoPromise(each(given as never, { entity, tick }));
        for (const { key, layout, first, written } of present) {
          if (written) layout.write(given[key] as object, view(), first + row * layout.size);
        }
      }
    });
  }

  #showArrays(
    page: Pointer,
    values: Values,
    tick: number,
    eachPage: (columns: never, page: Page) => void,
  ): void {
    const rows = wordAt(page + pageOffsets.rows);
    const present = this.#arrays.filter(({ slot }) => columnOf(page, slot) !== 0);
    const outbox = this.#outbox;
    let entities: BigUint64Array | undefined;
    let open = true;
    const context = {
      rows,
      tick,
      get entities(): BigUint64Array {
        const first = entities || !open ? 0 : wordAt(outbox.openPage() + pageOffsets.entities);
        return (entities ??= new BigUint64Array(
          bytes().slice(first, first && first + 8 * rows).buffer,
        ));
      },
    };
    showPage(() => {
      for (const { slot, arrays } of present)
        values[slot.key] = arrays.open(columnOf(page, slot), rows);
      try {
        requireNoPromise(eachPage(values as never, context));
      } finally {
        open = false;
        for (const { slot, arrays } of present) {
          if (writes(slot)) arrays.close(columnOf(page, slot), rows);
        }
      }
    });
  }
}
