import { plainText, readText } from "@dugout/memory";
import { z } from "zod";
import {
  type Caller,
  type Core,
  operation,
  type Run,
  readOperation,
  reference,
  refuse,
  visibleProjects,
} from "../../kernel/index.ts";
import { type Commit, commitsByNumber } from "../commits/commits.ts";
import { type MemoryChange, messageInput, writeFiles } from "../commits/write-memory.ts";
import { pathsOf } from "../history/diffs.ts";
import { baseOfRun } from "../prompts/pin-run.ts";
import { findShared } from "../sharing/read-shared.ts";
import { shareAt } from "../sharing/shares.ts";
import { chosenSkills, type ListedSkill, skillChoiceOf, skillsOf } from "../skills/agent-skills.ts";
import { skillLine } from "../skills/skill-index.ts";
import { readContents } from "./blobs.ts";
import { noteOpened } from "./document-openings.ts";
import { folderOf, placeOf, projectFolder, refuseFile, tidyPath, visibleProjectAt } from "./layout.ts";
import { filesUnder, findFile, listFolder, type MemoryFile, readTexts } from "./read-files.ts";
import { headOf, memoryAt, newestFor, pointOf, resolveOid } from "./snapshots.ts";

// The memory as an agent's tools show it: one file at a time, and paths may start within the agent's project.

const MAX_LISTED = 200;
const LISTED_DESCRIPTION = 150;
/** Every project has these, although Git keeps no empty folder. */
const STANDING_FOLDERS = ["docs", "rules", "skills"];

export type Reading =
  /** `text` is null for a binary file, and `beside` holds the other files of a skill. */
  | { path: string; base: string; file: MemoryFile; text: string | null; beside: string[] }
  /** Folders end in a slash. */
  | { path: string; entries: string[]; total: number };

/** A file, or the listing of a folder. A skill's folder reads as its SKILL.md. */
export const readMemory = readOperation(
  z.object({
    path: reference.default(""),
    at: reference.nullish(),
    offset: z.int().nonnegative().default(0),
  }),
  async (caller, input): Promise<Reading> => {
    const { core, viewer } = caller;
    const path = fullPath(caller, input.path);
    const base = input.at ? await resolveOid(caller, input.at) : newestFor(await headOf(core), viewer);
    const shared = await findShared(caller, path, input.at);
    if (shared)
      return {
        ...shared,
        base,
        text: await opened(caller, shared.file),
        beside: shared.beside.slice(0, MAX_LISTED),
      };
    const inSkills = /^projects\/[^/]+\/skills(\/|$)/.test(path);
    const file =
      (await findFile(caller, path, base)) ??
      (inSkills ? await findFile(caller, `${path}/SKILL.md`, base) : null);
    if (file) {
      const text = await opened(caller, file);
      const skill =
        placeOf(file.path).kind === "SKILL"
          ? filesUnder(await memoryAt(core, base), folderOf(file.path))
          : [];
      const beside = skill.map((other) => other.path).filter((other) => other !== file.path);
      return { path: file.path, base, file, text, beside: beside.slice(0, MAX_LISTED) };
    }
    const entries =
      (inSkills && (await skillLines(caller, path, base))) ||
      (await listFolder(caller, path, base)).map((entry) => entry.path + (entry.file ? "" : "/"));
    const standing = visibleProjects(viewer).flatMap((project) =>
      STANDING_FOLDERS.map((folder) => `${projectFolder(project)}/${folder}`),
    );
    if (entries.length === 0 && !standing.includes(path))
      refuseFile(path, "does not exist. Read the folder above it to see what does.", "NOT_FOUND");
    return { path, entries: entries.slice(input.offset, input.offset + MAX_LISTED), total: entries.length };
  },
);

async function opened(caller: Caller, file: MemoryFile): Promise<string | null> {
  await noteOpened(caller, [file.path]);
  return readText((await readContents(caller.core, [file]))(file).bytes);
}

