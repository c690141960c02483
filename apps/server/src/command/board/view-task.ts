import { graphql, type ResultOf } from "@dugout/client/graphql";
import { oneLine, printable } from "../printable.ts";
import { connect } from "../remote/connect.ts";
import { taskRow } from "./list-tasks.ts";
import { readPages } from "./lists.ts";
import { type BoardFlags, taskAddress, taskNamed } from "./names.ts";
import { ago, inWords, onTerminal, printJson, styled } from "./output.ts";

/** Few enough that a page of the longest comments stays within what the server sends at once. */
const THREAD_PAGE = 50;

const entry = graphql(`fragment Entry on ThreadEntry @_unmask {
  __typename id createdAt author { handle name }
  ... on Comment { body editedAt options attachments { name } lines { path line body } }
  ... on Change { field before after }
  ... on Notice { text }
}`);

const details = graphql(
  `query ($id: ID!) {
    task(id: $id) {
      ...TaskRow description rules summary waitingOnText cost
      creator { handle } reviewer { handle } parent { key } blockedBy { key status } attachments { name }
      runState { runningAgents { handle } } branch { name pullRequest { url } }
      subtaskCount subtasks(first: 200) { nodes { key status title } }
      thread(last: 3) { totalCount nodes { ...Entry } }
    }
  }`,
  [taskRow, entry],
);

const thread = graphql(
  `query ($id: ID!, $first: Int, $after: String) {
    task(id: $id) { thread(first: $first, after: $after) { nodes { ...Entry } pageInfo { hasNextPage endCursor } } }
  }`,
  [entry],
);

type Task = ResultOf<typeof details>["task"];
type Entry = Task["thread"]["nodes"][number];

export async function viewTask(which: string, flags: BoardFlags & { comments?: boolean }): Promise<void> {
  const server = connect();
  const id = await taskNamed(server, flags, which);
  const { task } = await server.dugout.request(details, { id });
  const { rows: entries } = flags.comments
    ? await readPages(
        Infinity,
        async ({ after }) =>
          (await server.dugout.request(thread, { id, first: THREAD_PAGE, after })).task.thread,
      )
    : { rows: task.thread.nodes };
  const url = taskAddress(server, task.key);
  if (flags.json)
    return printJson({
      ...task,
      url,
      subtasks: task.subtasks.nodes,
      thread: flags.comments ? entries : undefined,
    });

  const facts = factsOf(task, url).flatMap(([name, value]) =>
    value ? [[name, oneLine(value)] as const] : [],
  );
  const earlier = task.thread.totalCount - entries.length;
  const parts = onTerminal
    ? [
        styled("bold", oneLine(`${task.key} ${task.title}`)),
        facts.map(([name, value]) => styled("dim", name.padEnd(13)) + value).join("\n"),
        indented(task.description),
        ...sectionsOf(task),
        earlier > 0 && styled("dim", `${earlier} earlier on the thread: add --comments to read them.`),
        ...entries.map(describeEntry),
      ]
    : [
        [
          ...[["key", task.key], ["title", oneLine(task.title)], ...facts].map((fact) => fact.join(":\t")),
          "--",
          printable(task.description),
        ].join("\n"),
        ...sectionsOf(task),
        ...(flags.comments ? entries.map(describeEntry) : []),
      ];
  console.log(parts.filter(Boolean).join("\n\n"));
}

function factsOf(task: Task, url: string): [string, string | null | undefined][] {
  const shown = (value: string): string => (onTerminal ? inWords(value) : value);
  return [
    ["status", shown(task.status)],
    ["waiting", task.waitingOnText],
    ["running", task.runState.runningAgents.map(({ handle }) => handle).join(", ")],
    ["priority", shown(task.priority)],
    ["assignee", task.assignee.handle],
    ["taken-by", task.takenBy?.handle],
    ["reviewer", task.reviewer?.handle],
    ["author", task.creator?.handle],
    ["labels", task.labels.map(({ name }) => name).join(", ")],
    ["due", task.dueOn],
    ["parent", task.parent?.key],
    ["blocked-by", task.blockedBy.map(({ key, status }) => `${key} (${shown(status)})`).join(", ")],
    ["files", task.attachments.map(({ name }) => name).join(", ")],
    ["branch", task.branch?.name],
    ["pull-request", task.branch?.pullRequest?.url],
    ["cost", task.cost ? `$${task.cost.toFixed(2)}` : null],
    ["url", url],
  ];
}

function sectionsOf({ rules, summary, subtasks: { nodes }, subtaskCount }: Task): string[] {
  const subtasks = nodes.map(({ key, status, title }) => `${key} (${inWords(status)}) ${title}`);
  if (subtaskCount > nodes.length) subtasks.push(`and ${subtaskCount - nodes.length} more`);
  return Object.entries({ Rules: rules, Summary: summary, "Sub-tasks": subtasks.join("\n") })
    .filter(([, text]) => text)
    .map(([heading, text]) => `${styled("bold", heading)}\n${indented(text)}`);
}

function describeEntry(entry: Entry): string {
  const when = onTerminal ? ago(entry.createdAt) : entry.createdAt;
  const who = entry.author ? oneLine(`@${entry.author.handle}`) : "Dugout";
  if (entry.__typename === "Notice") return `${styled("dim", `${who}, ${when}`)}\n${indented(entry.text)}`;
  if (entry.__typename === "Change") {
    const values = [entry.before, entry.after].map((value) => oneLine(value || "none"));
    const change = values.join("").length <= 100 ? `: ${values.join(" → ")}` : "";
    return styled("dim", `${who} changed ${inWords(entry.field)}, ${when}${change}`);
  }
  const words = [
    entry.body,
    ...entry.lines.map(({ path, line, body }) => `${path}:${line}: ${body}`),
    ...entry.options.map((option) => `Option: ${option}`),
    ...entry.attachments.map(({ name }) => `File: ${name}`),
  ];
  const about = ` commented, ${when}${entry.editedAt ? ", edited" : ""} (${entry.id})`;
  return `${styled("bold", who)}${styled("dim", about)}\n${indented(words.filter(Boolean).join("\n"))}`;
}

/** No line of it starts where a heading does, so that a comment cannot pass for another author's. */
function indented(text: string): string {
  return printable(text)
    .trimEnd()
    .replace(/^(?=.)/gm, "  ");
}
