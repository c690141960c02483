import { Tree } from "@dugout/memory";
import { type Actor, type Core, HQ_KEY, type Project, type RunKind } from "../../kernel/index.ts";
import { customPromptPath, projectFolder, promptPath } from "../files/layout.ts";
import { fileAt, type LearnedRule, readRules, readTexts } from "../files/read-files.ts";
import type { MemoryState } from "../files/snapshots.ts";
import { readSharedRules, sharesOf } from "../sharing/shares.ts";
import { chosenSkills, type ListedSkill, skillsOf } from "../skills/agent-skills.ts";
import { parseInstructions } from "../skills/instructions.ts";
import { skillIndex } from "../skills/skill-index.ts";
import { starterText } from "./starter-texts.ts";

const MAX_DOCUMENTS = 40;
const COACH_TEXTS = {
  REVIEW: "coach/review.md",
  RETROSPECTIVE: "coach/retrospective.md",
  HISTORY: "coach/history.md",
  WORK: "coach/conversation.md",
} as const;
const COACH_HEADINGS: Record<RunKind, string> = {
  REVIEW: "## In a review",
  RETROSPECTIVE: "## In a retrospective",
  HISTORY: "## In a study of history",
  WORK: "## In a conversation",
};

/** What most agents share and what changes least comes first, so that providers can cache it. */
export async function systemPromptAt(
  core: Core,
  memory: MemoryState,
  project: Project,
  agent: Actor,
  kind: RunKind,
  opening?: string,
): Promise<string> {
  const [platform, [custom = "", prompt = ""], shared, own, skills] = await Promise.all([
    opening ?? platformText(core, project, agent, kind),
    readTexts(core, [fileAt(memory, customPromptPath(project)), fileAt(memory, promptPath(project, agent))]),
    rulesOf(core, memory, project, null),
    rulesOf(core, memory, project, agent),
    skillsOf(core, memory, project),
  ]);
  const instructions = parseInstructions(prompt);
  return [
    platform,
    section(
      `# Custom Prompt of ${project.key}`,
      parseInstructions(custom).text,
      section("## Rules for the whole team", listOf(shared)),
    ),
    section(
      "# Your instructions",
      `You are ${agent.name} (@${agent.handle}) in ${project.key}.`,
      isCoach(project, agent) ? partFor(kind, instructions.text) : instructions.text,
    ),
    section("# Learned Rules", listOf(own) || "None yet."),
    indexOf(memory, project, chosenSkills(skills, instructions.skills)),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** An agent's, or with none the roster's: its own, and then those that other projects share. */
export async function rulesOf(
  core: Core,
  memory: MemoryState,
  project: Project,
  agent: Actor | null,
): Promise<LearnedRule[]> {
  return (
    await Promise.all([readRules, readSharedRules].map((read) => read(core, memory, project, agent)))
  ).flat();
}

/** The Coach works on no task, and each kind of its runs has other tools. */
async function platformText(core: Core, project: Project, agent: Actor, kind: RunKind): Promise<string> {
  if (!isCoach(project, agent)) return starterText(core, "platform.md");
  return `${await starterText(core, "coach/platform.md")}\n\n${await starterText(core, COACH_TEXTS[kind])}`;
}

function isCoach(project: Project, agent: Actor): boolean {
  return project.key === HQ_KEY && agent.handle === "coach";
}

/** The Coach's instructions, without the sections that are headed for its other kinds of run. */
function partFor(kind: RunKind, instructions: string): string {
  const others = Object.entries(COACH_HEADINGS).flatMap(([each, heading]) => (each === kind ? [] : heading));
  return instructions
    .split(/^(?=##? )/m)
    .filter((part) => !others.includes(part.split("\n", 1)[0]?.trim() ?? ""))
    .join("")
    .trim();
}

function indexOf(memory: MemoryState, project: Project, skills: ListedSkill[]): string {
  const folder = projectFolder(project);
  const docs = memory.tree.folder(`${folder}/docs`);
  const shared = sharesOf(memory.tree, folder, "DOCUMENT").map(({ id }) => id.slice(folder.length + 1));
  const named = [...shallowest(docs, "docs"), ...shared.slice(0, MAX_DOCUMENTS)];
  const unnamed = docs.fileCount + shared.length - named.length;
  const skillLines = skillIndex(skills);
  const documentLines = [
    ...named,
    ...(unnamed > 0 ? [`and ${unnamed} more: list the folder, or search`] : []),
  ]
    .map((item) => `- ${item}`)
    .join("\n");
  if (!skillLines && !documentLines) return "";
  return section(
    "# Skills and documents",
    `These are in ${folder}/. Read one with read_memory before doing what it covers.`,
    project.key === HQ_KEY ? "Only a run on an HQ task can read them." : "",
    section("## Skills", skillLines),
    section("## Documents", documentLines),
  );
}

/** A folder of a thousand reports must not crowd out the few documents beside it. */
function shallowest(tree: Tree, path: string): string[] {
  const paths: string[] = [];
  const folders: [string, Tree][] = [[path, tree]];
  for (const [parent, { entries }] of folders) {
    for (const { name, node } of entries) {
      if (node instanceof Tree) folders.push([`${parent}/${name}`, node]);
      else if (paths.push(`${parent}/${name}`) === MAX_DOCUMENTS) return paths;
    }
  }
  return paths;
}

export function listOf(rules: LearnedRule[]): string {
  return rules
    .map(({ text, globs }) => listedRule(text) + (globs ? ` (Only for ${globs.join(", ")})` : ""))
    .join("\n");
}

/** A rule as it stands in a system prompt. */
export function listedRule(text: string): string {
  return `- ${text.replaceAll("\n", "\n  ")}`;
}

/** Nothing where there is nothing to say. */
function section(heading: string, ...parts: (string | undefined)[]): string {
  const filled = parts.filter(Boolean);
  return filled.length > 0 ? [heading, ...filled].join("\n\n") : "";
}
