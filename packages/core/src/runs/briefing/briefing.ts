import {
  describeEntry,
  describeTask,
  isBookkeeping,
  sectionsFor,
  timeIn,
  withLinesInBody,
} from "../../board/index.ts";
import type { Core, Directory, Entry, Run, Task } from "../../kernel/index.ts";
import { shortened } from "../log/append-log.ts";
import { lastingWords } from "./lasting-words.ts";
import { situationOf } from "./situation.ts";
import { HEADING_CHARACTERS, triggersWithin } from "./triggers.ts";

const THREAD_CHARACTERS = 24_000;
const THREAD_ENTRIES = 100;
/** Five of the longest comments, or thousands of short ones. More would fit no model that Dugout calls. */
const TRIGGER_CHARACTERS = 510_000;

/**
 * The task and the comments that woke the agent in full, what people have said there at any time,
 * and as much as fits of the rest of the thread since it last looked.
 */
export async function workBriefing(
  core: Core,
  directory: Directory,
  run: Run,
  task: Task | null,
): Promise<string> {
  if (!task) throw new Error(`Run ${run.id} has no task to work on`);
  const { section, legend } = sectionsFor(core, run);
  const [about, triggers, lasting, { lookedTo, recent }, situation, ...added] = await Promise.all([
    describeTask(core, directory, task, section),
    triggersWithin(core, run, run.credentialId ? TRIGGER_CHARACTERS : Number.MAX_SAFE_INTEGER),
    lastingWords(core, run),
    sinceLastLook(core, run),
    situationOf(core, directory, { run, task, section }),
    ...core.reactions.briefingParts.map((part) => part(core, directory, run, task)),
  ]);

  const project = directory.project(task.projectId);
  const woke = new Set(triggers.entries.map((entry) => entry.id));
  const whole = new Map([...lasting.entries, ...triggers.entries].map((entry) => [entry.id, entry]));
  // To an agent that has not seen the task before, other agents' changes say no more than the task as it stands.
  const isMoot = (entry: Entry): boolean =>
    isBookkeeping(directory, entry) || (!lookedTo && entry.kind === "CHANGE" && entry.runId !== null);
  const others = recent.filter((entry) => !whole.has(entry.id) && !isMoot(entry));
  const kept = newestThatFit(others);
  const cut = recent.length > THREAD_ENTRIES || kept.at(-1) !== others.at(-1);
  const shown = [...whole.values(), ...kept].sort((a, b) => a.seq - b.seq);
  const hasId = (entry: Entry): boolean => woke.has(entry.id) || entry.source === "WRITER";
  const answered = new Set(shown.filter(hasId).map(({ replyToId }) => replyToId));
  const described = (entries: Entry[]): string[] =>
    entries.map((entry) =>
      describeEntry(
        directory,
        entry,
        section,
        woke.has(entry.id) ? { remark: "this woke you" } : { id: hasId(entry) || answered.has(entry.id) },
      ),
    );
  const earlier = shown.filter(({ seq }) => seq <= lookedTo);
  const lastingCut =
    lasting.cutBefore &&
    `People's earliest comments are left out too. For those, call read_thread with before: ${lasting.cutBefore}.`;
  const gaps = [
    triggers.leftOut > 0 &&
      `${triggers.leftOut} earlier comments also woke you, and are too long to show here.`,
    (cut || triggers.leftOut > 0) && "Some entries are left out. read_thread pages through all of them.",
    !lookedTo && lastingCut,
  ];
  const earlierGaps = [
    earlier.length > 0
      ? "Your earlier runs have seen this. Below are only people's comments, questions to people and send-backs. What people decided still holds. Any other entries are left out: read_thread has them."
      : "All of it is left out here: read_thread has it.",
    lastingCut,
  ];

  return [
    `You are @${directory.actor(run.agentId).handle}. You were woken for: ${run.reasons.join(", ")}. It is ${timeIn(project, run.startedAt ?? run.createdAt, "cccc yyyy-MM-dd HH:mm")} in the team's time zone, ${project.timeZone}.`,
    legend,
    about,
    ...situation,
    ...added.filter((part) => part !== null),
    ...(lookedTo ? [section("thread before you last looked", earlierGaps.filter(Boolean).join(" "))] : []),
    ...described(earlier),
    section(
      lookedTo ? "thread since you last looked" : "thread",
      gaps.filter(Boolean).join(" ") || (shown.length > earlier.length ? "" : "Nothing has been said."),
    ),
    ...described(shown.slice(earlier.length)),
  ].join("\n\n");
}

/** The entry that overflows keeps its beginning, so that one long comment does not leave the thread empty. */
function newestThatFit(newestFirst: Entry[]): Entry[] {
  const kept: Entry[] = [];
  let room = THREAD_CHARACTERS;
  for (const entry of newestFirst.slice(0, THREAD_ENTRIES)) {
    room -= HEADING_CHARACTERS;
    const size = entry.kind === "CHANGE" ? `${entry.before}${entry.after}`.length : entry.body.length;
    if (size > room) {
      if (entry.kind !== "CHANGE" && room > 0) kept.push({ ...entry, body: shortened(entry.body, room) });
      break;
    }
    kept.push(entry);
    room -= size;
  }
  return kept;
}

/** Newest first. A run that failed may have read nothing, so it does not count as a look. */
async function sinceLastLook(
  { db }: Core,
  { taskId, agentId, wokenTo }: Run,
): Promise<{ lookedTo: number; recent: Entry[] }> {
  const last = await db.prisma.run.findFirst({
    where: { taskId, agentId, status: { in: ["SUCCEEDED", "NOTHING_TO_DO"] } },
    orderBy: { id: "desc" },
    select: { wokenTo: true },
  });
  const lookedTo = last?.wokenTo ?? 0;
  const recent = await db.prisma.entry.findMany({
    where: { taskId: taskId as string, seq: { gt: lookedTo, lte: wokenTo ?? 0 } },
    orderBy: { seq: "desc" },
    take: THREAD_ENTRIES + 1,
  });
  return { lookedTo, recent: recent.map(withLinesInBody) };
}
