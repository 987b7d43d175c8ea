import type { Pointer, Status } from "./exports.js";
import { Handle } from "./handle.js";
import type { Layout } from "./layout.js";
import { native, takeBytes, takeLong, takeText } from "./native.js";
import { Reader } from "./reader.js";
import type { Entity } from "./scalars.js";
import { requireNoPage } from "./views.js";

/** A world as it once was. It shares the world's pages, so it costs next to nothing to take. */
export class Snapshot extends Reader {
  /** @internal */
  constructor(pointer: Pointer, known: Map<string, Layout>) {
    super(new Handle("snapshot", pointer, native.weft_snapshot_free), known);
  }

  /** Of everything that decides the future. A native program gets the same. */
  hash(): bigint {
    requireNoPage("hash");
    return takeLong((place) => native.weft_hash(this.handle.pointer, place));
  }

  /** A save, which a native program can load. */
  toBytes(): Uint8Array {
    requireNoPage("toBytes");
    return takeBytes((place) => native.weft_to_bytes(this.handle.pointer, place));
  }

  /** The same, as the text of JSON. */
  toJson(): string {
    requireNoPage("toJson");
    return takeText((place) => native.weft_to_json(this.handle.pointer, place));
  }

  /** @internal */
  protected getInto(entity: Entity, type: Pointer, data: Pointer): Status {
    return native.weft_snapshot_get(this.handle.pointer, entity, type, data);
  }

  /** @internal */
  protected runQuery(terms: Pointer, count: number, callback: Pointer): Status {
    return native.weft_snapshot_each(this.handle.pointer, terms, count, callback, 0);
  }
}
