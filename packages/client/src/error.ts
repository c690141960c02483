export interface Answer<Result> {
  data?: Result | null | undefined;
  errors?: readonly { message: string; extensions?: Record<string, unknown> | undefined }[] | undefined;
}

/** A refusal by the server. A server that cannot be reached is `UNAVAILABLE`. */
export class DugoutError extends Error {
  override readonly name = "DugoutError";

  constructor(
    /** A value of the schema's `ErrorCode`. */
    readonly code: string,
    message: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }
}

export function outOfReach(address: string, error: Error): DugoutError {
  const cause = error.cause instanceof Error && error.cause.message ? error.cause : error;
  return new DugoutError("UNAVAILABLE", `Dugout is out of reach at ${address}: ${cause.message}`);
}

export function hasCode(error: unknown, ...codes: string[]): error is DugoutError {
  return error instanceof DugoutError && codes.includes(error.code);
}

export function dataOf<Result>({ data, errors }: Answer<Result>): Result {
  const [error] = errors ?? [];
  if (!error) return data as Result;
  const { code = "BAD_INPUT", ...details } = error.extensions ?? {};
  throw new DugoutError(String(code), error.message, details);
}
