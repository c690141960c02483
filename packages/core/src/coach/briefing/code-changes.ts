import { isByPerson, type Section, taskKey } from "../../board/index.ts";
import type { BranchVersion, Core, Directory, Task } from "../../kernel/index.ts";
import { repositoryOf, versionsOf } from "../../workspaces/index.ts";

const BRANCHES_SHOWN = 12;
const CHANGES_SHOWN = 5;

const DIFFS = `A thread often does not say what was wrong, and the code does. Where work was corrected, call read_diff with its task and \`after\` the id of the correction to see what mended it, and with \`before\` to see the attempt that failed.`;
const AGENTS_FILE = `If the repository has an AGENTS.md, that instructs these agents too. Call read_agents_md before you add a rule about its code, and teach nothing that it says already.`;

/** Which tasks of a review have code, and after which entries it changed. Null without a repository, and so without the tools. */
export async function codeChanges(
  core: Core,
  directory: Directory,
  { task, taskIds, section, clean }: { task: Task; taskIds: string[]; section: Section; clean: boolean },
): Promise<string | null> {
  if (!(await repositoryOf(core, task))) return null;
  const versions = await versionsOf(core, taskIds);
  const countOf = (id: string): number => versions.filter(({ taskId }) => taskId === id).length;
  const branched = [...new Set(versions.map(({ taskId }) => taskId))].sort((a, b) => countOf(b) - countOf(a));
  const shown = branched.slice(0, BRANCHES_SHOWN);
  const tasks = await core.db.byIds("Task", shown);
  const lines: string[] = [];
  const reworked = branched.some((id) => countOf(id) > 1);
  for (const id of shown) {
    const own = tasks.get(id) as Task;
    const heads = versions.filter(({ taskId }) => taskId === id).slice(-CHANGES_SHOWN - 1);
    const causes = await causesOf(core, directory, own, heads);
    const after = `, and got more after ${causes.length === 1 ? "entry" : "the entries"} ${causes.join(", ")}`;
    lines.push(`- ${taskKey(directory, own)} has commits${causes.length > 0 ? after : ""}`);
  }
  if (branched.length > shown.length) lines.push(`- and ${branched.length - shown.length} more sub-tasks`);
  return section(
    "code",
    [
      ...(lines.length > 0
        ? [...lines, ...(reworked || !clean ? [DIFFS] : [])]
        : ["No commits are recorded."]),
      AGENTS_FILE,
    ].join("\n"),
  );
}

/** For each version but the first, the id of the entry since the one before that most likely asked for it. */
async function causesOf(
  core: Core,
  directory: Directory,
  task: Task,
  versions: BranchVersion[],
): Promise<string[]> {
  const seqs = versions.map(({ afterSeq }) => afterSeq);
  if (seqs.length < 2) return [];
  const entries = await core.db.prisma.entry.findMany({
    where: { taskId: task.id, seq: { gt: Math.min(...seqs), lte: Math.max(...seqs) } },
    orderBy: { seq: "desc" },
    select: { id: true, seq: true, kind: true, authorId: true, source: true, field: true, before: true },
  });
  return seqs.slice(1).flatMap((seq, index) => {
    const between = entries.filter((entry) => entry.seq <= seq && entry.seq > (seqs[index] as number));
    const comments = between.filter(
      ({ kind, authorId, source }) =>
        kind === "COMMENT" && authorId !== task.assigneeId && source !== "STRANGER" && source !== "IMPORTED",
    );
    const sentBack = between.find(({ field, before }) => field === "STATUS" && before === "IN_REVIEW");
    const cause =
      comments.find(({ authorId }) => authorId && authorId === sentBack?.authorId) ??
      comments.find((comment) => isByPerson(directory, comment)) ??
      comments[0] ??
      sentBack ??
      between[0];
    return cause?.id ?? [];
  });
}
