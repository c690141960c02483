import { type CallerDraft, quoted, refuse, type Task, type TaskField } from "../../kernel/index.ts";
import { fieldVersion, longTexts } from "./change-field.ts";
import { taskKey } from "./task.ts";

/** Fields that are edited as text are too long to quote. */
const UNQUOTED: (TaskField | null)[] = Object.values(longTexts);

/**
 * Makes an edit, and refuses it if it changed one of `fields` over a change that the caller has not seen: one after
 * `version`, or, for an agent that gives none on its run's task, one that a person made after its briefing
 * and that it has not read as news.
 */
export async function editUnlessOvertaken(
  draft: CallerDraft,
  task: Task,
  { version, fields }: { version: number | null | undefined; fields: TaskField[] },
  edit: () => unknown,
): Promise<void> {
  const before = { ...task };
  if (version != null && version > task.version) {
    refuse("CONFLICT", `${taskKey(draft.directory, task)} has no version ${version}. Read it again.`, {
      version: task.version,
    });
  }
  await edit();
  const own = draft.findAdded("Entry", { taskId: task.id, kind: "CHANGE" });
  const { run } = draft.viewer;
  const briefedTo = run?.taskId === task.id ? run.wokenTo : null;
  const doubtful = fields.filter(
    (field) =>
      own.some((entry) => entry.field === field) &&
      (version == null ? briefedTo !== null : fieldVersion(before, field) > version),
  );
  for (const field of doubtful) {
    const change = await draft.core.db.prisma.entry.findFirst({
      where: { taskId: task.id, field, seq: { gt: version == null ? (briefedTo ?? 0) : 0 } },
      orderBy: { seq: "desc" },
      select: { authorId: true, after: true, seq: true },
    });
    const author = change?.authorId ? draft.directory.actor(change.authorId) : null;
    if (version == null && author?.kind !== "PERSON") continue;
    if (version == null && field === "STATUS" && change && (await hasReadNews(draft, change.seq))) continue;
    const value = change?.after && !UNQUOTED.includes(field) ? ` to ${quoted(change.after)}` : "";
    const advice =
      draft.viewer.actor.kind === "AGENT"
        ? `Read the task again. If your change is still right, send it with \`version\` ${before.version}.`
        : "Look at that first, and make your change again if it is still right.";
    refuse(
      "CONFLICT",
      `${author ? `@${author.handle}` : "Dugout"} has changed the ${field.toLowerCase().replace("_", " ")} of ${taskKey(draft.directory, task)}${value} since you read it. ${advice}`,
      { version: before.version, changed: field },
    );
  }
}

/** Only a model whose calls Dugout makes is known to have had its turn to read the news. */
async function hasReadNews(draft: CallerDraft, seq: number): Promise<boolean> {
  const { run, actor } = draft.viewer;
  const lease = run && actor.runtime === "MODEL" ? await draft.row("Lease", run.id) : null;
  return lease ? lease.toldSeq >= seq : false;
}
