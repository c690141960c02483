import { Refusal, refuse } from "../../kernel/index.ts";

const MAX_NAMED = 200;

/** The refusal that a check ends in. None where it passes. */
export function faultOf(check: () => unknown): Refusal[] {
  try {
    check();
    return [];
  } catch (error) {
    if (error instanceof Refusal) return [error];
    throw error;
  }
}

/** Refuses with all of these at once, a line each, so that nobody has to find them one try at a time. */
export function refuseAll(faults: Refusal[]): void {
  const [first] = faults;
  if (!first) return;
  if (faults.length === 1) throw first;
  const named = faults.slice(0, MAX_NAMED);
  const rest = faults.length > named.length ? [`And ${faults.length - named.length} more.`] : [];
  const lines = [`There are ${faults.length} faults.`, ...named.map(({ message }) => message), ...rest];
  refuse(first.code, lines.join("\n"), {
    ...first.details,
    faults: named.map(({ code, message, details }) => ({ code, message, path: details.path ?? null })),
  });
}
