import { describeEntry, isBookkeeping, type Section } from "../../board/index.ts";
import type { Core, Directory, Entry, Run, Task } from "../../kernel/index.ts";
import { entriesBetween, type RankedEntry, rankedEntries } from "../sql.ts";
import { clip, sizeOf } from "./briefing-budget.ts";

/** More than fit into a briefing, since each has a heading. */
const MAX_ENTRIES = 600;
/** The rank of the comments that woke the Coach. */
const WOKE_THE_COACH = 0;
/** No entry is cut to less than this to make room for others. */
const LEAST_BYTES = 2400;
/** For an entry's heading, before it is known. */
const HEADING_BYTES = 130;
/** For the line that says what was left out before an entry. */
const GAP_BYTES = 60;

/** The threads of a task and its sub-tasks as one, within `room` bytes. Where they do not fit, the best ranked are kept. */
export async function reviewHistory(
  core: Core,
  directory: Directory,
  {
    run,
    task,
    taskIds,
    section,
    clean,
  }: { run: Run; task: Task; taskIds: string[]; section: Section; clean: boolean },
  room: number,
): Promise<string> {
  const people = directory.rows.actors.filter(({ kind }) => kind === "PERSON").map(({ id }) => id);
  const candidates = await core.db.query(
    rankedEntries({ ...run, taskIds, authorIds: [...people, run.agentId], limit: MAX_ENTRIES }),
  );
  const needed = candidates.reduce((sum, { bytes }) => sum + bytes + HEADING_BYTES + GAP_BYTES, 0);
  const longest = needed <= room ? room : Math.max(LEAST_BYTES, Math.floor(room / candidates.length));
  let planned = 0;
  const wanted = candidates.filter(({ bytes }) => {
    planned += Math.min(bytes, longest) + HEADING_BYTES;
    return planned <= room * 1.5;
  });
  const entries = await core.db.byIds(
    "Entry",
    wanted.map(({ id }) => id),
  );

  const { key } = directory.project(task.projectId);
  const shown: (RankedEntry & { text: string })[] = [];
  let left = room - GAP_BYTES;
  for (const candidate of wanted) {
    const entry = entries.get(candidate.id) as Entry;
    const remark = [
      entry.taskId !== task.id && `on ${key}-${candidate.number}`,
      candidate.rank === WOKE_THE_COACH && "this woke you",
    ];
    const whole = isBookkeeping(directory, entry)
      ? ""
      : describeEntry(directory, entry, section, {
          remark: remark.filter(Boolean).join(", "),
          id: clean ? entry.kind === "COMMENT" : !isHandOver(directory, entry),
        });
    const text = clip(whole, longest + HEADING_BYTES * 2, "read_thread");
    if (sizeOf(text) + GAP_BYTES > left) continue;
    left -= sizeOf(text) + GAP_BYTES;
    shown.push({ ...candidate, text });
  }

  shown.sort((a, b) => a.seq - b.seq);
  const gaps = await countLeftOut(core, run, taskIds, shown);
  return gaps
    .flatMap((count, index) => [
      count > 0 && section(`${count} left out: use read_thread`),
      shown[index]?.text,
    ])
    .filter(Boolean)
    .join("\n\n");
}

/** An agent has passed the task on. No lesson cites that. */
function isHandOver(directory: Directory, { authorId, field, after }: Entry): boolean {
  const onward = field === "ASSIGNEE" || (field === "STATUS" && (after === "IN_REVIEW" || after === "DONE"));
  return onward && (!authorId || directory.actor(authorId).kind === "AGENT");
}

/** How many other entries come before each of `shown`, which is in the thread's order, and then after the last. */
async function countLeftOut(
  core: Core,
  run: Run,
  taskIds: string[],
  shown: RankedEntry[],
): Promise<number[]> {
  const counted = await core.db.query(
    entriesBetween({ taskIds, seqs: shown.map(({ seq }) => seq), upTo: run.wokenTo }),
  );
  const gaps = new Array<number>(shown.length + 1).fill(0);
  // Each bucket but the first starts with an entry that is shown.
  for (const { place, entries } of counted) gaps[place] = place === 0 ? entries : entries - 1;
  return gaps;
}
