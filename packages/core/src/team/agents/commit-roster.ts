import type { Actor, Draft } from "../../kernel/index.ts";
import {
  agentFolder,
  commitChanges,
  type FileEdit,
  filesUnder,
  type MemoryState,
  mergeEdits,
  pendingOf,
  readContents,
} from "../../memory/index.ts";

interface RosterChange {
  message: string;
  /** The handle that the agent takes, and the files of that folder. */
  joins?: { handle: string; files: FileEdit[] };
  /** Whether it gives up its present handle, and the folder with it. */
  leaves?: boolean;
}

/** Keeps the agents' folders in step with the roster that this draft changes. */
export async function commitRoster(
  draft: Draft,
  agent: Actor,
  { message, joins, leaves }: RosterChange,
): Promise<void> {
  const { directory, project } = draft;
  const { tip } = await pendingOf(draft);
  const removed = leaves
    ? filesUnder(tip, agentFolder(project, agent)).map(({ path }) => ({ path, content: null }))
    : [];
  const others = directory.roster(project).filter(({ id }) => id !== agent.id);
  const handles = [...others, ...(joins ? [joins] : [])].map(({ handle }) => handle);
  const changes = await mergeEdits(draft, [...removed, ...(joins?.files ?? [])]);
  await commitChanges(draft, changes, { kind: "ROSTER", message, handles, agentId: agent.id });
}

/** An agent's files as they were in `memory`, at the paths of another handle. */
export async function copyFolder(
  draft: Draft,
  memory: MemoryState,
  agent: Actor,
  handle: string,
): Promise<FileEdit[]> {
  const [from, to] = [agentFolder(draft.project, agent), agentFolder(draft.project, { handle })];
  const files = filesUnder(memory, from);
  const contents = await readContents(draft.core, files);
  return files.map((file) => ({
    path: to + file.path.slice(from.length),
    content: contents(file).bytes,
    executable: file.executable,
  }));
}
