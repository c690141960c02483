import { SetupError } from "../../setup-error.ts";
import { connect } from "../remote/connect.ts";
import { importTaskFiles, type TaskFlags } from "./tasks.ts";

export async function importCommand(
  sources: string[],
  flags: TaskFlags & { project?: string },
): Promise<void> {
  const connection = connect();
  const project = flags.project ?? connection.project;
  if (!project) throw new SetupError("Name the project that gets the import, with --project KEY.");
  await importTaskFiles(connection, project, sources, flags);
}
