// The kinds of field, and how each is read, written and checked.

/** An entity's id. `0n` is null. */
export type Entity = bigint;

export interface ScalarValues {
  bool: boolean;
  i8: number;
  u8: number;
  i16: number;
  u16: number;
  i32: number;
  u32: number;
  i64: bigint;
  u64: bigint;
  f32: number;
  f64: number;
  entity: Entity;
}
export type Scalar = keyof ScalarValues;

export const arrayTypes = {
  bool: Uint8Array,
  i8: Int8Array,
  u8: Uint8Array,
  i16: Int16Array,
  u16: Uint16Array,
  i32: Int32Array,
  u32: Uint32Array,
  i64: BigInt64Array,
  u64: BigUint64Array,
  f32: Float32Array,
  f64: Float64Array,
  entity: BigUint64Array,
} as const;

export type Arrays = { [K in Scalar]: (typeof arrayTypes)[K]["prototype"] };

export interface Codec {
  get(data: DataView, at: number): unknown;
  set(data: DataView, at: number, value: never): void;
}

const u64: Codec = {
  get: (data, at) => data.getBigUint64(at, true),
  set: (data, at, value) => data.setBigUint64(at, value, true),
};

/** In the order of `weft_kind`. */
export const codecs: Record<Scalar, Codec> = {
  bool: { get: (d, at) => d.getUint8(at) !== 0, set: (d, at, v) => d.setUint8(at, v ? 1 : 0) },
  i8: { get: (d, at) => d.getInt8(at), set: (d, at, v) => d.setInt8(at, v) },
  u8: { get: (d, at) => d.getUint8(at), set: (d, at, v) => d.setUint8(at, v) },
  i16: { get: (d, at) => d.getInt16(at, true), set: (d, at, v) => d.setInt16(at, v, true) },
  u16: { get: (d, at) => d.getUint16(at, true), set: (d, at, v) => d.setUint16(at, v, true) },
  i32: { get: (d, at) => d.getInt32(at, true), set: (d, at, v) => d.setInt32(at, v, true) },
  u32: { get: (d, at) => d.getUint32(at, true), set: (d, at, v) => d.setUint32(at, v, true) },
  i64: { get: (d, at) => d.getBigInt64(at, true), set: (d, at, v) => d.setBigInt64(at, v, true) },
  u64,
  f32: { get: (d, at) => d.getFloat32(at, true), set: (d, at, v) => d.setFloat32(at, v, true) },
  f64: { get: (d, at) => d.getFloat64(at, true), set: (d, at, v) => d.setFloat64(at, v, true) },
  entity: u64,
};

export const scalars = Object.keys(codecs) as Scalar[];
export const sizeOf = (scalar: Scalar): number => arrayTypes[scalar].BYTES_PER_ELEMENT;

/** Throws unless the kind can hold the value. `place` is for the error. */
export function checkScalar(scalar: Scalar, value: unknown, place: string): void {
  const bits = 8 * sizeOf(scalar);
  const floating = scalar === "f32" || scalar === "f64";
  const wanted = scalar === "bool" ? "boolean" : floating || bits < 64 ? "number" : "bigint";
  if (typeof value !== wanted) {
    throw new TypeError(
      `${place} must be a ${wanted}, not ${value === null ? "null" : typeof value}`,
    );
  }
  const lowest = scalar[0] === "i" ? -(2 ** (bits - 1)) : 0;
  const number = value as number;
  const whole = wanted === "bigint" || Number.isInteger(number);
  if (
    floating ||
    wanted === "boolean" ||
    (whole && number >= lowest && number < lowest + 2 ** bits)
  ) {
    return;
  }
  throw new RangeError(`${place} must be a whole number that fits ${scalar}, not ${number}`);
}

export function checkEntity(entity: Entity): Entity {
  checkScalar("entity", entity, "an entity");
  return entity;
}
