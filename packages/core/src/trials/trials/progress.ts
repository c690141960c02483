import {
  budgetLevelOf,
  budgetText,
  type Core,
  costText,
  type Directory,
  idsOf,
  type Trial,
} from "../../kernel/index.ts";
import { type Attempt, attemptsOf, isLive } from "./results.ts";
import { isSearch, stepsOf } from "./trial.ts";

export interface Progress {
  /** The trial itself, or for a search its latest step, whose counts stand for it. */
  shown: Trial;
  attempts: Attempt[];
  /** With those of all its steps. */
  all: Attempt[];
  steps: Trial[];
}

export async function progressOf(core: Core, trials: readonly Trial[]): Promise<Progress[]> {
  const searches = idsOf(trials.filter(isSearch));
  const steps = searches.length > 0 ? await stepsOf(core, searches) : [];
  const ids = [...idsOf(trials), ...idsOf(steps.flat())];
  const attempts = await attemptsOf(core, ids);
  const of = ({ id }: Trial): Attempt[] => attempts[ids.indexOf(id)] ?? [];
  return trials.map((trial) => {
    const own = steps[searches.indexOf(trial.id)] ?? [];
    const shown = own.at(-1) ?? trial;
    return { shown, attempts: of(shown), all: [trial, ...own].flatMap(of), steps: own };
  });
}

export function statusOf({ endedAt, stopped }: Trial): "RUNNING" | "FINISHED" | "STOPPED" {
  return !endedAt ? "RUNNING" : stopped ? "STOPPED" : "FINISHED";
}

/** Why a running trial is not getting on, where that will last. */
export function waitingOn(directory: Directory, trial: Trial, { attempts }: Progress): string | null {
  return attempts.some(isLive) ? spentBudget(directory, trial) : null;
}

/** Says which budget is spent: the project's, or the monthly limit of one of the trial's agents. */
export function spentBudget(directory: Directory, { projectId, models }: Trial): string | null {
  const project = directory.project(projectId);
  if (budgetLevelOf(project) === "SPENT") return budgetText(project);
  const agents = Object.keys(models as object).map((id) => directory.actor(id));
  const spent = agents.find(({ costLevel }) => costLevel === "SPENT");
  return spent ? costText(spent) : null;
}
