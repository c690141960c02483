import { posix } from "node:path";
import { plainText } from "@dugout/memory";
import { LRUCache } from "lru-cache";
import { type Core, perNode, storable } from "../kernel/index.ts";
import { splitLoosely, textOf, withoutSections } from "../memory/index.ts";
import type { Remote } from "./machine.ts";

const NAMES = ["AGENTS.md", "CLAUDE.md"];
const SKILLS = ".*/skills/*/SKILL.md";
/** Of the file and its imports together. It is sent with every request. */
const MAX_CHARACTERS = 32_000;
const MAX_HOPS = 5;
const MAX_IMPORTS = 30;
const MAX_NAMED = 30;
const DESCRIPTION_CHARACTERS = 200;

export interface Instructions {
  path: string;
  text: string;
}

/** What a repository tells agents, at one commit. */
export interface RepositoryGuide {
  /** Its AGENTS.md or else its CLAUDE.md, and then what that imports. */
  instructions: Instructions[];
  /** The paths of such files in its folders, shallowest first. */
  nested: string[];
  /** A line for each of its own skills. */
  skills: string[];
}

const guidesOf = perNode(() => new LRUCache<string, RepositoryGuide>({ max: 20 }));

export async function repositoryGuide(core: Core, remote: Remote, commit: string): Promise<RepositoryGuide> {
  const known = guidesOf(core).get(commit);
  if (known) return known;
  const [instructions, found] = await Promise.all([
    instructionsIn(remote, commit, ""),
    remote.findFiles(commit, [...NAMES.map((name) => `*/**/${name}`), SKILLS]),
  ]);
  const nested = found.filter(
    (path) =>
      !instructions.some((each) => each.path === path) &&
      !/(^|\/)node_modules\//.test(path) &&
      (path.endsWith("/AGENTS.md") ||
        (path.endsWith("/CLAUDE.md") && !found.includes(path.replace(/CLAUDE\.md$/, "AGENTS.md")))),
  );
  const guide = {
    instructions,
    nested: nested.sort((a, b) => a.split("/").length - b.split("/").length),
    skills: await skillsIn(
      remote,
      commit,
      found.filter((path) => path.endsWith("/SKILL.md")),
    ),
  };
  guidesOf(core).set(commit, guide);
  return guide;
}

/** A folder's AGENTS.md or else its CLAUDE.md, with its imports. Empty where it has neither. */
export async function instructionsIn(
  remote: Remote,
  commit: string,
  folder: string,
): Promise<Instructions[]> {
  const paths = [...NAMES, ".claude/CLAUDE.md"].map((name) => posix.join(folder, name));
  const files = (await readPresent(remote, commit, paths)).slice(0, 1);
  for (let [hops, latest] = [0, [...files]]; hops < MAX_HOPS && latest.length > 0; hops++) {
    const wanted = [...new Set(latest.flatMap(importsOf))].filter(
      (path) => !files.some((each) => each.path === path),
    );
    latest = await readPresent(remote, commit, wanted, MAX_IMPORTS + 1 - files.length);
    files.push(...latest);
  }
  return files;
}

/** As a part of a system prompt. Empty where the repository says nothing. */
export function describeGuide({ instructions, nested, skills }: RepositoryGuide): string {
  const named = (words: string, items: string[]): string[] => {
    const more = items.length > MAX_NAMED ? [`and ${items.length - MAX_NAMED} more`] : [];
    return items.length > 0 ? [[words, ...items.slice(0, MAX_NAMED), ...more].join("\n- ")] : [];
  };
  const parts = [
    ...describeInstructions(instructions),
    ...named("Before you work in these folders, read:", nested),
    ...named("Its skills, to read when the task calls for one:", skills),
  ];
  if (parts.length === 0) return "";
  return storable(
    ["# The code repository's own instructions\nWhere they differ, all above goes first.", ...parts].join(
      "\n\n",
    ),
  );
}

export function describeInstructions(instructions: Instructions[]): string[] {
  let room = MAX_CHARACTERS;
  return instructions.map(({ path, text }) => {
    const shown = text.length <= room ? text : text.slice(0, Math.max(0, text.lastIndexOf("\n", room)));
    room = shown === text ? room - text.length : 0;
    const rest =
      shown === text
        ? ""
        : `\n[Cut here. Read the rest from line ${shown ? shown.split("\n").length + 1 : 1}.]`;
    return `## ${path}\n${shown}${rest}`;
  });
}

/** `@path`, outside code, as Claude Code reads it. Nothing outside the repository is imported. */
function importsOf({ path, text }: Instructions): string[] {
  const prose = text.replace(/^ *(```|~~~).*?(^ *\1|$(?!.))/gms, "").replace(/`[^`\n]*`/g, "");
  return [...prose.matchAll(/(?<=^|[\s(])@([\p{L}\p{N}_.][^\s,;:!?)]*)/gu)]
    .map(([, name = ""]) => posix.join(posix.dirname(path), name.replace(/\.$/, "")))
    .filter((each) => !each.startsWith("../"))
    .slice(0, 200);
}

/** Those of these files that have any text. One of a single line may be a link, and is read again to follow it. */
async function readPresent(
  remote: Remote,
  commit: string,
  paths: string[],
  most = paths.length,
): Promise<Instructions[]> {
  if (paths.length === 0) return [];
  const contents = await remote.readFiles(paths.map((path) => ({ commit, path })));
  const files: Instructions[] = [];
  for (const [at, path] of paths.entries()) {
    const content = contents[at];
    if (!content || files.length >= most) continue;
    const whole = (content.includes("\n") ? content : await remote.readFile(commit, path)) ?? "";
    const text = withoutSections(plainText(whole)).trimEnd();
    if (text) files.push({ path, text });
  }
  return files;
}

/** Teams keep a copy of a skill for each coding agent, so one of each name is enough. */
async function skillsIn(remote: Remote, commit: string, all: string[]): Promise<string[]> {
  const paths = [...new Map(all.toReversed().map((path) => [path.split("/").at(-2), path])).values()].sort();
  if (paths.length === 0) return [];
  const texts = await remote.readFiles(paths.slice(0, MAX_NAMED).map((path) => ({ commit, path })));
  return paths.map((path, at) => {
    const description = textOf(splitLoosely(plainText(texts[at] ?? "")).fields.description);
    return description ? `${path}: ${description.slice(0, DESCRIPTION_CHARACTERS)}` : path;
  });
}
