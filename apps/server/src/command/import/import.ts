import { SetupError } from "../../setup-error.ts";
import { connect } from "../remote/connect.ts";
import { importSkills, isSkillSource, type SkillFlags } from "./skills.ts";
import { importTaskFiles, type TaskFlags } from "./tasks.ts";

export async function importCommand(
  sources: string[],
  flags: TaskFlags & SkillFlags & { project?: string },
): Promise<void> {
  const connection = connect();
  const project = flags.project ?? connection.project;
  if (!project) throw new SetupError("Name the project that gets the import, with --project KEY.");
  const [only] = sources;
  if (only && sources.length === 1 && (await isSkillSource(only)))
    return importSkills(connection, project, only, flags);
  await importTaskFiles(connection, project, sources, flags);
}
