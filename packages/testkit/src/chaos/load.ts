import { setTimeout as delay } from "node:timers/promises";
import { Dugout } from "@dugout/client";
import { connectExternal } from "../agents.ts";
import { ApiError, Client } from "../client.ts";
import { call, type ScriptedProvider, type Step } from "../provider.ts";
import { importNamed, MOVED } from "./imports.ts";
import { scriptedRunner } from "./scripted-runner.ts";
import { Trials } from "./trials.ts";

export const PROJECT = "CHAOS";
const WRITE = "mutation ($input: WriteMemoryInput!) { writeMemory(input: $input) { commit { oid } } }";

/** Writers, imports, trials, subscribers, an external agent on each node, a runner, and hosted agents and a Coach, with a record of what each saw. */
export async function startLoad(admins: Client[], provider: ScriptedProvider, random: () => number) {
  const [admin] = admins;
  await admin.mutate("createCredential", provider.credential({ maxConcurrentRuns: 6 }), "id");
  await admin.mutate("createProject", { key: PROJECT, name: "Chaos" }, "id");
  await admin.mutate("createProject", { key: MOVED, name: "Moved in" }, "id");
  const limits = { attempts: 1000, idleHeartbeats: 1000 };
  await admin.mutate("updateProject", { project: PROJECT, dailyRunLimit: 1_000_000, limits }, "id");
  const external = await connectExternal(admin, PROJECT, "reviewer", 3);
  const talk = await admin.createTask({ project: PROJECT, title: "Talk", status: "BACKLOG" }, "key");
  provider.script(
    { agent: "engineer" },
    call("update_task", { summary: "Done." }),
    call("update_task", { status: "DONE" }),
  );
  const submit: Step = ({ task }) => {
    const files = [{ path: `projects/chaos/docs/reviews/${task}.md`, content: `Notes on ${task}.\n` }];
    return call("submit_review", { summary: "Reviewed.", files });
  };
  // After an outage it submits the same again. Past its script, the provider would submit a review with no file.
  provider.script({ agent: "coach" }, ...Array(200).fill(submit));

  const trials = new Trials(provider);
  await trials.prepare(admin);

  const record = {
    trials,
    acknowledged: {
      tasks: [] as string[][],
      comments: [] as string[][],
      files: [] as string[][],
      imports: [] as string[][],
    },
    cursors: admins.map((): number[] => []),
    externalRuns: [] as string[],
    talk: talk.key,
  };
  const captain = await connectExternal(admin, PROJECT, "captain", 3);
  const runRunner = await scriptedRunner(admins, captain, record.externalRuns);
  const writing = new AbortController();
  const listening = new AbortController();
  const { signal } = listening;

  /** Repeats a write on any node until one acknowledges it. */
  async function insist(write: (client: Client) => Promise<unknown>): Promise<void> {
    for (;;) {
      try {
        return void (await write(admins[Math.floor(random() * admins.length)]));
      } catch (error) {
        if (error instanceof ApiError && error.code !== "UNAVAILABLE") throw error;
        await delay(50);
      }
    }
  }

  /** Each round makes `atOnce` writes together, so that they share commits, and are cut off together. */
  async function writer(kind: keyof typeof record.acknowledged, atOnce: number, pauseMs: number, write) {
    for (let count = 0; !writing.signal.aborted; count++) {
      const names = Array.from({ length: atOnce }, (_, index) => `${kind}-${count}-${index}`);
      await Promise.all(names.map((name) => insist((client) => write(client, name, count))));
      record.acknowledged[kind].push(names);
      await delay(pauseMs, null, { signal: writing.signal }).catch(() => {});
    }
  }

  const writers = Promise.all([
    writer("tasks", 1, 250, (client, title, count) =>
      client.createTask(
        {
          project: PROJECT,
          title,
          assignee: ["reviewer", "engineer", "captain"][count % 3],
          idempotencyKey: title,
        },
        "id",
      ),
    ),
    writer("comments", 8, 60, (client, body) => client.comment(talk, body, { idempotencyKey: body })),
    writer("imports", 1, 700, (client, name) => importNamed(client, name)),
    (async () => {
      do await insist((client) => trials.keepOneGoing(client));
      while (await delay(1500, true, { signal: writing.signal }).catch(() => false));
    })(),
    writer("files", 4, 300, async (client, name) => {
      const files = [{ path: `projects/chaos/docs/${name}.md`, content: name }];
      await client.ask(WRITE, { input: { base: await client.ask("{ memoryHead }"), message: name, files } });
    }),
  ]);
  const listeners = Promise.all([
    runRunner(writing.signal, signal),
    ...admins.flatMap(({ server: { url }, token }, index) => [
      new Dugout({ url, token: external.token, onError() {} }).work(
        async (run) => {
          record.externalRuns.push(run.id);
          await run.updateTask({ status: "DONE" });
        },
        { signal },
      ),
      (async () => {
        const events = new Dugout({ url, token, onError() {} }).events({
          project: PROJECT,
          after: "0",
          signal,
        });
        for await (const { cursor } of events) record.cursors[index].push(Number(cursor));
      })(),
    ]),
  ]);
  // A failure is reported when they are stopped.
  for (const each of [writers, listeners]) each.catch(() => {});

  const stopping = (controller: AbortController, work: Promise<unknown>) => () => {
    controller.abort();
    return work;
  };
  return { record, stopWriting: stopping(writing, writers), stopListening: stopping(listening, listeners) };
}

export function adminOf(node): Client {
  return new Client({ url: node.url }, node.adminToken);
}
