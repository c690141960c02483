import { Refusal } from "../kernel/index.ts";

/** The words of a fault on a remote or in a sandbox. Any other error is the server's own, and is thrown on. */
export function causeOf(error: unknown): string {
  if (error instanceof Refusal) return error.message;
  throw error;
}
