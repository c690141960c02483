import { describeTask, isOpen, type Section, sectionsFor, taskKey, timeIn } from "../../board/index.ts";
import { type Core, type Directory, inLists, type Run, type Task } from "../../kernel/index.ts";
import { starterText } from "../../memory/index.ts";
import { Corrections } from "../guards/corrections.ts";
import { type ReviewSubject, subjectOfReview } from "../reviews/request-review.ts";
import { reviewScopeOf } from "../reviews/review-scope.ts";
import { BRIEFING_BYTES, clip, fitTogether, sizeOf } from "./briefing-budget.ts";
import { codeChanges } from "./code-changes.ts";
import { reviewHistory } from "./review-history.ts";
import { teamMemory } from "./team-memory.ts";

// The history gets whatever these leave of the budget, which is over a third of it.
const TASK_BYTES = 20_000;
const TEAM_BYTES = 34_000;
const RUNS_BYTES = 4000;
const RUNS_SHOWN = 25;

/** The task, what its agents are told, its runs and its whole history, within the budget. */
export async function reviewBriefing(
  core: Core,
  directory: Directory,
  run: Run,
  task: Task,
): Promise<string> {
  const { section, legend } = sectionsFor(core, run);
  const [scope, subject] = await Promise.all([
    reviewScopeOf(core, directory, task),
    subjectOfReview(core, run),
  ]);
  const { agents, taskIds } = scope;
  const clean = Boolean(subject.owed) && !(await Corrections.read(core, directory, scope, [])).any;
  const [description = "", rules = "", summary = ""] = fitTogether(
    [task.description, task.rules, task.summary],
    TASK_BYTES * 0.8,
    "read_task",
  );
  const [about, team, runs, code] = await Promise.all([
    describeTask(core, directory, { ...task, description, rules, summary }, section),
    teamMemory(core, directory, { run, agents, section, clean }, TEAM_BYTES),
    describeRuns(core, directory, taskIds, section),
    codeChanges(core, directory, { task, taskIds, section, clean }),
  ]);
  const handles = agents.map(({ handle }) => `@${handle}`).join(", ");
  const start = [
    `You are @coach, and this run is a review of ${taskKey(directory, task)}. ${await occasion(core, task, subject)} Today is ${timeIn(directory.project(task.projectId), run.startedAt ?? run.createdAt, "yyyy-MM-dd")}.`,
    `You may teach ${clip(handles, 1000, "read_task")}${task.projectId === directory.hq.id ? "" : ", or the whole roster"}. End with submit_review.`,
    legend,
    team,
    clip(about, TASK_BYTES, "read_task"),
    clip(runs, RUNS_BYTES, "read_thread"),
    ...(code ? [code] : []),
    section("history of the task and its sub-tasks, oldest first"),
    "",
  ].join("\n\n");
  return (
    start +
    (await reviewHistory(
      core,
      directory,
      { run, task, taskIds, section, clean },
      BRIEFING_BYTES - sizeOf(start),
    ))
  );
}

async function occasion(core: Core, task: Task, { owed, completion }: ReviewSubject): Promise<string> {
  if (task.kind === "CORRECTION" && completion <= 1) return starterText(core, "coach/correction.md");
  if (!owed) return "A person has asked for another look.";
  const earlier =
    completion > 1 &&
    `This is its completion number ${completion}: judge what happened since the one before.`;
  const later =
    task.completions > completion
      ? "It has been reopened and finished again since, and that gets a review of its own."
      : isOpen(task) && "It has been reopened since.";
  return ["It became DONE.", earlier, later].filter(Boolean).join(" ");
}

async function describeRuns(
  core: Core,
  directory: Directory,
  taskIds: string[],
  section: Section,
): Promise<string> {
  const runs: Run[] = [];
  for (const list of inLists(taskIds)) {
    const where = { taskId: { in: list }, kind: "WORK", startedAt: { not: null } } as const;
    runs.push(
      ...(await core.db.prisma.run.findMany({ where, orderBy: { id: "desc" }, take: RUNS_SHOWN + 1 })),
    );
  }
  runs.sort((a, b) => (a.id < b.id ? 1 : -1));
  const lines = runs
    .slice(0, RUNS_SHOWN)
    .map(({ id, projectId, agentId, status, reasons, startedAt, error }) => {
      const failure = error ? `: ${JSON.stringify(error.slice(0, 200).toWellFormed())}` : "";
      return `- ${id} by @${directory.actor(agentId).handle}, ${timeIn(directory.project(projectId), startedAt as Date)}, for ${reasons.join(" and ")}, ${status}${failure}`;
    });
  const heading = `${runs.length > RUNS_SHOWN ? "the latest " : ""}runs, whose logs read_run_log reads`;
  return section(heading, lines.reverse().join("\n") || "(none)");
}
