// The part of <weft/weft.h> that the package uses, as wasm32 has it.

export type Pointer = number;
export type Status = number;
type P = Pointer;

export interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(size: number): P;
  free(block: P): void;
  weft_js_callback(): P;
  weft_error_message(): P;
  weft_bytes_free(bytes: P): void;

  weft_world_new(options: P, world: P): Status;
  weft_world_free(world: P): Status;
  weft_size(world: P): number;
  weft_tick_count(world: P): bigint;
  weft_compact(world: P): Status;
  weft_validate(world: P): Status;
  weft_define(world: P, layout: P, type: P): Status;

  weft_spawn(world: P, values: P, count: number, entity: P): Status;
  weft_destroy(world: P, entity: bigint): Status;
  weft_add(world: P, entity: bigint, values: P, count: number): Status;
  weft_remove(world: P, entity: bigint, type: P): Status;
  weft_alive(world: P, entity: bigint): number;
  weft_has(world: P, entity: bigint, type: P): number;
  weft_get(world: P, entity: bigint, type: P, data: P): Status;
  weft_set(world: P, entity: bigint, type: P, data: P): Status;
  weft_set_parent(world: P, child: bigint, parent: bigint): Status;
  weft_parent(world: P, child: bigint): bigint;
  weft_set_resource(world: P, type: P, data: P): Status;
  weft_get_resource(world: P, type: P, data: P): Status;
  weft_remove_resource(world: P, type: P): Status;
  weft_emit(world: P, type: P, data: P): Status;
  weft_last_events(world: P, type: P, events: P, capacity: number, count: P): Status;

  weft_each(world: P, terms: P, count: number, callback: P, user: number): Status;
  weft_count(world: P, terms: P, count: number, matches: P): Status;
  weft_page_lookup(page: P, entity: bigint, type: P, data: P, found: P): Status;
  weft_page_emit(page: P, type: P, data: P): Status;
  weft_page_spawn(page: P, values: P, count: number): Status;
  weft_page_add(page: P, entity: bigint, values: P, count: number): Status;
  weft_page_remove(page: P, entity: bigint, type: P): Status;
  weft_page_destroy(page: P, entity: bigint): Status;
  weft_page_set_parent(page: P, child: bigint, parent: bigint): Status;

  weft_schedule_new(threads: number, schedule: P): Status;
  weft_schedule_free(schedule: P): Status;
  weft_schedule_add(schedule: P, system: P): Status;
  weft_schedule_remove(schedule: P, name: P): Status;
  weft_schedule_enable(schedule: P, world: P, name: P, enabled: number): Status;
  weft_schedule_run(schedule: P, world: P): Status;
  weft_schedule_explain(schedule: P, text: P): Status;

  weft_snapshot_new(world: P, snapshot: P): Status;
  weft_snapshot_free(snapshot: P): void;
  weft_restore(world: P, snapshot: P): Status;
  weft_fork(snapshot: P, world: P): Status;
  weft_snapshot_get(snapshot: P, entity: bigint, type: P, data: P): Status;
  weft_snapshot_each(snapshot: P, terms: P, count: number, callback: P, user: number): Status;
  weft_hash(snapshot: P, hash: P): Status;
  weft_to_bytes(snapshot: P, bytes: P): Status;
  weft_to_json(snapshot: P, text: P): Status;
  weft_load_bytes(world: P, bytes: P, size: number, options: P): Status;
  weft_load_json(world: P, text: P, size: number, options: P): Status;
}

export const ok = 0;
export const absent = 1;
export const failed = 7;

/** The numbers of `weft_access`. */
export const accesses = {
  read: 1,
  write: 2,
  maybeRead: 3,
  maybeWrite: 4,
  with: 5,
  without: 6,
  added: 7,
  changed: 8,
  readResource: 9,
  writeResource: 10,
  lookup: 11,
  events: 12,
  delayed: 13,
  emit: 14,
  commands: 15,
  world: 16,
} as const;

/** The offsets in a `weft_page`. */
export const pageOffsets = {
  rows: 0,
  entities: 4,
  columns: 8,
  counts: 12,
  tick: 16,
  world: 24,
} as const;
