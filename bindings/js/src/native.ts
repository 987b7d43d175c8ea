// The one instance of the WebAssembly module, and calls to and from it.
import { type ErrorKind, WeftError } from "./error.js";
import { type Exports, type Pointer, type Status, absent, failed, ok } from "./exports.js";
import { decompress } from "./fzstd.js";

async function readModule(): Promise<BufferSource> {
  const url = new URL("./weft.wasm", import.meta.url);
  if (url.protocol === "file:") {
    // In a variable, so that a bundler for browsers leaves it alone.
    const files = "node:fs/promises";
    const { readFile } = (await import(/* webpackIgnore: true */ /* @vite-ignore */ files)) as {
      readFile(path: URL): Promise<BufferSource>;
    };
    return readFile(url);
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot fetch ${url.href}: status ${response.status}`);
  return response.arrayBuffer();
}

type Handler = (page: Pointer, user: number) => void;
let handler: Handler = () => {};
let thrown: { error: unknown } | undefined;

/** No exception may pass through the module, which would not clean up after it. */
function callBack(page: Pointer, user: number): Status {
  try {
    handler(page, user);
    return ok;
  } catch (error) {
    thrown = { error };
    return failed;
  }
}

function expand(stored: Pointer, storedSize: number, content: Pointer, size: number): number {
  try {
    const expanded = new Uint8Array(size);
    decompress(bytes().slice(stored, stored + storedSize), expanded);
    bytes().set(expanded, content);
    return 1;
  } catch {
    return 0;
  }
}

// The module has no files, clock or environment. The C library asks for them all the same.
const unsupported = 52;
const system = new Proxy({}, { get: () => () => unsupported });
const { instance } = await WebAssembly.instantiate(await readModule(), {
  weft: { callBack, decompress: expand },
  env: { emscripten_notify_memory_growth: () => {} },
  wasi_snapshot_preview1: system,
});
export const native = instance.exports as unknown as Exports;

let heap = new Uint8Array(0);
let heapView = new DataView(heap.buffer);

/** All the module's memory, until that next grows. */
export function bytes(): Uint8Array<ArrayBuffer> {
  if (heap.length === 0) {
    heap = new Uint8Array(native.memory.buffer);
    heapView = new DataView(heap.buffer);
  }
  return heap;
}

export function view(): DataView {
  if (heap.length === 0) bytes();
  return heapView;
}

export const wordAt = (address: Pointer): number => view().getUint32(address, true);

native._initialize();
export const callback = native.weft_js_callback();

const encoder = new TextEncoder();
const decoder = new TextDecoder();
const kinds: readonly ErrorKind[] = ["absent", "misuse", "limit", "memory", "corrupt"];

/** The core gives its advice in C and C++. */
const wordings = [
  ["<...>()", "(...)"],
  ["Entity{}", "null"],
  ["LoadOptions::drop_unknown_types", "dropUnknownTypes"],
  ["weft_world_free", "dispose"],
] as const;

export function check(status: Status): void {
  if (status === ok) return;
  const first = native.weft_error_message();
  const message = decoder.decode(bytes().subarray(first, bytes().indexOf(0, first)));
  const worded = wordings.reduce((text, [from, to]) => text.replaceAll(from, to), message);
  throw new WeftError(kinds[status - 1] ?? "misuse", worded);
}

/** False where the C function finds something absent. */
export function found(status: Status): boolean {
  if (status !== absent) check(status);
  return status === ok;
}

/** Makes a call that calls back. What a callback throws comes out of this. */
export function withHandler(inner: Handler, call: () => Status): void {
  const outer = handler;
  handler = inner;
  try {
    const status = call();
    if (thrown) throw thrown.error;
    check(status);
  } finally {
    handler = outer;
    thrown = undefined;
  }
}

export function allocate(size: number): Pointer {
  const block = size < 2 ** 31 ? native.malloc(size) : 0;
  if (block === 0) throw new WeftError("memory", `out of memory: ${size} bytes were refused`);
  return block;
}

const arenaSize = 1 << 18;
const arena = allocate(arenaSize);
let arenaUsed = 0;
const large: Pointer[] = [];

/** Runs `work`, and then frees what it has reserved and put. */
export function scoped<T>(work: () => T): T {
  const [used, blocks] = [arenaUsed, large.length];
  try {
    return work();
  } finally {
    arenaUsed = used;
    while (large.length > blocks) native.free(large.pop() ?? 0);
  }
}

export function reserve(size: number): Pointer {
  const room = Math.ceil(size / 8) * 8;
  if (room <= arenaSize - arenaUsed) return arena + (arenaUsed += room) - room;
  const block = allocate(room);
  large.push(block);
  return block;
}

export function putBytes(data: Uint8Array): Pointer {
  const place = reserve(data.length);
  bytes().set(data, place);
  return place;
}

export function putWords(words: readonly number[]): Pointer {
  const place = reserve(4 * words.length);
  words.forEach((word, i) => view().setUint32(place + 4 * i, word, true));
  return place;
}

export const utf8 = (text: string): Uint8Array => encoder.encode(text);

export function putName(name: string): Pointer {
  if (typeof name !== "string" || name.includes("\0")) {
    throw new TypeError("a name must be a string with no zero in it");
  }
  return putBytes(utf8(`${name}\0`));
}

/** Makes a call that gives a handle or a count. */
export function takeWord(call: (place: Pointer) => Status): number {
  return scoped(() => {
    const place = reserve(4);
    check(call(place));
    return wordAt(place);
  });
}

export function takeLong(call: (place: Pointer) => Status): bigint {
  return scoped(() => {
    const place = reserve(8);
    check(call(place));
    return view().getBigUint64(place, true);
  });
}

/** Makes a call that fills a `weft_bytes`, and gives a copy. */
export function takeBytes(call: (place: Pointer) => Status): Uint8Array<ArrayBuffer> {
  return scoped(() => {
    const place = putWords([0, 0]);
    check(call(place));
    try {
      return bytes().slice(wordAt(place), wordAt(place) + wordAt(place + 4));
    } finally {
      native.weft_bytes_free(place);
    }
  });
}

export const takeText = (call: (place: Pointer) => Status): string =>
  decoder.decode(takeBytes(call));
