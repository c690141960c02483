import { describeEntry, sectionsFor, takeHandBackNews } from "../../board/index.ts";
import type { Caller } from "../../kernel/index.ts";
import { takePeoplesEntries } from "../sql.ts";

const PEOPLE_ACTED =
  "A person has commented on your task or moved it since your briefing. Act on that before you go on.";

/**
 * What the caller's run must hear, once: people's comments and changes of status on its task, and a hand-back that
 * has come or gone. With `seen`, no call is made before the agent has read this, so the gate on Done need not repeat it.
 */
export async function takeNews(caller: Caller, { seen }: { seen: boolean }): Promise<string | null> {
  const { core, viewer } = caller;
  const { run } = viewer;
  if (run?.kind !== "WORK") return null;
  const [entries, handBack] = await Promise.all([
    core.db.query(takePeoplesEntries({ runId: run.id, taskId: run.taskId, briefed: run.wokenTo ?? 0, seen })),
    takeHandBackNews(caller),
  ]);
  if (entries.length === 0 && !handBack) return null;
  const directory = await core.directories.current();
  const { section } = sectionsFor(core, run);
  return [
    entries.length > 0 && section("news", PEOPLE_ACTED),
    ...entries.map((entry) => describeEntry(directory, entry, section, { remark: "news" })),
    handBack && section("news", handBack),
  ]
    .filter(Boolean)
    .join("\n\n");
}
