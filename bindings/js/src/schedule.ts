import { WeftError } from "./error.js";
import type { Pointer } from "./exports.js";
import { Handle } from "./handle.js";
import {
  callback,
  check,
  found,
  native,
  putName,
  putWords,
  scoped,
  takeText,
  takeWord,
  withHandler,
} from "./native.js";
import { type Body, Pass } from "./pass.js";
import { checkScalar } from "./scalars.js";
import type { Columns, Page, Row, RowContext, Terms } from "./terms.js";
import { requireNoPage } from "./views.js";
import { World } from "./world.js";

/** It has one of `each`, `eachPage` and `run`. What it keeps in variables does not roll back. */
export interface System<T extends Terms = Terms> {
  name: string;
  terms?: T;
  each?: (row: Row<T>, context: RowContext) => void;
  eachPage?: (columns: Columns<T>, page: Page) => void;
  /** Once a tick, with no terms about rows. It may do anything to the world but tick or rewind. */
  run?: (values: Row<T>, world: World) => void;
  /** These only order, and ignore absent systems. */
  after?: readonly string[];
  before?: readonly string[];
  /** As `after`, and skips this system in a tick in which one of those does not run. */
  needs?: readonly string[];
  /** Runs when the tick count is a multiple of this. */
  every?: number;
}

/** For a system that is written apart from its schedule: it infers the types of its terms. */
export const system = <T extends Terms = Record<never, never>>(definition: System<T>): System<T> =>
  definition;

const keys = ["name", "terms", "each", "eachPage", "run", "after", "before", "needs", "every"];

function putNames(names: readonly string[] = []): Pointer {
  if (!Array.isArray(names)) throw new TypeError("after, before and needs are arrays of names");
  return putWords([...names.map(putName), 0]);
}

/** Systems in order. All that a tick changes is in the world, so one may run several worlds. */
export class Schedule {
  readonly #handle: Handle;
  /** By the number that the module calls back with. */
  readonly #systems = new Map<number, { name: string; pass: Pass }>();
  #added = 0;
  #running: World | undefined;

  constructor() {
    requireNoPage("new Schedule");
    const pointer = takeWord((place) => native.weft_schedule_new(1, place));
    this.#handle = new Handle("schedule", pointer, (held) =>
      check(native.weft_schedule_free(held)),
    );
  }

  /** Lists it after those that are there. A cycle is an error, and changes nothing. */
  add<T extends Terms = Record<never, never>>(definition: System<T>): this {
    const schedule = this.#idle("add");
    const { name, after, before, needs, every = 1, run } = definition;
    const pass = this.#passFor(definition);
    checkScalar("u32", every, `the every of ${name}`);
    if (every === 0) throw new RangeError(`the every of ${name} must be at least 1`);
    scoped(() => {
      const words = [putName(name), ...pass.put(run !== undefined), callback, this.#added];
      words.push(putNames(after), putNames(before), putNames(needs), every, 0, 0, 0);
      check(native.weft_schedule_add(schedule, putWords(words)));
    });
    this.#systems.set(this.#added++, { name, pass });
    return this;
  }

  /** False if it has no such system. */
  remove(name: string): boolean {
    const schedule = this.#idle("remove");
    for (const [number, other] of this.#systems)
      if (other.name === name) this.#systems.delete(number);
    return scoped(() => found(native.weft_schedule_remove(schedule, putName(name))));
  }

  /** In one world, as a part of its state. */
  enable(world: World, name: string, enabled = true): void {
    requireNoPage("enable");
    const [schedule, flag] = [this.#handle.pointer, enabled ? 1 : 0];
    scoped(() =>
      check(native.weft_schedule_enable(schedule, world.handle.pointer, putName(name), flag)),
    );
  }

  disable(world: World, name: string): void {
    this.enable(world, name, false);
  }

  /** One tick. If a system throws, so does this, and the world should be restored. */
  run(world: World): void {
    const schedule = this.#idle("run");
    if (!(world instanceof World)) throw new TypeError("expected a world");
    for (const { pass } of this.#systems.values())
      for (const { layout } of pass.slots) world.meet(layout);
    this.#running = world;
    try {
      withHandler(
        (page, number) => this.#systems.get(number)?.pass.handle(page, world.meet),
        () => native.weft_schedule_run(schedule, world.handle.pointer),
      );
    } finally {
      this.#running = undefined;
    }
  }

  /** The order, and the reasons for it. */
  explain(): string {
    requireNoPage("explain");
    return takeText((place) => native.weft_schedule_explain(this.#handle.pointer, place));
  }

  /** Frees its memory now, rather than some time after it is dropped. */
  dispose(): void {
    requireNoPage("dispose");
    this.#handle.dispose();
  }

  #idle(call: string): Pointer {
    requireNoPage(call);
    if (this.#running)
      throw new WeftError("misuse", `${call} is not allowed while its schedule runs`);
    return this.#handle.pointer;
  }

  #passFor<T extends Terms>(definition: System<T>): Pass {
    const { name, terms = {}, each, eachPage, run } = definition;
    const unknown = Object.keys(definition).find((key) => !keys.includes(key));
    if (unknown)
      throw new TypeError(`system ${name} has ${unknown}; it may have ${keys.join(", ")}`);
    if ([each, eachPage, run].filter((given) => typeof given === "function").length !== 1) {
      throw new TypeError(`system ${name} must have one function: each, eachPage or run`);
    }
    const body: Body = each
      ? { each }
      : eachPage
        ? { eachPage }
        : { run: (values) => run?.(values, this.#running as World) };
    const pass = new Pass(terms, body);
    if (pass.hasRows === (run === undefined)) return pass;
    const fault = run
      ? "terms about rows, so it needs each or eachPage"
      : "no term about rows, so it needs run";
    throw new WeftError("misuse", `system ${name} has ${fault}`);
  }
}
