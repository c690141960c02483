import type { LogLine } from "./use-run-log.ts";

export interface Call {
  name: string;
  /** Its arguments by name. What could not be read as such is under the empty name. */
  fields: Record<string, unknown>;
  result?: string;
  failed?: boolean;
}

export type Step = LogLine & { call?: Call };

/** The runtimes log a tool call as "→ name input", and its result right after as "← text", or "✗ text" for an error. */
export function readSteps(lines: readonly LogLine[]): Step[] {
  const steps: Step[] = [];
  for (const line of lines) {
    const asked = /^→ (.*?)(?: (\{(?:".*|\})|".*"))?$/s.exec(line.text);
    const waiting = steps.at(-1)?.call;
    if (/^[←✗] /.test(line.text) && waiting && waiting.result === undefined)
      Object.assign(waiting, { result: line.text.slice(2), failed: line.text.startsWith("✗") });
    else
      steps.push(
        asked ? { ...line, call: { name: asked[1] ?? "", fields: fieldsIn(asked[2] ?? "{}") } } : line,
      );
  }
  return steps;
}

/** A long input is logged without its middle. That is nearly always inside one long text, perhaps within an escape. */
function fieldsIn(json: string): Call["fields"] {
  const mended = json.replace(
    /\\*(?:\\u[\da-f]{0,3})?\n(\[… \d+ characters left out …\])\n["\\]*/,
    "\\n$1\\n",
  );
  try {
    const value = JSON.parse(mended);
    return typeof value === "object" && value !== null ? value : { "": value };
  } catch {
    return { "": json };
  }
}
