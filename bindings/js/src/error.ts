export type ErrorKind = "absent" | "misuse" | "limit" | "memory" | "corrupt";

/** What Weft throws, but for a value of the wrong type or range. */
export class WeftError extends Error {
  override readonly name = "WeftError";

  constructor(
    readonly kind: ErrorKind,
    message: string,
  ) {
    super(message);
  }
}
