import { type Section, taskKey } from "../../board/index.ts";
import { type Core, type Directory, idsOf, padded, type Task } from "../../kernel/index.ts";
import { repositoryOf, versionsOf } from "../../workspaces/index.ts";

const BRANCHES_SHOWN = 12;
const CHANGES_SHOWN = 5;

const DIFFS = `A thread often does not say what was wrong, and the code does. Where work was corrected, call read_diff with its task and \`after\` the id of the correction to see what mended it, and with \`before\` to see the attempt that failed.`;
const AGENTS_FILE = `The repository's AGENTS.md instructs these agents too. Call read_agents_md before you add a rule about its code, and teach nothing that it says already.`;

/** Which tasks of a review have code, and after which entries it changed. Null without a repository, and so without the tools. */
export async function codeChanges(
  core: Core,
  directory: Directory,
  { task, taskIds, section }: { task: Task; taskIds: string[]; section: Section },
): Promise<string | null> {
  if (!(await repositoryOf(core, task.projectId))) return null;
  const versions = await versionsOf(core, taskIds);
  const countOf = (id: string): number => versions.filter(({ taskId }) => taskId === id).length;
  const branched = [...new Set(versions.map(({ taskId }) => taskId))].sort((a, b) => countOf(b) - countOf(a));
  const shown = branched.slice(0, BRANCHES_SHOWN);
  const tasks = await core.db.byIds("Task", shown);
  const lines: string[] = [];
  for (const id of shown) {
    const later = versions
      .filter(({ taskId }) => taskId === id)
      .slice(1)
      .slice(-CHANGES_SHOWN);
    const entries = await core.db.prisma.entry.findMany({
      where: { taskId: id, seq: { in: padded(later.map(({ afterSeq }) => afterSeq)) } },
      orderBy: { seq: "asc" },
      select: { id: true },
    });
    const changes = entries.length > 0 ? `, and got more after the entries ${idsOf(entries).join(", ")}` : "";
    lines.push(`- ${taskKey(directory, tasks.get(id) as Task)} has commits${changes}`);
  }
  if (branched.length > shown.length) lines.push(`- and ${branched.length - shown.length} more sub-tasks`);
  return section(
    "code",
    [...(lines.length > 0 ? [...lines, DIFFS] : ["No commits are recorded."]), AGENTS_FILE].join("\n"),
  );
}
