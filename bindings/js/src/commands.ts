// What a callback asks for waits in JavaScript until it returns, since passing it on may allocate.
import {
  type AnyComponent,
  type Given,
  type Value,
  layoutOf,
  putValues,
  valueOf,
} from "./component.js";
import { WeftError } from "./error.js";
import type { Pointer, Status } from "./exports.js";
import type { Layout } from "./layout.js";
import { check, native, putBytes, scoped } from "./native.js";
import { type Entity, checkEntity } from "./scalars.js";

/** Changes that apply in order when the pass ends. One aimed at a dead entity is skipped. */
export interface Commands {
  spawn(...components: Given[]): void;
  add(entity: Entity, ...components: Given[]): void;
  remove(entity: Entity, ...components: AnyComponent[]): void;
  destroy(entity: Entity): void;
  setParent(child: Entity, parent: Entity | null): void;
}

/** @internal */
export class Outbox {
  /** The page that is in a callback, or 0. */
  page: Pointer = 0;
  /** Tells the world of a type that it is about to be given. */
  meet: (layout: Layout) => void = () => {};
  #waiting: ((page: Pointer) => Status)[] = [];

  readonly commands: Commands = {
    spawn: (...components) => {
      const values = this.#values(components);
      this.#post((page) => native.weft_page_spawn(page, putValues(values), values.length));
    },
    add: (entity, ...components) => {
      const values = this.#values(components);
      checkEntity(entity);
      this.#post((page) => native.weft_page_add(page, entity, putValues(values), values.length));
    },
    remove: (entity, ...components) => {
      checkEntity(entity);
      for (const layout of components.map(layoutOf)) {
        this.meet(layout);
        this.#post((page) => native.weft_page_remove(page, entity, layout.type));
      }
    },
    destroy: (entity) => {
      checkEntity(entity);
      this.#post((page) => native.weft_page_destroy(page, entity));
    },
    setParent: (child, parent) => {
      checkEntity(child);
      checkEntity(parent ?? 0n);
      this.#post((page) => native.weft_page_set_parent(page, child, parent ?? 0n));
    },
  };

  emit(layout: Layout, fields: object): void {
    const data = layout.encode(fields);
    this.#post((page) => native.weft_page_emit(page, layout.type, putBytes(data)));
  }

  openPage(): Pointer {
    if (this.page === 0)
      throw new WeftError("misuse", "a term was used after its callback returned");
    return this.page;
  }

  /** Passes on what is waiting, unless the callback failed. */
  close(succeeded: boolean): void {
    const [page, waiting] = [this.page, this.#waiting];
    this.page = 0;
    if (waiting.length === 0) return;
    this.#waiting = [];
    for (const send of succeeded ? waiting : []) scoped(() => check(send(page)));
  }

  #values(components: Given[]): Value[] {
    const values = components.map(valueOf);
    for (const { layout } of values) this.meet(layout);
    return values;
  }

  #post(send: (page: Pointer) => Status): void {
    this.openPage();
    this.#waiting.push(send);
  }
}
