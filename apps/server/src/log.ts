import { outageOf } from "@dugout/core/kernel";
import { type DestinationStream, type Logger, pino } from "pino";

/** JSON lines. An error means a fault in Dugout, so whatever fails for want of the database is a warning. */
export function createLog(destination: DestinationStream = process.stderr): Logger {
  return pino(
    {
      serializers: { err: describeError },
      timestamp: pino.stdTimeFunctions.isoTime,
      hooks: {
        logMethod(args, method, level) {
          const isOutage = level === pino.levels.values.error && outageOf((args[0] as { err?: unknown }).err);
          (isOutage ? this.warn : method).apply(this, args);
        },
      },
    },
    destination,
  );
}

/** The words and the place. An error's other fields may hold a request, a row or a key. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  const { name, code, message, stack, cause } = error as NodeJS.ErrnoException;
  return { name, code, message, stack, cause: cause instanceof Error ? cause.message : undefined };
}
