import { z } from "zod";
import { addRun, closeInboxItems, dropRun, LIVE, settleRun } from "../../board/index.ts";
import {
  type Core,
  type Draft,
  type Filter,
  findProject,
  idsOf,
  isDue,
  limitsOf,
  newId,
  operation,
  padded,
  permit,
  type Retrospective,
  type RunKind,
  reference,
  refuse,
  secondsAfter,
  write,
  writeAs,
} from "../../kernel/index.ts";
import { type Count, countSignals, withoutRepeats } from "./count-signals.ts";
import { lastRetrospectives } from "./sql.ts";

const LIVE_RETROSPECTIVE = { taskId: null, kind: "RETROSPECTIVE", ...LIVE } satisfies Filter<"Run">;

/** Does now what the schedule does. Null where nobody worked in the project. */
export const runRetrospective = operation(
  z.object({ project: reference }),
  async (caller, input): Promise<Retrospective | null> => {
    const project = findProject(caller.viewer, input.project);
    permit(caller.viewer, "administer", project);
    const count = await countSignals(caller.core, caller.viewer.directory, project);
    return count && writeAs(caller, "administer", project, (draft) => recordRetrospective(draft, count));
  },
);

/**
 * At a heartbeat: takes the projects that are due, the one that has waited longest first, until one has something for
 * the Coach to judge. The others wait for a later heartbeat, so the Coach has one project at a time.
 */
export async function rotateRetrospectives(core: Core): Promise<void> {
  const live = await core.db.prisma.run.findMany({ where: LIVE_RETROSPECTIVE, select: { status: true } });
  if (live.some(({ status }) => status === "RUNNING")) return;
  const now = core.clock.now();
  // One that was made while the clock was days ahead must not put off the next.
  const projects = await core.db.query(lastRetrospectives({ latest: secondsAfter(now, 86_400) }));
  const directory = await core.directories.fresh();
  const due = projects.filter(({ id, last }) => {
    const pause = limitsOf(directory.project(id)).retrospectiveEveryDays * 86_400;
    return !directory.project(id).archived && isDue(secondsAfter(last, pause), now, pause + 86_400);
  });
  for (const { id } of due) {
    try {
      const count = await countSignals(core, directory, directory.project(id));
      if (!count) continue;
      await write(core, id, (draft) => recordRetrospective(draft, count));
      if (count.signals.length > 0) return;
    } catch (err) {
      core.log.error({ err, project: directory.project(id).key }, "a retrospective failed");
    }
  }
}

async function recordRetrospective(
  draft: Draft,
  { week, lastTask, ...count }: Count,
): Promise<Retrospective> {
  const { core, project } = draft;
  for (const earlier of await draft.find("Run", { projectId: project.id, ...LIVE_RETROSPECTIVE })) {
    if (earlier.status === "RUNNING")
      refuse(
        "CONFLICT",
        "The Coach is judging this project's last retrospective. Try again when it has submitted.",
      );
    dropRun(draft, null, earlier, "A newer retrospective took its place.");
  }

  const { from, to } = week;
  const retrospective = draft.insert("Retrospective", {
    id: newId(),
    projectId: project.id,
    from,
    to,
    lastTask,
    summary: null,
  });
  // The Coach may have settled some while they were being counted.
  const signals = await withoutRepeats(core, week, count.signals);
  for (const signal of signals) {
    draft.insert("Signal", {
      id: newId(),
      retrospectiveId: retrospective.id,
      paths: [],
      settled: false,
      commentId: null,
      ...signal,
    });
  }
  if (signals.length === 0) {
    await closeFailures(draft);
    return retrospective;
  }
  const turn = {
    agentId: draft.directory.coach.id,
    retrospectiveId: retrospective.id,
    vouchedBy: await vouchersOfWeek(draft, from),
  };
  settleRun(draft, null, addRun(draft, { ...turn, kind: "RETROSPECTIVE", reasons: ["RETROSPECTIVE"] }));
  return retrospective;
}

/** Whoever asked for it, and the owner of the Coach's runner if they vouch for every task that it covers. */
async function vouchersOfWeek({ core, directory, project, actor }: Draft, from: Date): Promise<string[]> {
  const asker = actor ? [actor.id] : [];
  const ownerId = directory.runnerOf(directory.coach)?.ownerId;
  if (!ownerId) return asker;
  const othersTask = await core.db.prisma.task.findFirst({
    where: {
      projectId: project.id,
      NOT: { vouchedBy: { has: ownerId } },
      OR: [{ updatedAt: { gte: from } }, { entries: { some: { createdAt: { gte: from } } } }],
    },
    select: { id: true },
  });
  return othersTask ? asker : [ownerId];
}

/** A retrospective or a study that has come to its end settles the inbox items about earlier ones that failed. */
export async function closeFailures(draft: Draft, kind: RunKind = "RETROSPECTIVE"): Promise<void> {
  const { core, directory, project } = draft;
  const people = directory.rows.actors.filter(({ kind }) => kind === "PERSON");
  const items = await core.db.prisma.inboxItem.findMany({
    where: {
      personId: { in: padded(idsOf(people)) },
      open: true,
      projectId: project.id,
      kind: "PROBLEM",
      taskId: null,
    },
    select: { subjectId: true },
  });
  for (const run of await draft.rows(
    "Run",
    items.map(({ subjectId }) => subjectId),
  ))
    if (run.kind === kind) await closeInboxItems(draft, run.id, ["PROBLEM"]);
}
