import { z } from "zod";
import { addRun, dropRun, settleRun } from "../../board/index.ts";
import {
  type Core,
  type Draft,
  findProject,
  limitsOf,
  newId,
  operation,
  permit,
  type Retrospective,
  reference,
  refuse,
  secondsAfter,
  write,
  writeAs,
} from "../../kernel/index.ts";
import { type Sql, sql } from "../../kernel/store/sql.ts";
import { type Count, countSignals, withoutRepeats } from "./count-signals.ts";

const JUDGING: Sql = sql`kind = 'RETROSPECTIVE' AND status = 'RUNNING'`;

/** Does now what the schedule does. Null where nobody worked in the project. */
export const runRetrospective = operation(
  z.object({ project: reference }),
  async (caller, input): Promise<Retrospective | null> => {
    const project = findProject(caller.viewer, input.project);
    permit(caller.viewer, "administer", project);
    const count = await countSignals(caller.core, caller.viewer.directory, project);
    return count && writeAs(caller, "administer", project, (draft) => record(draft, count));
  },
);

/**
 * At a heartbeat: takes the projects that are due, the one that has waited longest first, until one has something for
 * the Coach to judge. The others wait for a later heartbeat, so the Coach has one project at a time.
 */
export async function rotateRetrospectives(core: Core): Promise<void> {
  if (await core.db.first(sql`SELECT 1 FROM "Run" WHERE ${JUDGING}`)) return;
  const projects = await core.db.query<{ id: string; last: Date }>(sql`
    SELECT id, last FROM "Project" project, LATERAL (
      SELECT coalesce(
        (SELECT "to" FROM "Retrospective" WHERE "projectId" = project.id ORDER BY id DESC LIMIT 1), project."createdAt") AS last) looked
    ORDER BY last, id`);
  const directory = await core.directories.fresh();
  const due = projects.filter(({ id, last }) => {
    const { retrospectiveEveryDays } = limitsOf(directory.project(id));
    return secondsAfter(last, retrospectiveEveryDays * 86_400) <= core.clock.now();
  });
  for (const { id } of due) {
    try {
      const count = await countSignals(core, directory, directory.project(id));
      if (!count) continue;
      await write(core, id, (draft) => record(draft, count));
      if (count.signals.length > 0) return;
    } catch (err) {
      core.log.error({ err, project: directory.project(id).key }, "a retrospective failed");
    }
  }
}

async function record(draft: Draft, { week, lastTask, ...count }: Count): Promise<Retrospective> {
  const { core, project } = draft;
  const live = await core.db.query<{ id: string }>(sql`
    SELECT id FROM "Run" WHERE "taskId" IS NULL AND "endedAt" IS NULL AND "projectId" = ${project.id}`);
  for (const earlier of await draft.rows(
    "Run",
    live.map(({ id }) => id),
  )) {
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
  if (signals.length === 0) return retrospective;
  const turn = { agentId: draft.directory.coach.id, retrospectiveId: retrospective.id };
  settleRun(draft, null, addRun(draft, { ...turn, kind: "RETROSPECTIVE", reasons: ["RETROSPECTIVE"] }));
  return retrospective;
}
