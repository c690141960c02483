import { isOpen, reviewerOf, type Section } from "../../board/index.ts";
import type { Core, Directory, Run, Task } from "../../kernel/index.ts";
import { starterText } from "../../memory/index.ts";

/** The instructions that only some runs need. In the system prompt, every request would pay for them all. */
export function situationOf(
  core: Core,
  directory: Directory,
  { run, task, section }: { run: Run; task: Task; section: Section },
): Promise<string[]> {
  const works = run.agentId !== directory.coach.id && isOpen(task);
  const assigned = works && task.assigneeId === run.agentId;
  // Code that awaits its merge, or work that is to be mended, is no request to repeat.
  const mends = task.unmerged || run.reasons.includes("SENT_BACK");
  const situations = [
    ["handed-back", "your task is handed back", assigned && task.handBackById !== null],
    [
      "may-recur",
      "recurring work",
      works && run.byPerson && !mends && task.kind === "WORK" && !task.parentId,
    ],
    ["recurs", "recurring work", works && (task.kind === "STANDING" || task.kind === "ROUND")],
    [
      task.unmerged ? "reviewing-code" : "reviewing",
      "you review this task",
      task.status === "IN_REVIEW" && reviewerOf(directory, task)?.id === run.agentId,
    ],
  ] as const;
  return Promise.all(
    situations
      .filter(([, , applies]) => applies)
      .map(async ([name, heading]) => section(heading, await starterText(core, `situations/${name}.md`))),
  );
}
