import { type FileChange, fileVersion, sameFile } from "@dugout/memory";
import type { Core, Project } from "../../kernel/index.ts";
import { memoryAt, placeOf, projectFolder, readContents } from "../../memory/index.ts";
import type { Setup } from "../replays/setup.ts";

/** The project's files in which the arms differ, from the baseline to the candidate. Cases are left out. */
export async function changesBetween(
  core: Core,
  project: Project,
  baseline: Setup,
  candidate: Setup,
): Promise<FileChange[]> {
  const [from, to] = await Promise.all([memoryAt(core, baseline.commit), memoryAt(core, candidate.commit)]);
  const folder = projectFolder(project);
  const committed = (from === to ? [] : [...from.tree.files(folder), ...to.tree.files(folder)])
    .map(([path]) => path)
    .filter((path) => from.tree.file(path)?.oid !== to.tree.file(path)?.oid);
  const given = [...baseline.files, ...candidate.files].map(({ path }) => path);
  const paths = [...new Set([...committed, ...given])]
    .filter((path) => path.startsWith(`${folder}/`) && placeOf(path).kind !== "CASE")
    .sort();
  const contents = await readContents(
    core,
    paths.flatMap((path) => [from.tree.file(path), to.tree.file(path)]),
  );
  const side = ({ files }: Setup, memory: typeof from, path: string): FileChange["after"] => {
    const file = files.find((each) => each.path === path);
    if (!file) return contents(memory.tree.file(path));
    return file.content === null ? null : fileVersion(Buffer.from(file.content, "base64"), file.executable);
  };
  return paths
    .map((path) => ({ path, before: side(baseline, from, path), after: side(candidate, to, path) }))
    .filter(({ before, after }) => !sameFile(before, after));
}

export function without(setup: Setup, paths: string[]): Setup {
  return { ...setup, files: [...setup.files, ...paths.map((path) => ({ path, content: null }))] };
}