/** The reader's skills below a folder, with what each is for. Null where the folder holds no skill. */
async function skillLines({ core, viewer }: Caller, path: string, base: string): Promise<string[] | null> {
  const project = visibleProjectAt(viewer, path);
  const folder = projectFolder(project);
  const memory = await memoryAt(core, base);
  const all = await skillsOf(core, memory, project);
  const isBelow = (skill: ListedSkill): boolean =>
    path === `${folder}/skills` || `${folder}/${skill.path}`.startsWith(`${path}/`);
  if (!all.some(isBelow)) return null;
  const own = viewer.actor.projectId === project.id;
  const skills = own ? chosenSkills(all, await skillChoiceOf(core, memory, project, viewer.actor)) : all;
  return skills.filter(isBelow).map((skill) => `${folder}/${skillLine(skill, LISTED_DESCRIPTION)}`);
}

export interface Saving extends MemoryChange {
  /** The file is not as it was given, because edits made since the base were kept. */
  merged?: boolean;
  /** Where it was written, if it had been moved since the base. */
  movedTo?: string | undefined;
}

/** Writes, edits or deletes one file. With no `base`, whatever others have changed since the run started is kept. */
export const saveFile = operation(
  z
    .object({
      path: reference,
      message: messageInput,
      content: z.string().optional(),
      replace: z.object({ old: z.string().min(1), new: z.string() }).optional(),
      delete: z.boolean().optional(),
      base: reference.nullish(),
    })
    .refine(
      (input) => [input.content !== undefined, input.replace, input.delete].filter(Boolean).length === 1,
      "needs exactly one of `content`, `replace` and `delete`",
    ),
  async (caller, { message, content = null, replace, ...input }): Promise<Saving> => {
    const path = fullPath(caller, input.path);
    if (shareAt(path) && !input.delete)
      refuseFile(
        path,
        "is shared by another project, and is changed there. Say in a comment what should change.",
      );
    if (replace) {
      const file =
        (await findFile(caller, path)) ??
        refuseFile(path, "does not exist. Give its `content`.", "NOT_FOUND");
      const [text = ""] = await readTexts(caller.core, [file]);
      const parts = text.split(replace.old.replaceAll("\r\n", "\n"));
      if (parts.length !== 2) {
        refuseFile(
          path,
          `holds \`old\` ${parts.length - 1} times. Read it, and quote a passage that it holds once.`,
        );
      }
      return writeFiles(caller, {
        message,
        base: file.at.oid,
        files: [{ path, content: parts.join(replace.new) }],
      });
    }
    const { run } = caller.viewer;
    const base = input.base
      ? await resolveOid(caller, input.base)
      : run && (await lastSeen(caller.core, run, path));
    if (!base) refuse("BAD_INPUT", "Outside a run, a write needs the `base` that reading the file gave.");
    const change = await writeFiles(caller, { message, base, files: [{ path, content }] });
    const [[written] = []] = change.commit ? await pathsOf(caller.core, [change.commit.number]) : [];
    const movedTo = written?.normalize() === path.normalize() ? undefined : written;
    const file = await findFile(caller, movedTo ?? path, change.commit?.oid);
    const [held = null] = file ? await readTexts(caller.core, [file]) : [];
    return { ...change, movedTo, merged: !change.proposal && held !== (content && plainText(content)) };
  },
);

function fullPath({ viewer }: Caller, typed: string): string {
  const path = tidyPath(typed === "." ? "" : typed);
  const projectId = viewer.run?.projectId ?? viewer.actor.projectId;
  if (!projectId || /^projects(\/|$)/.test(path)) return path || "projects";
  return tidyPath(`${projectFolder(viewer.directory.project(projectId))}/${path}`);
}

/** The run's start, or its own last write of the file as long as nobody else had written it in between. */
async function lastSeen(core: Core, run: Run, path: string): Promise<string> {
  const start = await baseOfRun(core, run);
  const revisions = await core.db.prisma.revision.findMany({
    where: { path: path.normalize(), number: { gt: (await pointOf(core, start)).number } },
    select: { number: true },
    orderBy: { number: "asc" },
  });
  const commits = await commitsByNumber(
    core,
    revisions.map(({ number }) => number),
  );
  const since = revisions.map(({ number }) => commits.get(number) as Commit);
  const foreign = since.findIndex((commit) => commit.runId !== run.id);
  return (foreign < 0 ? since : since.slice(0, foreign)).at(-1)?.oid ?? start;
}
