import { z } from "zod";
import { TaskKind } from "../../generated/prisma/enums.ts";
import {
  type Directory,
  idsOf,
  oneOf,
  type Project,
  padded,
  reference,
  secondsAfter,
  type Where,
} from "../../kernel/index.ts";
import { labelKey } from "../labels/label.ts";
import { dayIn, dayOrSpan, startOfDay } from "../tasks/days.ts";
import { priorityInput, statusInput } from "../tasks/task-fields.ts";
import { actorsNamed, reviewedBy } from "./filter-actors.ts";
import { inProjects } from "./in-projects.ts";

const handle = reference.nullish().meta({ apiDescription: "A handle." });
const from = dayOrSpan.nullish().meta({
  apiDescription:
    "The first day, in the project's time zone: 2027-03-14, or counted from today, as P0D or -P2W.",
});
const to = dayOrSpan.nullish().meta({ apiDescription: "The last day, given in the same way." });

/** GraphQL's arguments, the `list_tasks` tool's and a saved view are derived from this. */
export const taskFilter = z.object({
  status: z.array(statusInput).nullish(),
  priority: z.array(priorityInput).nullish(),
  assignee: handle,
  kind: z.enum(TaskKind).meta({ apiType: "TaskKind" }).nullish(),
  topLevel: z.boolean().nullish(),
  labels: z
    .array(reference)
    .max(50)
    .nullish()
    .meta({ apiDescription: "Names. A task needs any one of them." }),
  takenBy: handle,
  taken: z.boolean().nullish().meta({ apiDescription: "Whether some person has taken it." }),
  creator: handle,
  reviewer: handle,
  hasDueDate: z.boolean().nullish(),
  dueFrom: from,
  dueTo: to,
  createdFrom: from,
  createdTo: to,
  updatedFrom: from,
  updatedTo: to,
  closedFrom: from,
  closedTo: to,
});

export type TaskFilter = z.output<typeof taskFilter>;

/** With several projects, it may also pass the tasks of one that is newer than `directory`. */
export function tasksWhere(
  directory: Directory,
  projects: Project[],
  filter: TaskFilter,
  now: Date,
): Where<"Task"> {
  const { assignee, takenBy, creator, reviewer, labels } = filter;
  const among = (handle: string | null | undefined, kind?: "AGENT" | "PERSON"): OneOf | undefined =>
    handle ? oneId(actorsNamed(directory, projects, handle, kind)) : undefined;
  // Each column is named outright, since the compiler does not check the names in a spread.
  return {
    projectId: inProjects(projects, directory.rows.projects),
    status: oneOf(filter.status),
    priority: oneOf(filter.priority),
    assigneeId: among(assignee, "AGENT"),
    takenById: among(takenBy, "PERSON"),
    creatorId: among(creator),
    kind: filter.kind ?? undefined,
    parentId: isSet(filter.topLevel == null ? null : !filter.topLevel),
    dueOn: isSet(filter.hasDueDate),
    AND: [
      ...(filter.taken == null ? [] : [{ takenById: isSet(filter.taken) }]),
      ...(labels ? labelled(directory, projects, labels) : []),
      ...(reviewer ? [reviewedBy(directory, projects, reviewer)] : []),
      ...dated(projects, filter, now),
    ],
  };
}

type OneOf = string | { in: string[] };

function oneId(rows: { id: string }[]): OneOf {
  return rows.length === 1 && rows[0] ? rows[0].id : { in: padded(idsOf(rows)) };
}

function isSet(wanted: boolean | null | undefined): { not: null } | null | undefined {
  return wanted == null ? undefined : wanted ? { not: null } : null;
}

/** The index of labels leaves out the tasks that have none, so the query must say so too. */
function labelled(directory: Directory, projects: Project[], names: string[]): Where<"Task">[] {
  const [keys, projectIds] = [new Set(names.map(labelKey)), new Set(idsOf(projects))];
  const labels = directory.rows.labels.filter(
    ({ projectId, name }) => projectIds.has(projectId) && keys.has(labelKey(name)),
  );
  return [{ labelIds: { hasSome: idsOf(labels) } }, { labelIds: { isEmpty: false } }];
}

export function namesDays(filter: TaskFilter): boolean {
  return Object.entries(filter).some(([name, value]) => value && /(From|To)$/.test(name));
}

/** A day begins at another moment in each time zone. */
function dated(projects: Project[], filter: TaskFilter, now: Date): Where<"Task">[] {
  if (!namesDays(filter)) return [];
  const zones = [...new Set(projects.map(({ timeZone }) => timeZone))];
  const inZone = (zone: string): Where<"Task"> => {
    type Day = string | null | undefined;
    const between = (first: Day, last: Day): { gte: Date | undefined; lt: Date | undefined } => ({
      gte: first ? startOfDay(first, zone, now).toJSDate() : undefined,
      lt: last ? startOfDay(last, zone, now).plus({ days: 1 }).toJSDate() : undefined,
    });
    const day = (given: Day): string | undefined => (given ? dayIn(given, zone, now) : undefined);
    const [updatedAt, closedAt] = [
      between(filter.updatedFrom, filter.updatedTo),
      between(filter.closedFrom, filter.closedTo),
    ];
    // A task is made before it is changed or closed. Told so, PostgreSQL skips the newer ones. The hour is for clocks that differ.
    const made = [updatedAt, closedAt].flatMap(({ lt }) =>
      lt ? { createdAt: { lt: secondsAfter(lt, 3600) } } : [],
    );
    return {
      AND: made,
      dueOn: { gte: day(filter.dueFrom), lte: day(filter.dueTo) },
      createdAt: between(filter.createdFrom, filter.createdTo),
      updatedAt,
      closedAt,
    };
  };
  if (zones.length <= 1) return zones.map(inZone);
  const each = zones.map((zone) => ({
    ...inZone(zone),
    projectId: inProjects(
      projects.filter(({ timeZone }) => timeZone === zone),
      projects,
    ),
  }));
  return [{ OR: each }];
}
