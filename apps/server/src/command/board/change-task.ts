import { randomUUID } from "node:crypto";
import { setTimeout as pause } from "node:timers/promises";
import { DugoutError, type Priority, type TaskStatus } from "@dugout/client";
import { graphql } from "@dugout/client/graphql";
import { SetupError } from "../../setup-error.ts";
import { readText } from "../read-text.ts";
import { connect } from "../remote/connect.ts";
import { taskRow } from "./list-tasks.ts";
import { type BoardFlags, handleNamed, neededProject, taskAddress, taskNamed } from "./names.ts";
import { inWords, onTerminal, printJson, remark } from "./output.ts";

interface BodyFlags extends BoardFlags {
  body?: string;
  bodyFile?: string;
}

interface CreateFlags extends BodyFlags {
  title: string;
  assignee?: string;
  reviewer?: string;
  label?: string[];
  priority?: Priority;
  status?: TaskStatus;
  due?: string;
  parent?: string;
  blockedBy?: string[];
}

const TRIES = 3;

const create = graphql(
  "mutation ($input: CreateTaskInput!) { task: createTask(input: $input) { ...TaskRow waitingOnText } }",
  [taskRow],
);
const submit = graphql(
  "mutation ($input: SubmitCorrectionInput!) { task: submitCorrection(input: $input) { ...TaskRow } }",
  [taskRow],
);
const updateOne = graphql(
  "mutation ($input: UpdateTaskInput!) { updateTask(input: $input) { ...TaskRow } }",
  [taskRow],
);
const updateMany = graphql(
  "mutation ($input: UpdateTasksInput!) { updateTasks(input: $input) { ...TaskRow } }",
  [taskRow],
);
const addComment = graphql(`mutation ($input: AddCommentInput!) {
  addComment(input: $input) {
    id body mentions createdAt task { key status thread(last: 4) { nodes { __typename id ... on Notice { text } } } }
  }
}`);

export async function createTask(flags: CreateFlags): Promise<void> {
  const server = connect();
  const parent = flags.parent && (await taskNamed(server, flags, flags.parent));
  const project =
    flags.project ?? /^(\w+)-\d+$/.exec(parent ?? "")?.[1] ?? (await neededProject(server, flags));
  const mine = flags.assignee === "@me";
  const input = {
    project,
    parent,
    title: flags.title,
    description: await bodyOf(flags),
    assignee: mine ? undefined : flags.assignee,
    takenBy: mine ? await handleNamed(server, "@me") : undefined,
    reviewer: await handleNamed(server, flags.reviewer),
    labels: flags.label,
    priority: flags.priority,
    status: flags.status,
    dueOn: flags.due,
    blockedBy: await Promise.all((flags.blockedBy ?? []).map((each) => taskNamed(server, { project }, each))),
  };
  const { task } = await once((idempotencyKey) =>
    server.dugout.request(create, { input: { ...input, idempotencyKey } }),
  );
  const url = taskAddress(server, task.key);
  if (flags.json) return printJson({ ...task, url });
  if (onTerminal)
    remark(
      `Filed ${task.key} for @${(task.takenBy ?? task.assignee).handle}. ${task.waitingOnText ?? ""}`.trim(),
    );
  console.log(url);
}

export async function comment(
  which: string,
  flags: BodyFlags & { replyTo?: string; status?: TaskStatus },
): Promise<void> {
  const server = connect();
  const { replyTo, status } = flags;
  const input = {
    body: await neededBody(flags),
    task: await taskNamed(server, flags, which),
    replyTo,
    status,
  };
  const { addComment: posted } = await once((idempotencyKey) =>
    server.dugout.request(addComment, { input: { ...input, idempotencyKey } }),
  );
  const { thread, ...task } = posted.task;
  // The server says on the thread why a mention woke nobody.
  const at = thread.nodes.findIndex(({ id }) => id === posted.id);
  for (const entry of at < 0 ? [] : thread.nodes.slice(at))
    if (entry.__typename === "Notice") remark(entry.text);
  const url = `${taskAddress(server, task.key)}#${posted.id}`;
  if (flags.json) printJson({ ...posted, task, url });
  else console.log(url);
}

export async function move(
  which: string[],
  status: TaskStatus,
  flags: BoardFlags & { leaveUnmerged?: boolean },
): Promise<void> {
  const server = connect();
  const { leaveUnmerged } = flags;
  if (leaveUnmerged && which.length > 1) throw new SetupError("--leave-unmerged takes one task at a time.");
  const tasks = await Promise.all(which.map((each) => taskNamed(server, flags, each)));
  const moved =
    tasks.length === 1
      ? [
          (await server.dugout.request(updateOne, { input: { task: tasks.join(), status, leaveUnmerged } }))
            .updateTask,
        ]
      : (await server.dugout.request(updateMany, { input: { tasks, status } })).updateTasks;
  if (flags.json) return printJson(moved.map((task) => ({ ...task, url: taskAddress(server, task.key) })));
  for (const task of moved) remark(`${task.key} is now ${inWords(task.status)}.`);
}

export async function correct(flags: BodyFlags & { agent?: string; title?: string }): Promise<void> {
  const server = connect();
  const { agent, title } = flags;
  const input = {
    correction: await neededBody(flags),
    project: await neededProject(server, flags),
    agent,
    title,
  };
  const { task } = await once((idempotencyKey) =>
    server.dugout.request(submit, { input: { ...input, idempotencyKey } }),
  );
  const url = taskAddress(server, task.key);
  if (flags.json) return printJson({ ...task, url });
  if (onTerminal) remark(`The Coach will review it as ${task.key}, and your inbox will say when it has.`);
  console.log(url);
}

/** An answer may be lost after the server has acted. Under one key, asking again does nothing twice. */
async function once<Result>(send: (idempotencyKey: string) => Promise<Result>): Promise<Result> {
  const key = randomUUID();
  for (let tries = 1; ; tries++) {
    try {
      return await send(key);
    } catch (error) {
      if (tries === TRIES || !(error instanceof DugoutError && error.code === "UNAVAILABLE")) throw error;
      await pause(200 * tries);
    }
  }
}

async function bodyOf({ body, bodyFile }: BodyFlags): Promise<string | undefined> {
  return bodyFile === undefined ? body : readText(bodyFile);
}

async function neededBody(flags: BodyFlags): Promise<string> {
  const body = await bodyOf(flags);
  if (body?.trim()) return body;
  throw new SetupError(
    "There is no text. Give it with --body, or with --body-file, where - is standard input.",
  );
}
