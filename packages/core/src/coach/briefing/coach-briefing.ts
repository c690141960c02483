import type { Core, Directory, Run, Task } from "../../kernel/index.ts";
import { retrospectiveBriefing } from "./retrospective-briefing.ts";
import { reviewBriefing } from "./review-briefing.ts";

/** What the Coach is handed for a review, which has a task, or for a retrospective, which has none. */
export function coachBriefing(
  core: Core,
  directory: Directory,
  run: Run,
  task: Task | null,
): Promise<string> {
  return task ? reviewBriefing(core, directory, run, task) : retrospectiveBriefing(core, directory, run);
}
