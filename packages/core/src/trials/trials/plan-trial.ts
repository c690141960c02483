import { z } from "zod";
import {
  type Caller,
  notFound,
  type Project,
  permit,
  permitGlobalAdmin,
  quoted,
  reference,
  refuse,
} from "../../kernel/index.ts";
import {
  findProposal,
  headOf,
  memoryAt,
  proposalAsChanges,
  subjectOf,
  tidyPath,
} from "../../memory/index.ts";
import { type Case, findCase } from "../cases/read-cases.ts";
import { armInput, plainSetup, resolveSetup, type Setup } from "../replays/setup.ts";
import { planBisect } from "../searches/bisect.ts";
import { planPrune } from "../searches/prune.ts";
import { changesBetween, without } from "./arm-changes.ts";
import { casesBetween, DEFAULT_REPEATS, MAX_REPEATS, MAX_REPLAYS, type Plan, taughtBy } from "./plan.ts";
import { planRule, ruleAt } from "./plan-rule.ts";

/** Each replay stores the files of its arm. */
const MAX_STORED_MB = 64;

export const trialInput = z.object({
  project: reference,
  cases: z
    .array(z.string())
    .max(MAX_REPLAYS / 2)
    .nullish(),
  agent: reference.nullish(),
  baseline: armInput.nullish(),
  candidate: armInput.nullish(),
  repeats: z.int().min(1).max(MAX_REPEATS).nullish(),
  rule: z.string().overwrite(tidyPath).nullish(),
  proposal: reference.nullish(),
  prune: z.boolean().nullish(),
  bisect: z.boolean().nullish(),
});

type TrialInput = z.output<typeof trialInput>;

/** What the input asks for. It refuses what could not be started, and changes nothing. */
export async function planTrial(caller: Caller, project: Project, input: TrialInput): Promise<Plan> {
  const { core, viewer } = caller;
  permit(viewer, "steer", project);
  requireOneQuestion(input);
  const repeats = input.repeats ?? DEFAULT_REPEATS;
  const agent =
    input.agent == null
      ? null
      : (viewer.directory.rosterAgent(project, input.agent) ??
        notFound(`agent in ${project.key} with the handle`, input.agent));
  const named = input.cases && (await namedCases(caller, project, input.cases));

  if (input.prune) {
    if (!agent || named)
      refuse("BAD_INPUT", "`prune` takes an `agent`, and all of its cases. Give only that.");
    return withinLimits(await planPrune(core, project, agent, repeats));
  }
  const [baseline, candidate] = await armsOf(caller, project, input);
  if (input.bisect) {
    const [only, other] = named ?? [];
    if (!only || other) refuse("BAD_INPUT", "`bisect` is for one case. Give it in `cases`.");
    const range = { good: input.baseline?.commit ? baseline.commit : null, bad: candidate.commit };
    return planBisect(core, project, only, range, repeats);
  }

  const cases = (named ?? (await casesBetween(core, project, baseline, candidate))).filter(
    ({ run }) => !agent || run?.agentId === agent.id,
  );
  const paths = (await changesBetween(core, project, baseline, candidate)).map(({ path }) => path);
  const otherModel = baseline.model !== candidate.model || baseline.credentialId !== candidate.credentialId;
  if (cases.length === 0) {
    refuse(
      "BAD_INPUT",
      paths.length === 0 && !otherModel
        ? "The baseline and the candidate are the same, so there is nothing to try."
        : "No case that counts is of an agent whom this would affect. Make a case from a send-back first.",
      { nothingToTry: true },
    );
  }
  const plan = {
    baseline,
    candidate,
    cases,
    repeats,
    agentId: agent?.id ?? null,
    taughtIds: taughtBy(cases, paths),
  };
  const names = paths.map((path) => path.split("/").slice(2).join("/"));
  if (input.proposal != null) {
    const proposal = await findProposal(caller, input.proposal);
    const title = `The proposal “${subjectOf(proposal).slice(0, 120).toWellFormed()}”`;
    return withinLimits({ ...plan, kind: "PROPOSAL", title, proposalId: proposal.id });
  }
  if (otherModel && paths.length === 0) {
    const title = `${candidate.model ? `The model ${candidate.model}` : "Another credential"} for ${agent ? `@${agent.handle}` : "the team"}`;
    return withinLimits({ ...plan, kind: "MODEL", title });
  }
  const rule = await provedRule(caller, project, baseline, candidate);
  if (rule) return withinLimits(planRule(viewer.directory, project, rule, candidate, cases, repeats));
  const title =
    names.length === 0
      ? "The same memory twice"
      : `A change of ${names.length > 2 ? `${names.length} files` : names.join(" and ")}`;
  return withinLimits({ ...plan, kind: "CHANGE", title });
}

