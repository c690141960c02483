import pg from "pg";

/** Why the database is out of service, in words for a caller; undefined for any other error. */
export function outageOf(error: unknown): string | undefined {
  const { name, code = "", message = "", syscall, meta } = (error ?? {}) as ErrorFields;
  const state =
    error instanceof pg.DatabaseError ? code : (meta?.driverAdapterError?.cause?.originalCode ?? "");
  if (state === "53100")
    return "The database's disk is full, so nothing was saved. Free some space, then try again.";
  const away =
    error instanceof DatabaseAway ||
    /^(08|57P0|53300)/.test(state) ||
    /^P10(01|02|17)$/.test(code) ||
    /^Connection terminated|^Client has encountered a connection error/.test(message) ||
    // Prisma passes on the code of a broken connection, without its system call.
    ((syscall !== undefined || name === "PrismaClientKnownRequestError") &&
      /^(ECONNRESET|EPIPE)$/.test(code));
  return away
    ? "The database is out of reach. Try again in a moment; repeat a write with its idempotency key."
    : undefined;
}

export class DatabaseAway extends Error {}

interface ErrorFields {
  name?: string;
  code?: string;
  message?: string;
  syscall?: string;
  meta?: { driverAdapterError?: { cause?: { originalCode?: string } } };
}
