import {
  type FileChange,
  fileVersion,
  sameFile,
  spelledAsIn,
  type Tree,
  type TreeEdit,
} from "@dugout/memory";
import { z } from "zod";
import {
  type Actor,
  type Caller,
  type Core,
  type Credential,
  type Directory,
  line,
  notFound,
  type Project,
  permit,
  type Run,
  reference,
  refuse,
} from "../../kernel/index.ts";
import {
  agentFolder,
  baseOfRun,
  checkChanges,
  fileInput,
  findMemory,
  folderOf,
  isInCases,
  kindOf,
  Lineage,
  type MemoryState,
  memoryAt,
  placeOf,
  projectFolder,
  promptPath,
  readContents,
  refuseFile,
  rememberBlob,
  shareAt,
  sharedPaths,
  sharesOf,
  skillsFolderOf,
  systemPromptAt,
  tidyPath,
  visibleProjectAt,
} from "../../memory/index.ts";

/** The memory and the model under which an agent works again. It is stored as JSON. */
export type Setup = {
  /** A full id. */
  commit: string;
  /** Changes of the memory at that commit. The content is in base64, and null deletes. */
  files: { path: string; content: string | null; executable?: boolean }[];
  /** Null stands for the agent's own, as it is when the replay starts. */
  model: string | null;
  credentialId: string | null;
};

const MAX_FILES = 500;
const MAX_MEGABYTES = 4;

export const armInput = z.object({
  commit: reference.nullish(),
  files: z.array(fileInput).max(MAX_FILES).nullish(),
  without: z.array(reference).max(MAX_FILES).nullish(),
  model: line(200).nullish(),
  credential: reference.nullish(),
});

export function plainSetup(commit: string): Setup {
  return { commit, files: [], model: null, credentialId: null };
}

/** Refuses changes that could not be committed. Changes of cases are left out, since no agent sees them. */
export async function resolveSetup(
  caller: Caller,
  project: Project,
  arm: z.output<typeof armInput>,
): Promise<Setup> {
  const { core, viewer } = caller;
  const { directory } = viewer;
  const memory = await findMemory(caller, arm.commit);
  const edits = new Map((arm.files ?? []).map((file) => [spelledAsIn(memory.tree, file.path), file]));
  for (const typed of arm.without ?? []) {
    const path = spelledAsIn(memory.tree, tidyPath(typed));
    visibleProjectAt(viewer, path);
    if (!memory.tree.file(path) || kindOf(shareAt(path)?.source ?? path) !== "RULE") notFound("rule", typed);
    edits.set(path, { path, content: null });
  }
  const files = [...edits].flatMap(([path, { content, executable }]) => {
    placeOf(path);
    if (![project, directory.hq].includes(visibleProjectAt(viewer, path)) && project !== directory.hq)
      refuseFile(path, `is not in ${projectFolder(project)}. Try it in its own project.`);
    const mode = executable ?? memory.tree.file(path)?.executable ?? false;
    const bytes = content === null ? null : Buffer.from(content).toString("base64");
    return isInCases(path) ? [] : [{ path, content: bytes, executable: mode }];
  });
  if (files.reduce((sum, { content }) => sum + (content?.length ?? 0) * 0.75, 0) > MAX_MEGABYTES * 2 ** 20)
    refuse("TOO_LARGE", `An arm changes at most ${MAX_MEGABYTES} MB of files. Commit the rest first.`, {
      limit: MAX_MEGABYTES * 2 ** 20,
    });

  if (arm.credential) permit(viewer, "administer", project);
  if (arm.credential && !directory.credentials.has(arm.credential)) notFound("credential", arm.credential);
  const setup = { commit: memory.oid, files, model: arm.model ?? null, credentialId: arm.credential ?? null };
  const changes = await changesIn(core, memory.tree, setup);
  for (const owner of new Set(changes.map(({ path }) => visibleProjectAt(viewer, path)))) {
    const folder = projectFolder(owner);
    const handles = memory.tree.folder(`${folder}/agents`).entries.map(({ name }) => name);
    const own = changes.filter(({ path }) => path.startsWith(`${folder}/`));
    checkChanges(memory.tree, own, { handles, maxRules: core.settings.maxRules });
  }
  return setup;
}

export interface ReplayMemory {
  /** It has the number and the id of the run's own commit. */
  memory: MemoryState;
  original: Tree;
  /** The setup's changes, whose blobs are in no commit. */
  given: FileChange[];
  systemPrompt: string;
}

/**
 * What guides the agent is the setup's: its instructions, its and the roster's rules, the Custom Prompt and the skills.
 * Documents and other agents' files are those of the run, since a later one may hold the answer.
 */
