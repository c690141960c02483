import { readdir, readFile, stat } from "node:fs/promises";
import { join, sep } from "node:path";
import { isText, writeText } from "@dugout/memory";
import type { Draft, Project } from "../../kernel/index.ts";
import {
  commitChanges,
  customPromptPath,
  type FileEdit,
  mergeEdits,
  projectFolder,
  promptPath,
} from "../../memory/index.ts";
import type { Template } from "./templates.ts";

/** Commits a new project's first files: its template's, all but the roster. */
export async function seedMemory(draft: Draft, project: Project, template: Template): Promise<void> {
  const required = [customPromptPath(project), ...template.agents.map((agent) => promptPath(project, agent))];
  const files = new Map(required.map((path): [string, FileEdit] => [path, { path, content: "" }]));
  for (const name of await readdir(template.folder, { recursive: true })) {
    const source = join(template.folder, name);
    const hidden = name.split(sep).some((part) => part.startsWith("."));
    if (name === "team.yaml" || hidden || !(await stat(source)).isFile()) continue;
    const path = `${projectFolder(project)}/${name.replaceAll(sep, "/")}`;
    const bytes = await readFile(source);
    files.set(path, { path, content: isText(bytes) ? writeText(bytes.toString()) : bytes });
  }
  await commitChanges(draft, await mergeEdits(draft, [...files.values()]), {
    kind: "SEED",
    project,
    handles: template.agents.map((agent) => agent.handle),
    message: `Start ${project.key} from the ${template.name} template`,
  });
}
