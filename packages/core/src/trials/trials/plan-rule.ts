import type { Core, Directory, Project } from "../../kernel/index.ts";
import { type LearnedRule, type MemoryState, placeOf, projectFolder, readRules } from "../../memory/index.ts";
import type { Case } from "../cases/read-cases.ts";
import type { Setup } from "../replays/setup.ts";
import { without } from "./arm-changes.ts";
import { type Plan, ruleTitle, taughtBy } from "./plan.ts";

export async function ruleAt(
  core: Core,
  memory: MemoryState,
  project: Project,
  path: string,
): Promise<LearnedRule | null> {
  if (!path.startsWith(`${projectFolder(project)}/`) || !memory.tree.file(path)) return null;
  const { handle } = placeOf(path);
  const rules = await readRules(core, memory, project, handle ? { handle } : null);
  return rules.find(({ id }) => id === path) ?? null;
}

/** Null for a rule of the whole roster. */
export function ownerOf(directory: Directory, project: Project, rule: LearnedRule): string | null {
  const { handle } = placeOf(rule.id);
  return (handle && directory.rosterAgent(project, handle)?.id) || null;
}

/** Does this rule help? `memory` holds it. */
export function planRule(
  directory: Directory,
  project: Project,
  rule: LearnedRule,
  memory: Setup,
  cases: Case[],
  repeats: number,
): Plan {
  return {
    kind: "RULE",
    title: `The rule ${ruleTitle(rule.text)}`,
    baseline: without(memory, [rule.id]),
    candidate: memory,
    cases,
    taughtIds: taughtBy(cases, [rule.id]),
    repeats,
    agentId: ownerOf(directory, project, rule),
    rulePath: rule.id,
    ruleText: rule.text,
  };
}
