import { WeftError } from "./error.js";
import type { Pointer } from "./exports.js";

type Free = (pointer: Pointer) => void;

const abandoned = new FinalizationRegistry<[Free, Pointer]>(([free, pointer]) => free(pointer));

/** Something in the module's memory. It is freed by `dispose`, or some time after it is dropped. */
export class Handle {
  #pointer: Pointer;

  constructor(
    private readonly what: string,
    pointer: Pointer,
    private readonly free: Free,
  ) {
    this.#pointer = pointer;
    abandoned.register(this, [free, pointer], this);
  }

  get pointer(): Pointer {
    if (this.#pointer === 0)
      throw new WeftError("misuse", `this ${this.what} has been disposed of`);
    return this.#pointer;
  }

  dispose(): void {
    if (this.#pointer === 0) return;
    this.free(this.#pointer);
    this.#pointer = 0;
    abandoned.unregister(this);
  }
}
