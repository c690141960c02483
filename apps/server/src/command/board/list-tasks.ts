import type { Priority, TaskOrder, TaskStatus } from "@dugout/client";
import { graphql, type ResultOf } from "@dugout/client/graphql";
import { connect } from "../remote/connect.ts";
import { printList, readPages } from "./lists.ts";
import { type BoardFlags, givenProject, handleNamed, taskAddress } from "./names.ts";
import { type Column, inWords, statusColumn, timeColumn } from "./output.ts";

interface Flags extends BoardFlags {
  status?: string[];
  assignee?: string;
  author?: string;
  reviewer?: string;
  takenBy?: string;
  label?: string[];
  priority?: Priority[];
  dueBy?: string;
  order?: TaskOrder;
  limit: number;
}

/** What `--json` has of a task, whichever command prints it. */
export const taskRow = graphql(`fragment TaskRow on Task @_unmask {
  id key title status priority dueOn createdAt updatedAt assignee { handle } takenBy { handle } labels { name }
}`);

const tasks = graphql(
  `query ($filter: TaskFilter, $orderBy: TaskOrder, $first: Int, $after: String) {
    tasks(filter: $filter, orderBy: $orderBy, first: $first, after: $after) {
      nodes { ...TaskRow } pageInfo { hasNextPage endCursor }
    }
  }`,
  [taskRow],
);

const OPEN: TaskStatus[] = ["BACKLOG", "TODO", "IN_PROGRESS", "IN_REVIEW"];
const groups: Record<string, TaskStatus[]> = { OPEN, CLOSED: ["DONE", "CANCELLED"] };

type Row = ResultOf<typeof taskRow>;
const labelsOf = ({ labels }: Row): string => labels.map(({ name }) => name).join(", ");

const columns: Column<Row>[] = [
  { heading: "KEY", value: ({ key }) => key, style: () => "bold" },
  statusColumn,
  {
    heading: "PRIORITY",
    value: ({ priority }) => priority,
    shown: ({ priority }) => inWords(priority),
    style: ({ priority }) => (priority === "URGENT" ? "red" : priority === "HIGH" ? undefined : "dim"),
  },
  { heading: "WITH", value: ({ assignee, takenBy }) => (takenBy ?? assignee).handle },
  timeColumn("UPDATED", ({ updatedAt }) => updatedAt),
  {
    heading: "TITLE",
    value: ({ title }) => title,
    shown: (task) => (task.labels.length > 0 ? `${task.title} (${labelsOf(task)})` : task.title),
  },
  { heading: "LABELS", value: labelsOf, onlyInPipe: true },
];

export async function listTasks(flags: Flags): Promise<void> {
  const server = connect();
  const project = givenProject(server, flags);
  const { status = ["OPEN"] } = flags;
  const filter = {
    projects: project ? [project] : undefined,
    status: status.includes("ALL")
      ? undefined
      : status.flatMap((name) => groups[name] ?? (name as TaskStatus)),
    priority: flags.priority,
    labels: flags.label,
    dueTo: flags.dueBy,
    // An assignee is always an agent, so a person's own tasks are those that they have taken.
    assignee: flags.assignee === "@me" ? undefined : flags.assignee,
    takenBy: await handleNamed(server, flags.assignee === "@me" ? "@me" : flags.takenBy),
    creator: await handleNamed(server, flags.author),
    reviewer: await handleNamed(server, flags.reviewer),
  };
  const { rows, more } = await readPages(
    flags.limit,
    async (page) => (await server.dugout.request(tasks, { filter, orderBy: flags.order, ...page })).tasks,
  );
  const none = `No ${flags.status ? "" : "open "}task matches${project ? ` in ${project}` : ""}.`;
  const addressed = rows.map((task) => ({ ...task, url: taskAddress(server, task.key) }));
  printList<Row>({ rows: addressed, more }, columns, { json: flags.json, none });
}
