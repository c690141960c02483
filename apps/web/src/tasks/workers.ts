import type { Project } from "../shell/project.ts";
import type { Choice } from "../ui/menu.tsx";
import { actorChoices } from "./picker.tsx";
import type { TaskRow } from "./task-row.ts";

/** An agent and a person may have the same handle. */
const PERSON = "person:";

type Team = Pick<Project, "agents" | "members">;
type Person = Project["members"][number]["person"];

/** Those who can change the project's tasks. */
export function ablePeople({ members }: Team): Person[] {
  return members.filter(({ role }) => role !== "VIEWER").map(({ person }) => person);
}

/** Who can do a task: an agent as its assignee, or a person by taking it. The Coach is on no team, though HQ lists it. */
export function workerChoices(team: Team): Choice<string>[] {
  return [
    ...actorChoices(team.agents.filter(({ handle }) => handle !== "coach")),
    ...actorChoices(ablePeople(team)).map((choice) => ({
      ...choice,
      value: PERSON + choice.value,
      note: "Takes it",
    })),
  ];
}

export function workerOf({ assignee, takenBy }: Pick<TaskRow, "assignee" | "takenBy">): string {
  return takenBy ? PERSON + takenBy.handle : assignee.handle;
}

/** The input for one of `workerChoices`. */
export function workerInput(worker: string): { assignee?: string; takenBy: string | null } {
  return worker.startsWith(PERSON)
    ? { takenBy: worker.slice(PERSON.length) }
    : { assignee: worker, takenBy: null };
}

/** What the task shows once it has that input. */
export function workerShown(team: Team, worker: string): Partial<TaskRow> {
  const { assignee, takenBy } = workerInput(worker);
  return {
    assignee: team.agents.find(({ handle }) => handle === assignee),
    takenBy: ablePeople(team).find(({ handle }) => handle === takenBy) ?? null,
  };
}
