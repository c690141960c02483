import type { Core, Project, Run } from "../../kernel/index.ts";
import { baseOfRun, type MemoryState, memoryAt } from "../../memory/index.ts";

/** The run's project and HQ as they were when a run of the Coach started. Each has a newest commit of its own. */
export async function memoryOfRun(core: Core, run: Run): Promise<(project: Project) => MemoryState> {
  const own = await memoryAt(core, await baseOfRun(core, run));
  const hq = await memoryAt(core, run.memoryCommit as string);
  return (project) => (project.id === run.projectId ? own : hq);
}
