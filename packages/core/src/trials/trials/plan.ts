import type { Core, Directory, Project, Trial } from "../../kernel/index.ts";
import { placeOf } from "../../memory/index.ts";
import { type Case, listCases } from "../cases/read-cases.ts";
import { type Setup, setupsDiffer } from "../replays/setup.ts";

export const DEFAULT_REPEATS = 5;
export const MAX_REPEATS = 100;
export const MAX_REPLAYS = 2000;

/** A trial before it is started. */
export interface Plan
  extends Pick<Trial, "kind" | "title" | "repeats">,
    Partial<Pick<Trial, "agentId" | "rulePath" | "ruleText" | "proposalId" | "suspects" | "taughtIds">> {
  baseline: Setup;
  candidate: Setup;
  cases: Case[];
}

export function mayCount({ state }: Case): boolean {
  return state !== "UNSOUND" && state !== "BROKEN";
}

/** The cases that may count, of every agent for whom the arms differ. */
export async function casesBetween(
  core: Core,
  project: Project,
  baseline: Setup,
  candidate: Setup,
): Promise<Case[]> {
  // Each case has the documents of its own run. All else is the same for every case of an agent.
  const byCase = [...baseline.files, ...candidate.files].some(
    ({ path }) => placeOf(path).kind === "DOCUMENT",
  );
  const differs = new Map<string, boolean>();
  const cases: Case[] = [];
  for (const each of (await listCases(core, project)).filter(mayCount)) {
    const { run } = each;
    if (!run) continue;
    const key = byCase ? run.id : run.agentId;
    if (!differs.has(key)) differs.set(key, await setupsDiffer(core, baseline, candidate, { run }));
    if (differs.get(key)) cases.push(each);
  }
  return cases;
}

/** The ids of those cases that taught one of these rules. */
export function taughtBy(cases: Case[], rulePaths: string[]): string[] {
  return cases.filter(({ ruleId }) => ruleId && rulePaths.includes(ruleId)).map(({ id }) => id);
}

export function modelOf(directory: Directory, agentId: string): string | null {
  const agent = directory.actor(agentId);
  return agent.model ?? directory.credentialOf(agent)?.model ?? null;
}

/** A rule's words, short enough for a title. */
export function ruleTitle(text: string): string {
  const words = text.replace(/\s+/g, " ");
  return `“${words.length > 120 ? `${words.slice(0, 119).toWellFormed()}…` : words}”`;
}
