// What worlds and snapshots have in common.
import { type Component, type Fields, type Schema, layoutOf } from "./component.js";
import { WeftError } from "./error.js";
import type { Pointer, Status } from "./exports.js";
import type { Handle } from "./handle.js";
import type { Layout } from "./layout.js";
import { callback, check, found, reserve, scoped, view, withHandler } from "./native.js";
import { type Body, Pass } from "./pass.js";
import { type Entity, checkEntity } from "./scalars.js";
import type { Columns, Page, Row, RowContext, Terms } from "./terms.js";
import { requireNoPage } from "./views.js";

export abstract class Reader {
  /** @internal */
  readonly handle: Handle;
  /** @internal The types that it has met, by name. Its snapshots and forks share them. */
  readonly known: Map<string, Layout>;

  /** @internal */
  protected constructor(handle: Handle, known: Map<string, Layout>) {
    this.handle = handle;
    this.known = known;
  }

  /** A copy of the fields. It throws if the entity is dead or lacks the component. */
  get<S extends Schema>(entity: Entity, type: Component<S>): Fields<S> {
    return this.read(type, true, (id, data) =>
      this.getInto(checkEntity(entity), id, data),
    ) as Fields<S>;
  }

  find<S extends Schema>(entity: Entity, type: Component<S>): Fields<S> | undefined {
    return this.read(type, false, (id, data) => this.getInto(checkEntity(entity), id, data));
  }

  /** Calls back for each entity that matches. */
  each<T extends Terms>(terms: T, each: (row: Row<T>, context: RowContext) => void): void {
    this.#run(terms, { each });
  }

  /** Calls back for each page of them, with typed arrays: the fast way. */
  eachPage<T extends Terms>(terms: T, eachPage: (columns: Columns<T>, page: Page) => void): void {
    this.#run(terms, { eachPage });
  }

  /** Frees its memory now, rather than some time after it is dropped. */
  dispose(): void {
    requireNoPage("dispose");
    this.handle.dispose();
  }

  /** @internal */
  protected abstract getInto(entity: Entity, type: Pointer, data: Pointer): Status;
  /** @internal */
  protected abstract runQuery(terms: Pointer, count: number, callback: Pointer): Status;

  /** @internal */
  readonly meet = (layout: Layout): Layout => {
    const other = this.known.get(layout.name);
    if (other === undefined) this.known.set(layout.name, layout);
    if (other === undefined || other.identity === layout.identity) return layout;
    throw new WeftError("misuse", `this world has another component named ${layout.name}`);
  };

  /** @internal */
  protected read<S extends Schema>(
    type: Component<S>,
    required: boolean,
    call: (type: Pointer, data: Pointer) => Status,
  ): Fields<S> | undefined {
    const layout = this.meet(layoutOf(type));
    return scoped(() => {
      const data = reserve(layout.size);
      const status = call(layout.type, data);
      if (required) check(status);
      return found(status) ? (layout.decode(view(), data) as Fields<S>) : undefined;
    });
  }

  #run(terms: Terms, body: Body): void {
    const pass = new Pass(terms, body);
    if (!pass.onlyReads) requireNoPage("a query that writes");
    for (const { layout } of pass.slots) this.meet(layout);
    withHandler(
      (page) => pass.handle(page, this.meet),
      () => scoped(() => this.runQuery(...pass.put(), callback)),
    );
  }
}