function requireOneQuestion(input: TrialInput): void {
  const [question, second] = (["rule", "proposal", "prune", "bisect"] as const).filter(
    (name) => input[name] != null && input[name] !== false,
  );
  if (second) refuse("BAD_INPUT", `\`${question}\` and \`${second}\` are two trials. Give one of them.`);
  const settings = [input.baseline, input.candidate].flatMap((arm) => Object.entries(arm ?? {}));
  const stray = settings.find(
    ([name, value]) => value != null && !(question === "bisect" && name === "commit"),
  );
  if (question && stray)
    refuse("BAD_INPUT", `\`${question}\` chooses the arms itself. Leave their \`${stray[0]}\` out.`);
}

async function armsOf(caller: Caller, project: Project, input: TrialInput): Promise<[Setup, Setup]> {
  const { core, viewer } = caller;
  const head = await headOf(core);
  const now = plainSetup(head.oid);
  if (input.rule != null) {
    const rule =
      (await ruleAt(core, head, project, input.rule)) ??
      notFound(`rule in ${project.key} with the path`, input.rule);
    return [without(now, [rule.id]), now];
  }
  if (input.proposal != null) {
    const files = (await proposalAsChanges(caller, project, input.proposal)).map(({ path, after }) => ({
      path,
      content: after?.bytes.toString("base64") ?? null,
      executable: after?.executable ?? false,
    }));
    return [now, { ...now, files }];
  }
  // Only an admin chooses an agent's model, and one may cost a hundred times another.
  if (input.baseline?.model || input.candidate?.model) permit(viewer, "administer", project);
  if (input.baseline?.credential || input.candidate?.credential) permitGlobalAdmin(viewer);
  const resolve = (arm: TrialInput["baseline"]): Promise<Setup> =>
    resolveSetup(caller, project, { ...arm, commit: arm?.commit ?? head.oid });
  return [await resolve(input.baseline), await resolve(input.candidate)];
}

/** Leaving one rule out of the baseline proves that rule, however it was asked for. */
async function provedRule(
  { core }: Caller,
  project: Project,
  baseline: Setup,
  candidate: Setup,
): ReturnType<typeof ruleAt> {
  const [file, other] = baseline.files;
  const plain = [baseline, candidate].every(
    ({ commit, model, credentialId }) => commit === candidate.commit && !model && !credentialId,
  );
  if (!plain || file?.content !== null || other || candidate.files.length > 0) return null;
  return ruleAt(core, await memoryAt(core, candidate.commit), project, file.path);
}

async function namedCases(caller: Caller, project: Project, ids: string[]): Promise<Case[]> {
  if (ids.length === 0)
    refuse("BAD_INPUT", "`cases` is empty. Name one, or leave it out for all that the change affects.");
  const cases = new Map<string, Case>();
  for (const id of ids) {
    const found = await findCase(caller, id);
    if (found.projectId !== project.id)
      refuse("OTHER_PROJECT", `The case ${quoted(id)} is not in ${project.key}.`);
    cases.set(found.id, found);
  }
  // Among others, a case that cannot count gets its own result and spoils nothing.
  return [...cases.values()];
}

function withinLimits(plan: Plan): Plan {
  const replays = plan.cases.length * plan.repeats * 2;
  if (replays > MAX_REPLAYS) {
    const advice = "Choose fewer cases or repeats.";
    refuse(
      "TOO_LARGE",
      `This would take ${replays} replays, and a trial has at most ${MAX_REPLAYS}. ${advice}`,
      { limit: MAX_REPLAYS },
    );
  }
  if ((JSON.stringify([plan.baseline, plan.candidate]).length * replays) / 2 > MAX_STORED_MB * 2 ** 20)
    refuse(
      "TOO_LARGE",
      `The changed files are too large to be tried in ${replays} replays. Try fewer at once.`,
      { limit: MAX_STORED_MB * 2 ** 20 },
    );
  return plan;
}
