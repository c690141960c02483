import { taskKey } from "../../board/index.ts";
import { type Core, type Draft, type Project, refuse, type Trial } from "../../kernel/index.ts";
import {
  agentFolder,
  type Commit,
  commitsByOid,
  Lineage,
  memoryAt,
  placeOf,
  subjectOf,
} from "../../memory/index.ts";
import type { Case } from "../cases/read-cases.ts";
import { plainSetup } from "../replays/setup.ts";
import { mayCount, type Plan } from "../trials/plan.ts";
import { attemptsOf, tally } from "../trials/results.ts";
import { type Arm, arms, setupOf } from "../trials/trial.ts";
import { casesLeft, type Finding, type Step, unclear } from "./search.ts";

const TRIALS_REMEMBERED = 20;
const PASSING = 0.8;

/** Which commit broke this case? Without `good`, it looks back to where the case last passed, or else to where it was written. */
export async function planBisect(
  core: Core,
  project: Project,
  broken: Case,
  range: { good: string | null; bad: string },
  repeats: number,
): Promise<Plan> {
  if (!broken.run || !mayCount(broken)) refuse("CONFLICT", `This case does not count. ${broken.problem}`);
  const directory = await core.directories.known();
  const agent = directory.actor(broken.run.agentId);
  const bad = await memoryAt(core, range.bad);
  const good = await memoryAt(core, range.good ?? (await lastGoodCommit(core, broken, bad.number)));
  const home = directory.project(agent.projectId as string);
  if (home.id !== project.id)
    refuse(
      "BAD_INPUT",
      `@${agent.handle}'s prompt is HQ's, so no commit of ${project.key} can have broken this case.`,
    );

  const folder = agentFolder(project, agent);
  const folders = (await Lineage.of(core, folder)).staysOf(folder).map(({ path }) => `${path}/`);
  const revisions = await core.db.prisma.revision.findMany({
    where: { projectId: project.id, number: { gt: good.number, lte: bad.number } },
    select: { number: true, path: true },
  });
  // A replay reads the documents as they were at its run, whatever the commit.
  const told = revisions.filter(({ path }) => {
    const { kind, handle } = placeOf(path);
    return handle ? folders.some((each) => path.startsWith(each)) : kind !== "DOCUMENT" && kind !== "CASE";
  });
  const commits = await core.db.prisma.commit.findMany({
    where: { number: { in: [...new Set(told.map(({ number }) => number))] } },
    select: { oid: true },
    orderBy: { number: "asc" },
  });
  if (commits.length === 0) {
    refuse(
      "BAD_INPUT",
      `No commit after ${good.oid.slice(0, 7)} changed what @${agent.handle} is told. Give an earlier commit at which the case passed, or look at the agent's model.`,
    );
  }
  const task = await core.db.prisma.task.findUniqueOrThrow({ where: { id: broken.run.taskId as string } });
  return {
    kind: "BISECT",
    title: `Which commit broke the case from ${taskKey(directory, task)}?`,
    baseline: plainSetup(good.oid),
    candidate: plainSetup(bad.oid),
    cases: [broken],
    suspects: [good.oid, ...commits.map(({ oid }) => oid)],
    agentId: agent.id,
    repeats,
  };
}

async function lastGoodCommit(core: Core, broken: Case, before: number): Promise<string> {
  const { prisma } = core.db;
  const trials = await prisma.trial.findMany({
    where: { projectId: broken.projectId, caseIds: { has: broken.id } },
    orderBy: { id: "desc" },
    take: TRIALS_REMEMBERED,
  });
  const attempts = await attemptsOf(
    core,
    trials.map(({ id }) => id),
  );
  const passing = trials.flatMap((trial, index) =>
    arms.flatMap((arm) => {
      const { commit, files, model, credentialId } = setupOf(trial, arm);
      const own = tally(attempts[index]?.filter(({ caseId }) => caseId === broken.id) ?? [], arm);
      return files.length === 0 && !model && !credentialId && own.passed / own.attempts >= PASSING
        ? [commit]
        : [];
    }),
  );
  const written = await prisma.revision.findFirst({
    where: { path: broken.id, before: null },
    select: { number: true },
    orderBy: { number: "desc" },
  });
  const newest = await prisma.commit.findFirstOrThrow({
    where: { OR: [{ oid: { in: passing }, number: { lt: before } }, { number: written?.number ?? 1 }] },
    select: { oid: true },
    orderBy: { number: "desc" },
  });
  return newest.oid;
}

/**
 * The first step shows that the case broke at all. Each further one tries two commits in between, and so leaves a third.
 * Those only steer: the last step tests the commit that is left against the one before it, on fresh replays.
 */
export async function nextInBisect(draft: Draft, search: Trial, steps: Step[]): Promise<Plan | Finding> {
  const { suspects, repeats } = search;
  const short = (index: number): string => (suspects[index] as string).slice(0, 7);
  const place = ({ trial }: Step, arm: Arm): number => suspects.indexOf(setupOf(trial, arm).commit);
  const rate = ({ attempts }: Step, arm: Arm): number => {
    const own = tally(attempts, arm);
    return own.passed / own.attempts;
  };
  const cases = await casesLeft(draft, search);
  const step = (from: number, to: number): Plan | Finding =>
    cases.length === 0
      ? unclear("The case was deleted, or no longer counts.")
      : {
          kind: "CHANGE",
          title: `From ${short(from)} to ${short(to)}`,
          baseline: plainSetup(suspects[from] as string),
          candidate: plainSetup(suspects[to] as string),
          cases,
          repeats,
        };

  let [good, bad] = [0, suspects.length - 1];
  const [ends, ...later] = steps;
  if (!ends) return step(good, bad);
  if (ends.trial.verdict !== "WORSE")
    return unclear(`The case does not do clearly worse than it did at ${short(0)}. ${ends.trial.summary}`);
  const midway = (rate(ends, "BASELINE") + rate(ends, "CANDIDATE")) / 2;
  let proof = bad === 1 ? ends : undefined;
  for (const each of later) {
    if (bad - good === 1) {
      proof = each;
      break;
    }
    for (const arm of arms) {
      const at = place(each, arm);
      if (at <= good || at >= bad) continue;
      if (Number.isNaN(rate(each, arm)))
        return unclear(`The search ended between ${short(good)} and ${short(bad)}. ${each.trial.summary}`);
      if (rate(each, arm) >= midway) good = at;
      else bad = at;
    }
  }
  if (!proof) {
    const third = (bad - good) / 3;
    return bad - good <= 2
      ? step(good, good + 1)
      : step(good + Math.round(third), good + Math.round(2 * third));
  }

  const commitOid = suspects[bad] as string;
  const commit = (await commitsByOid(draft.core, [commitOid])).get(commitOid) as Commit;
  const named = `${short(bad)}, “${subjectOf(commit)}”`;
  return proof.trial.verdict === "WORSE"
    ? { verdict: "WORSE", commitOid, summary: `Commit ${named}, broke it. ${proof.trial.summary}` }
    : unclear(
        `The search led to ${named}, but that commit alone makes no clear difference. ${proof.trial.summary} Try more repeats.`,
      );
}
