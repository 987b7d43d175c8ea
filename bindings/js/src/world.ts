import {
  type AnyComponent,
  type Component,
  type Fields,
  type Given,
  type Schema,
  type Value,
  layoutOf,
  putValues,
  valueOf,
} from "./component.js";
import type { Pointer, Status } from "./exports.js";
import { Handle } from "./handle.js";
import {
  bytes,
  check,
  found,
  native,
  putBytes,
  putWords,
  reserve,
  scoped,
  takeLong,
  takeText,
  takeWord,
  utf8,
  view,
} from "./native.js";
import { Pass } from "./pass.js";
import { Reader } from "./reader.js";
import { type Entity, checkEntity, checkScalar } from "./scalars.js";
import { Snapshot } from "./snapshot.js";
import type { Terms } from "./terms.js";
import { requireNoPage } from "./views.js";

export interface WorldOptions {
  /** It is saved and hashed, for a native program's `Random`. */
  seed?: bigint;
  maxEntities?: number;
}

export interface LoadOptions {
  /** Leaves out the types that the world does not know, which are otherwise an error. */
  dropUnknownTypes?: boolean;
}

function newWorld(from: WorldOptions | Snapshot): Handle {
  requireNoPage("new World");
  const pointer = takeWord((place) => {
    if (from instanceof Snapshot) return native.weft_fork(from.handle.pointer, place);
    const { seed = 0n, maxEntities = 2 ** 31 - 1 } = from;
    checkScalar("u64", seed, "seed");
    checkScalar("u32", maxEntities, "maxEntities");
    if (maxEntities === 0) throw new RangeError("maxEntities must be at least 1");
    const options = putWords([0, 0, maxEntities, 0]);
    view().setBigUint64(options, seed, true);
    return native.weft_world_new(options, place);
  });
  return new Handle("world", pointer, (world) => check(native.weft_world_free(world)));
}

/** Entities, components, resources and events. A change to a dead entity gives false. */
export class World extends Reader {
  /** From a snapshot, it is an independent fork. */
  constructor(from: WorldOptions | Snapshot = {}) {
    super(newWorld(from), new Map(from instanceof Snapshot ? from.known : []));
  }

  get size(): number {
    return native.weft_size(this.handle.pointer);
  }

  /** How many ticks have run. */
  get tick(): number {
    return Number(native.weft_tick_count(this.handle.pointer));
  }

