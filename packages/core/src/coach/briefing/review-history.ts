import { describeEntry, type Section } from "../../board/index.ts";
import type { Core, Directory, Entry, Run, Task } from "../../kernel/index.ts";
import { clip, sizeOf } from "./briefing-budget.ts";
import { ASKS, type Candidate, countLeftOut, rankEntries } from "./rank-entries.ts";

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
  { run, task, taskIds, section }: { run: Run; task: Task; taskIds: string[]; section: Section },
  room: number,
): Promise<string> {
  const candidates = await rankEntries(core, directory, run, taskIds);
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
  const shown: (Candidate & { text: string })[] = [];
  let left = room - GAP_BYTES;
  for (const candidate of wanted) {
    const entry = entries.get(candidate.id) as Entry;
    const remark = [
      entry.taskId !== task.id && `on ${key}-${candidate.number}`,
      candidate.rank === ASKS && "this woke you",
    ];
    const whole = describeEntry(directory, entry, section, remark.filter(Boolean).join(", "));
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
