import { meaningOf, THE_ASSIGNEE } from "../../board/index.ts";
import { type Core, type Entry, MAX_PAGE, type Run } from "../../kernel/index.ts";
import { type TriggerSpan, triggersInSpans, triggersThatFit } from "../sql.ts";

export type WokenRun = Pick<Run, "taskId" | "agentId" | "reasons" | "wokenFrom" | "wokenTo">;

/** For each run, the comments that woke it, oldest first; of more than a page, the newest. */
export async function triggersOfEach(core: Core, runs: readonly WokenRun[]): Promise<Entry[][]> {
  const triggers = runs.map((): Entry[] => []);
  const spans = runs.map((run, place) => ({ place, ...spanOf(run) }));
  const rows = await core.db.query(triggersInSpans({ spans: JSON.stringify(spans), each: MAX_PAGE }));
  for (const { place, ...entry } of rows) triggers[place]?.push(entry);
  return triggers;
}

/** The newest comments that woke a run, whole, that fit in `characters`; and how many earlier ones do not. */
export async function triggersWithin(
  core: Core,
  run: Run,
  characters: number,
): Promise<{ entries: Entry[]; leftOut: number }> {
  const rows = await core.db.query(
    triggersThatFit({ ...spanOf(run), characters, heading: HEADING_CHARACTERS }),
  );
  return { entries: rows, leftOut: (rows[0]?.total ?? 0) - rows.length };
}

export const HEADING_CHARACTERS = 150;

export function spanOf(run: WokenRun): TriggerSpan {
  const addressed = run.reasons.some((reason) => meaningOf(reason).unaddressed)
    ? [run.agentId, THE_ASSIGNEE]
    : [run.agentId];
  return { task: run.taskId, from: run.wokenFrom, to: run.wokenTo ?? 2 ** 31 - 1, addressed };
}
