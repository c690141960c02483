import { type Actor, type Core, type Draft, type Project, refuse, type Trial } from "../../kernel/index.ts";
import { headOf, memoryAt, proposeChanges, readContents, readRules } from "../../memory/index.ts";
import { listCases } from "../cases/read-cases.ts";
import { plainSetup } from "../replays/setup.ts";
import { without } from "../trials/arm-changes.ts";
import { mayCount, modelOf, type Plan, ruleTitle, taughtBy } from "../trials/plan.ts";
import { resultsByCase } from "../trials/results.ts";
import { setupOf } from "../trials/trial.ts";
import { casesLeft, type Finding, type Step, unclear } from "./search.ts";

/** Which of its rules does the agent's model not need? Only a rule that has a case can be shown to be spare. */
export async function planPrune(core: Core, project: Project, agent: Actor, repeats: number): Promise<Plan> {
  const head = await headOf(core);
  const cases = (await listCases(core, project)).filter(
    (each) => mayCount(each) && each.run?.agentId === agent.id,
  );
  const rules = (await readRules(core, head, project, agent)).filter(
    ({ id }) => taughtBy(cases, [id]).length > 0,
  );
  if (rules.length === 0)
    refuse(
      "BAD_INPUT",
      `No rule of @${agent.handle} has a case that counts, so none can be shown to be spare.`,
    );
  const model = modelOf(await core.directories.known(), agent.id);
  return {
    kind: "PRUNE",
    title: `Which rules does @${agent.handle} not need${model ? ` with ${model}` : ""}?`,
    baseline: plainSetup(head.oid),
    candidate: plainSetup(head.oid),
    cases,
    suspects: rules.map(({ id }) => id),
    agentId: agent.id,
    repeats,
  };
}

/**
 * One step for each rule, on top of those already found spare, so that two rules which stand in for each other do not
 * both go. The last step tries all the removals together on all the agent's cases.
 */
export async function nextInPrune(draft: Draft, search: Trial, steps: Step[]): Promise<Plan | Finding> {
  const { core, directory, project } = draft;
  const { suspects, repeats } = search;
  const memory = setupOf(search, "BASELINE");
  const cases = await casesLeft(draft, search);
  const agent = directory.actor(search.agentId as string);
  const then = await memoryAt(core, memory.commit);
  const rules = await readRules(core, then, project, agent);
  if (!suspects.every((path) => rules.some(({ id }) => id === path) && taughtBy(cases, [path]).length > 0))
    return unclear("The agent was renamed, or one of its cases was deleted or no longer counts. Ask again.");

  // An unclear verdict would not do: few replays give one for any rule. Its cases must pass every time without it.
  const passes = ({ trial, attempts }: Step, path: string): boolean =>
    resultsByCase(trial, attempts)
      .filter(({ caseId }) => taughtBy(cases, [path]).includes(caseId))
      .every(({ candidate }) => candidate.passed === repeats);
  const spare = suspects.filter((path, index) => steps[index] && passes(steps[index], path));
  const next = rules.find(({ id }) => id === suspects[steps.length]);
  if (next) {
    const own = cases.filter(({ ruleId }) => ruleId === next.id);
    const title = `Leaving out ${ruleTitle(next.text)}`;
    const [baseline, candidate] = [without(memory, spare), without(memory, [...spare, next.id])];
    return { kind: "CHANGE", title, baseline, candidate, cases: own, repeats };
  }
  if (spare.length === 0)
    return unclear("No rule is spare: without each one, its case did not pass every time.");
  const together = steps[suspects.length];
  if (!together) {
    const title = "Leaving out all that seem spare";
    return { kind: "CHANGE", title, baseline: memory, candidate: without(memory, spare), cases, repeats };
  }

  const { verdict, summary } = together.trial;
  const broken = resultsByCase(together.trial, together.attempts).some((each) => each.verdict === "WORSE");
  const paths = spare.filter((path) => passes(together, path));
  if (verdict === "WORSE" || broken || paths.length === 0)
    return unclear(`Some rules seemed spare one at a time, but the cases do not bear that out. ${summary}`);
  const contents = await readContents(
    core,
    paths.map((path) => then.tree.file(path)),
  );
  const count = paths.length === 1 ? "one rule" : `${paths.length} rules`;
  const model = (search.models as Record<string, string | null>)[agent.id] ?? "its model";
  const proposal = await proposeChanges(
    draft,
    project,
    paths.map((path) => ({ path, before: contents(then.tree.file(path)), after: null })),
    {
      message: `Remove ${count} that @${agent.handle} does not need with ${model}`,
      reasons: [
        `In a trial, the cases that taught what this removes passed all ${2 * repeats} times without it.`,
      ],
    },
    directory.coach,
  );
  return {
    verdict: verdict ?? "UNCLEAR",
    proposalId: proposal.id,
    summary: `With ${model}, @${agent.handle} does not need ${count} (of ${suspects.length} tried). A proposal asks the admins to remove ${paths.length === 1 ? "it" : "them"}.`,
  };
}
