import {
  budgetLevelOf,
  type Core,
  type Directory,
  type Project,
  perNode,
  write,
} from "../../kernel/index.ts";
import {
  headOf,
  type LearnedRule,
  type MemoryState,
  memoryAt,
  projectFolder,
  readRules,
} from "../../memory/index.ts";
import { plainSetup } from "../replays/setup.ts";
import { advanceTrial } from "../trials/advance-trial.ts";
import { without } from "../trials/arm-changes.ts";
import { beginTrial } from "../trials/begin-trial.ts";
import { pricesOf } from "../trials/estimate.ts";
import { casesBetween, DEFAULT_REPEATS, MAX_REPLAYS } from "../trials/plan.ts";
import { ownerOf, planRule } from "../trials/plan-rule.ts";
import { shareLeft } from "./trial-share.ts";

const EVERY_MS = 60_000;
const REPLAYS_OF_A_CASE = 2 * DEFAULT_REPEATS;

const lookedOf = perNode(() => ({ at: Number.NEGATIVE_INFINITY }));

/** For the tick. Once a minute, each project that gives trials a share and has none under way tries its next new rule. */
export async function tryNewRules(core: Core): Promise<void> {
  const [looked, now] = [lookedOf(core), core.clock.now().getTime()];
  if (Math.abs(now - looked.at) < EVERY_MS) return;
  looked.at = now;
  const directory = await core.directories.known();
  for (const project of directory.rows.projects.filter(
    ({ trialPercent, archived }) => trialPercent > 0 && !archived,
  )) {
    await tryNext(core, directory, project).catch((err) =>
      core.log.error({ err, project: project.key }, "a new rule could not be tried"),
    );
  }
}

/** The rules that were written or reworded since the project gave trials a share, and have not been tried as they read. */
export async function untriedRules(
  core: Core,
  directory: Directory,
  project: Project,
): Promise<LearnedRule[]> {
  if (!project.trialsSince) return [];
  const rulesIn = async (memory: MemoryState): Promise<LearnedRule[]> => {
    const folder = memory.tree.folder(`${projectFolder(project)}/agents`);
    const owners = [null, ...folder.entries.map(({ name }) => ({ handle: name }))];
    return (await Promise.all(owners.map((owner) => readRules(core, memory, project, owner)))).flat();
  };
  const old = new Set((await rulesIn(await memoryAt(core, project.trialsSince))).map(({ text }) => text));
  const fresh = (await rulesIn(await headOf(core))).filter(({ text }) => !old.has(text));
  const trials = await core.db.prisma.trial.findMany({
    where: { projectId: project.id, ruleText: { in: fresh.map(({ text }) => text) }, starterId: null },
    select: { ruleText: true, agentId: true, commitOid: true },
    orderBy: { id: "desc" },
  });
  const untried: LearnedRule[] = [];
  for (const rule of fresh) {
    const owner = ownerOf(directory, project, rule);
    const last = trials.find(({ ruleText, agentId }) => ruleText === rule.text && agentId === owner);
    if (!last || (last.commitOid && !(await wasAddedByPerson(core, directory, rule)))) untried.push(rule);
  }
  return untried;
}

/** A person who brings a withdrawn rule back has the last word. The Coach has not. */
async function wasAddedByPerson(core: Core, directory: Directory, rule: LearnedRule): Promise<boolean> {
  const { prisma } = core.db;
  const { number } = await prisma.revision.findFirstOrThrow({
    where: { path: rule.id, before: null },
    select: { number: true },
    orderBy: { number: "desc" },
  });
  const { authorId, proposalId } = await prisma.commit.findUniqueOrThrow({
    where: { number },
    select: { authorId: true, proposalId: true },
  });
  return proposalId !== null || directory.actors.get(authorId ?? "")?.kind === "PERSON";
}

async function tryNext(core: Core, directory: Directory, project: Project): Promise<void> {
  const unasked = { projectId: project.id, starterId: null };
  const newest = (): Promise<{ id: string; endedAt: Date | null } | null> =>
    core.db.prisma.trial.findFirst({
      where: unasked,
      select: { id: true, endedAt: true },
      orderBy: { id: "desc" },
    });
  const last = await newest();
  if (budgetLevelOf(project) !== "AMPLE" || (last && !last.endedAt)) return;

  for (const rule of await untriedRules(core, directory, project)) {
    const memory = plainSetup((await headOf(core)).oid);
    const affected = await casesBetween(core, project, without(memory, [rule.id]), memory);
    // The rule's own cases first, then as many others as today's share can pay for.
    affected.sort((a, b) => Number(b.ruleId === rule.id) - Number(a.ruleId === rule.id));
    const prices = await pricesOf(core, { cases: affected, baseline: memory });
    const left = await shareLeft(core, project);
    let [count, estimate, dollars] = [0, 0, 0];
    for (const { tokens, cost } of prices.slice(0, MAX_REPLAYS / REPLAYS_OF_A_CASE)) {
      dollars += (cost ?? 0) * REPLAYS_OF_A_CASE;
      if (estimate + tokens * REPLAYS_OF_A_CASE > left.tokens || dollars > left.cost) break;
      estimate += tokens * REPLAYS_OF_A_CASE;
      count++;
    }
    // Where the share is nearly spent, tomorrow's gives a fuller trial than what is left of today's.
    const whole = (project.dailyTokenLimit * project.trialPercent) / 100;
    if (count === 0 || (count < affected.length && left.tokens < whole / 2)) continue;

    const plan = planRule(directory, project, rule, memory, affected.slice(0, count), DEFAULT_REPEATS);
    return write(core, project.id, async (draft) => {
      // Another node may have come to the same rule.
      if ((await newest())?.id !== last?.id || draft.project.trialPercent === 0) return;
      await advanceTrial(draft, await beginTrial(draft, plan, { starterId: null, estimate }));
    });
  }
}
