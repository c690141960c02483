import { once } from "node:events";
import { graphql, type ResultOf, type VariablesOf } from "@dugout/client/graphql";
import { SetupError } from "../../setup-error.ts";
import { printable } from "../printable.ts";
import { type Connection, connect } from "../remote/connect.ts";
import { printList, readPages } from "./lists.ts";
import { type BoardFlags, fromAddress, givenProject, taskNamed } from "./names.ts";
import { type Column, inWords, printJson, remark, statusColumn, timeColumn } from "./output.ts";

const runRow = graphql(`fragment RunRow on Run @_unmask {
  id status kind createdAt startedAt endedAt note error cost queueReasonText viewerCanReadLog
  agent { handle } project { key } task { key title }
}`);
const runs = graphql(
  `query ($project: String, $status: [RunStatus!], $first: Int, $after: String) {
    runs(project: $project, status: $status, first: $first, after: $after) {
      nodes { ...RunRow } pageInfo { hasNextPage endCursor }
    }
  }`,
  [runRow],
);
const runById = graphql("query ($id: ID!) { run(id: $id) { ...RunRow } }", [runRow]);
const runsOfTask = graphql(
  "query ($id: ID!) { task(id: $id) { key waitingOnText runs(first: 20) { nodes { ...RunRow } } } }",
  [runRow],
);
const runLog = graphql(
  "subscription ($run: ID!, $after: Int) { runLog(run: $run, after: $after) { number text } }",
);
const runEnded = graphql("subscription ($run: ID!) { runEnded(run: $run) { ...RunRow } }", [runRow]);

type Run = ResultOf<typeof runRow>;

const columns: Column<Run>[] = [
  { heading: "ID", value: ({ id }) => id, style: () => "dim" },
  statusColumn,
  { heading: "AGENT", value: ({ agent }) => agent.handle },
  timeColumn("WHEN", ({ createdAt }) => createdAt),
  {
    heading: "TASK",
    value: ({ task, project }) => (task ?? project).key,
    shown: ({ task, project }) => (task ? `${task.key} ${task.title}` : project.key),
  },
];

export async function listRuns(
  flags: BoardFlags & Pick<VariablesOf<typeof runs>, "status"> & { limit: number },
): Promise<void> {
  const server = connect();
  const filter = { project: givenProject(server, flags), status: flags.status };
  const listed = await readPages(
    flags.limit,
    async (page) => (await server.dugout.request(runs, { ...filter, ...page })).runs,
  );
  printList(listed, columns, { json: flags.json, none: "No run matches." });
}

export async function watchRun(
  which: string | undefined,
  flags: BoardFlags & { exitStatus?: boolean },
): Promise<void> {
  const server = connect();
  const run = await findRun(server, flags, which);
  remark(`Watching ${describe(run)}. ${run.queueReasonText ?? ""}`.trim());
  if (run.viewerCanReadLog) await printLog(server, run, flags);
  else remark("Its log may quote HQ's prompts, and is for those who can see HQ. You will see how it ends.");

  for await (const { runEnded: ended } of server.dugout.subscribe(runEnded, {
    variables: () => ({ run: run.id }),
  })) {
    if (flags.json) printJson({ run: ended }, 0);
    else remark(`The run has ended: ${inWords(ended.status)}. ${ended.error ?? ended.note ?? ""}`.trim());
    if (flags.exitStatus && (ended.status === "FAILED" || ended.status === "CANCELLED")) process.exitCode = 1;
  }
}

async function printLog({ dugout }: Connection, { id }: Run, { json }: BoardFlags): Promise<void> {
  let after = 0;
  const lines = dugout.subscribe(runLog, { variables: () => ({ run: id, after }), resumes: true });
  for await (const { runLog: line } of lines) {
    after = line.number;
    if (json) printJson(line, 0);
    else console.log(printable(line.text));
    if (process.stdout.writableNeedDrain) await once(process.stdout, "drain");
  }
}

async function findRun(server: Connection, flags: BoardFlags, which: string | undefined): Promise<Run> {
  const { dugout } = server;
  if (which === undefined) {
    const project = givenProject(server, flags);
    const { nodes } = (await dugout.request(runs, { project, status: ["RUNNING"], first: 10 })).runs;
    if (nodes.length === 1) return nodes[0] as Run;
    throw new SetupError(
      nodes.length === 0
        ? `Nothing is running${project ? ` in ${project}` : ""}. Name a task, or a run from \`dugout run list\`.`
        : ["Several are running. Name one:", ...nodes.map((run) => `  ${run.id}  ${describe(run)}`)].join(
            "\n",
          ),
    );
  }
  const id = fromAddress(server, which, "runs") ?? /^[0-9a-f]{8}-[0-9a-f-]{27}$/i.exec(which)?.[0];
  if (id) return (await dugout.request(runById, { id })).run;
  const { task } = await dugout.request(runsOfTask, { id: await taskNamed(server, flags, which) });
  const { nodes } = task.runs;
  const run =
    nodes.find(({ status }) => status === "RUNNING") ??
    nodes.find(({ status }) => status === "QUEUED") ??
    nodes[0];
  if (run) return run;
  throw new SetupError(`${task.key} has had no run. ${task.waitingOnText ?? ""}`.trim());
}

function describe({ agent, task, project }: Run): string {
  return `@${agent.handle} on ${(task ?? project).key}`;
}
