import type { Thrown } from "./generated/stateless.js";

/** A failure that the user can act on. Anything else that is thrown is a bug. */
export class VeredictoError extends Error {
  override readonly name = "VeredictoError";

  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return typeof error === "object" && error !== null && "message" in error ? String(error.message) : String(error);
}

/** The `code` of one of ours, or of a system error. */
export function codeOf(error: unknown): string | undefined {
  return typeof error === "object" && error !== null && "code" in error ? String(error.code) : undefined;
}

/** An error as data, for another process or for Rust. */
export function thrown(error: unknown): Thrown {
  return { code: codeOf(error), message: messageOf(error) };
}

export function invalid(message: string): VeredictoError {
  return new VeredictoError("invalid_request", message);
}

export function positiveInteger<T extends number | undefined>(name: string, value: T): T {
  if (value !== undefined && !(Number.isSafeInteger(value) && value > 0)) {
    throw invalid(`${name} must be a whole number above 0, not ${value}`);
  }
  return value;
}
