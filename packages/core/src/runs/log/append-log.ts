import { withoutTraced } from "../../board/index.ts";
import { type Core, limitsOf, type Run, storable } from "../../kernel/index.ts";
import { addLogLines } from "../sql.ts";
import { maskFor } from "./mask-secrets.ts";

const LOG_LINE_CHARACTERS = 16_000;
/** What a row takes besides its text, so that empty lines fill a log too. */
const LINE_BYTES = 100;

/**
 * The one way into a log. Lines are numbered from 1 by the lease's row, outside the project's sequence.
 * The lines that pass the log's limit are its last. Those of a `report` that was seen before are skipped.
 */
export async function appendLog(
  core: Core,
  run: Run,
  given: string[],
  report?: number | null,
  traces: string[] = [],
): Promise<void> {
  const directory = await core.directories.known();
  const mask = await maskFor(core, directory, run);
  // Masked first: a secret that was cut in two would no longer be found.
  const lines = given.map((line) =>
    storable(shortened(withoutTraced(core, traces, mask(line)), LOG_LINE_CHARACTERS)),
  );
  const bytes = lines.reduce((sum, line) => sum + LINE_BYTES + Buffer.byteLength(line), 0);
  const { logMegabytes } = limitsOf(directory.project(run.projectId));

  const notice = `[The log is cut here: it has reached its limit of ${logMegabytes} MB.]`;
  const added = { count: lines.length, bytes, linesAndNotice: JSON.stringify([...lines, notice]) };
  const unchanged = await core.db.first(
    addLogLines({
      traces: traces.length,
      runId: run.id,
      report: report ?? null,
      maxBytes: logMegabytes * 1e6,
      ...added,
    }),
  );
  // Hardly any run sees a comment deleted, so the first try takes it that none was.
  if (unchanged && unchanged.erased.length > traces.length)
    return appendLog(core, run, given, report, unchanged.erased);
  core.signals.publish(`log:${run.id}`);
}

/** Keeps the beginning, and says that the rest is gone. */
export function shortened(text: string, characters: number): string {
  if (text.length <= characters) return text;
  const kept = text.slice(0, characters).replace(/[\uD800-\uDBFF]$/, "");
  return `${kept}… [cut at ${characters.toLocaleString("en")} characters]`;
}