export async function memoryUnder(
  core: Core,
  directory: Directory,
  setup: Setup,
  run: Run,
): Promise<ReplayMemory> {
  const agent = directory.actor(run.agentId);
  const home = directory.project(agent.projectId as string);
  const [original, committed] = await Promise.all([
    baseOfRun(core, run).then((base) => memoryAt(core, base)),
    memoryAt(core, setup.commit),
  ]);
  const given = await changesIn(core, committed.tree, setup);
  const chosen = committed.tree.with(given.map(({ path, after }) => [path, after]));
  const [own, ownThere] = [agentFolder(home, agent), await folderAt(core, committed, home, agent)];
  const shared = [...new Set([home, directory.project(run.projectId)])].map(projectFolder);
  const guidanceIn = (tree: Tree, folder: string): TreeEdit[] => [
    ...shared.flatMap((each): TreeEdit[] => [
      [`${each}/custom-prompt.md`, tree.file(`${each}/custom-prompt.md`) ?? null],
      ...tree.files(`${each}/rules`),
      ...tree.files(`${each}/skills`),
      ...sharedGuidance(tree, each),
    ]),
    ...sharedGuidance(tree, folder).filter(([path]) => !shareAt(path)),
    ...[...tree.files(folder)].map(([path, file]): TreeEdit => [own + path.slice(folder.length), file]),
  ];
  const tree = original.tree
    .with(guidanceIn(original.tree, own).map(([path]) => [path, null]))
    .with(guidanceIn(chosen, ownThere))
    .with(given.flatMap(({ path, after }) => (placeOf(path).kind === "DOCUMENT" ? [[path, after]] : [])));
  const memory = { ...original, tree };
  for (const { after } of given) if (after) rememberBlob(core, after);
  return {
    memory,
    original: original.tree,
    given,
    systemPrompt: await systemPromptAt(core, memory, home, agent, "WORK"),
  };
}

/** The rules and skills that other projects share with a project or an agent, with the pointers to them. */
function sharedGuidance(tree: Tree, owner: string): TreeEdit[] {
  return sharesOf(tree, owner)
    .filter(({ source }) => placeOf(source).kind !== "DOCUMENT")
    .flatMap((share) => [share.id, ...sharedPaths(tree, share)])
    .map((path) => [path, tree.file(path) ?? null]);
}

/**
 * The setup's, or else the agent's own as they are now. Never a fallback, which would put another model into one arm.
 * An agent on a runner has no credential, and gets the default one.
 */
export function modelUnder(
  directory: Directory,
  agent: Actor,
  setup: Setup,
): { credential?: Credential; model?: string } {
  const own = directory.credentialOf(agent);
  const credential = setup.credentialId
    ? directory.credentials.get(setup.credentialId)
    : agent.runnerId
      ? directory.defaultCredential
      : own;
  if (!credential) return {};
  return { credential, model: setup.model ?? (credential === own ? agent.model : null) ?? credential.model };
}

export async function promptUnder(core: Core, setup: Setup, { run }: { run: Run }): Promise<string> {
  return (await memoryUnder(core, await core.directories.current(), setup, run)).systemPrompt;
}

/** Whether the agent of this run is told, can read, or runs on anything different under the two. */
export async function setupsDiffer(core: Core, a: Setup, b: Setup, { run }: { run: Run }): Promise<boolean> {
  const directory = await core.directories.current();
  const project = directory.project(run.projectId);
  const marks = async (setup: Setup): Promise<string> => {
    const { memory, systemPrompt } = await memoryUnder(core, directory, setup, run);
    const readable = [
      memory.tree.folder(`${projectFolder(project)}/docs`).oid,
      skillsFolderOf(memory, project).oid,
    ];
    const { credential, model } = modelUnder(directory, directory.actor(run.agentId), setup);
    return JSON.stringify([systemPrompt, readable, credential?.id, model]);
  };
  return (await marks(a)) !== (await marks(b));
}

async function changesIn(core: Core, tree: Tree, { files }: Setup): Promise<FileChange[]> {
  const pointer = files.find(({ path, content }) => content !== null && shareAt(path) && !tree.file(path));
  if (pointer)
    refuseFile(
      pointer.path,
      "would show another project's file. Have it shared first, and try leaving it out.",
    );
  const contents = await readContents(
    core,
    files.map(({ path }) => tree.file(path)),
  );
  return files
    .map(({ path, content, executable }) => ({
      path,
      before: contents(tree.file(path)),
      after: content === null ? null : fileVersion(Buffer.from(content, "base64"), executable),
    }))
    .filter(({ path, before, after }) => !sameFile(before, after) || placeOf(path).kind === "DOCUMENT");
}

/** At an earlier commit, an agent that has been renamed since has its files under another handle. */
async function folderAt(core: Core, memory: MemoryState, home: Project, agent: Actor): Promise<string> {
  const present = promptPath(home, agent);
  const path = memory.tree.file(present)
    ? present
    : (await Lineage.of(core, present)).pathIn(memory.number, present);
  if (!path || !memory.tree.file(path))
    refuse("NOT_FOUND", `@${agent.handle} was not on the roster at the commit ${memory.oid.slice(0, 10)}.`);
  return folderOf(path);
}