  spawn(...components: Given[]): Entity {
    const [world, values] = [this.#changed("spawn"), this.#values(components)];
    return takeLong((place) => native.weft_spawn(world, putValues(values), values.length, place));
  }

  /** Takes its descendants too. */
  destroy(entity: Entity): boolean {
    return found(native.weft_destroy(this.#changed("destroy"), checkEntity(entity)));
  }

  /** Inserts or replaces. */
  add(entity: Entity, ...components: Given[]): boolean {
    const values = this.#values(components);
    return scoped(() =>
      found(
        native.weft_add(
          this.#changed("add"),
          checkEntity(entity),
          putValues(values),
          values.length,
        ),
      ),
    );
  }

  remove(entity: Entity, ...components: AnyComponent[]): boolean {
    for (const type of components.map((each) => this.#type(each))) {
      found(native.weft_remove(this.#changed("remove"), checkEntity(entity), type));
    }
    return this.alive(entity);
  }

  /** Changes some fields. It throws if the entity is dead or lacks the component. */
  set<S extends Schema>(entity: Entity, type: Component<S>, fields: Partial<Fields<S>>): void {
    const layout = this.meet(layoutOf(type));
    scoped(() => {
      const data = reserve(layout.size);
      check(this.getInto(checkEntity(entity), layout.type, data));
      const changed = putBytes(layout.encode(fields, bytes().slice(data, data + layout.size)));
      check(native.weft_set(this.#changed("set"), entity, layout.type, changed));
    });
  }

  alive(entity: Entity): boolean {
    return native.weft_alive(this.handle.pointer, checkEntity(entity)) !== 0;
  }

  has(entity: Entity, ...components: AnyComponent[]): boolean {
    const hasOne = (type: AnyComponent) =>
      native.weft_has(this.handle.pointer, entity, this.#type(type)) !== 0;
    return this.alive(entity) && components.every(hasOne);
  }

  count(terms: Terms): number {
    const pass = new Pass(terms);
    for (const { layout } of pass.slots) this.meet(layout);
    return takeWord((place) => native.weft_count(this.handle.pointer, ...pass.put(), place));
  }

  /** Null detaches it. */
  setParent(child: Entity, parent: Entity | null): boolean {
    if (!this.alive(child)) return false;
    check(native.weft_set_parent(this.#changed("setParent"), child, checkEntity(parent ?? 0n)));
    return true;
  }

  parent(child: Entity): Entity | null {
    return native.weft_parent(this.handle.pointer, checkEntity(child)) || null;
  }

  /** Inserts or replaces the one value of its type. */
  setResource(resource: Given): void {
    this.#send("setResource", native.weft_set_resource, resource);
  }

  /** A copy of the fields. It throws if there is none. */
  resource<S extends Schema>(type: Component<S>): Fields<S> {
    return this.#resource(type, true) as Fields<S>;
  }

  findResource<S extends Schema>(type: Component<S>): Fields<S> | undefined {
    return this.#resource(type, false);
  }

  removeResource(type: AnyComponent): boolean {
    return found(native.weft_remove_resource(this.#changed("removeResource"), this.#type(type)));
  }

  /** Input for the next tick. */
  emit(event: Given): void {
    this.#send("emit", native.weft_emit, event);
  }

  lastEvents<S extends Schema>(type: Component<S>): Fields<S>[] {
    const layout = this.meet(layoutOf(type));
    const copy = (events: Pointer, most: number) =>
      takeWord((count) =>
        native.weft_last_events(this.handle.pointer, layout.type, events, most, count),
      );
    return scoped(() => {
      const count = copy(0, 0);
      const events = reserve(count * layout.size);
      copy(events, count);
      return layout.decodeAll(view(), events, count) as Fields<S>[];
    });
  }

  snapshot(): Snapshot {
    const world = this.#changed("snapshot");
    return new Snapshot(
      takeWord((place) => native.weft_snapshot_new(world, place)),
      this.known,
    );
  }

  /** The same operations then give the same ids, order and values as the first time. */
  restore(snapshot: Snapshot): void {
    if (!(snapshot instanceof Snapshot)) throw new TypeError("expected a snapshot");
    if (snapshot.known !== this.known) snapshot.known.forEach(this.meet);
    check(native.weft_restore(this.#changed("restore"), snapshot.handle.pointer));
  }

  /** As a snapshot's `hash`. */
  hash(): bigint {
    return this.#now((snapshot) => snapshot.hash());
  }

  /** As a snapshot's `toBytes`. */
  save(): Uint8Array {
    return this.#now((snapshot) => snapshot.toBytes());
  }

  /** Makes components known ahead of a load. Those that the world has used are known already. */
  declare(...components: AnyComponent[]): void {
    for (const type of components) this.meet(layoutOf(type));
  }

  /**
   * Replaces the world with a save, or with the text of `toJson`. It gives the fields and types that
   * were left out. If it throws, nothing has changed.
   */
  load(save: Uint8Array | ArrayBuffer | string, options: LoadOptions = {}): string[] {
    const world = this.#changed("load");
    const isText = typeof save === "string";
    const data = isText ? utf8(save) : save instanceof ArrayBuffer ? new Uint8Array(save) : save;
    if (!(data instanceof Uint8Array)) throw new TypeError("a save must be bytes or a string");
    for (const layout of this.known.values()) layout.defineIn(world);
    const load = isText ? native.weft_load_json : native.weft_load_bytes;
    const lines = takeText((unknown) =>
      load(
        world,
        putBytes(data),
        data.length,
        putWords([options.dropUnknownTypes ? 1 : 0, unknown]),
      ),
    );
    return lines.split("\n").slice(0, -1);
  }

  /** Returns unused memory to the module's heap. */
  compact(): void {
    check(native.weft_compact(this.#changed("compact")));
  }

  /** Checks every internal invariant. */
  validate(): void {
    check(native.weft_validate(this.#changed("validate")));
  }

  /** @internal */
  protected getInto(entity: Entity, type: Pointer, data: Pointer): Status {
    return native.weft_get(this.handle.pointer, entity, type, data);
  }

  /** @internal */
  protected runQuery(terms: Pointer, count: number, callback: Pointer): Status {
    return native.weft_each(this.handle.pointer, terms, count, callback, 0);
  }

  #changed(call: string): Pointer {
    requireNoPage(call);
    return this.handle.pointer;
  }

  #type(type: AnyComponent): Pointer {
    return this.meet(layoutOf(type)).type;
  }

  #values(components: Given[]): Value[] {
    const values = components.map(valueOf);
    for (const { layout } of values) this.meet(layout);
    return values;
  }

  #send(
    call: string,
    send: (world: Pointer, type: Pointer, data: Pointer) => Status,
    given: Given,
  ): void {
    const { layout, data } = valueOf(given);
    scoped(() => check(send(this.#changed(call), this.meet(layout).type, putBytes(data))));
  }

  #resource<S extends Schema>(type: Component<S>, required: boolean): Fields<S> | undefined {
    return this.read(type, required, (id, data) =>
      native.weft_get_resource(this.handle.pointer, id, data),
    );
  }

  #now<T>(use: (snapshot: Snapshot) => T): T {
    const snapshot = this.snapshot();
    try {
      return use(snapshot);
    } finally {
      snapshot.dispose();
    }
  }
}
