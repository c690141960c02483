import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { temporaryFolder } from "@dugout/testkit/command";
import { call, ScriptedProvider } from "@dugout/testkit/provider";
import type { Bench } from "./harness/bench.ts";
import type { Instance } from "./harness/instance.ts";
import { repositoryOf } from "./harness/large-repository.ts";

const ROUNDS = 7;

/** From a wake to the answer of the agent's first command, with a provider that answers at once. */
export default async function (bench: Bench): Promise<void> {
  const files = bench.size(10_000);
  const url = `file://${repositoryOf(files)}`;
  const provider = await new ScriptedProvider().start();
  bench.afterwards(() => provider.stop());
  const dugout = await bench.dugout();
  const mutate = <T>(name: string, input: object, selection = "id"): Promise<T> => {
    const type = `${name.charAt(0).toUpperCase()}${name.slice(1)}Input!`;
    return dugout.ask(`mutation ($input: ${type}) { ${name}(input: $input) { ${selection} } }`, { input });
  };
  await mutate("createCredential", provider.credential());
  await mutate("createProject", { key: "CODE", name: "Code" });
  await mutate("setRepository", { project: "CODE", url });

  async function untilFirstCommand(task: string, wake: () => Promise<unknown>): Promise<number> {
    const answered = new Promise<[number, string | undefined]>((resolve) => {
      provider.script(
        { agent: "engineer", task },
        call("shell", { command: "ls src | wc -l" }),
        ({ results }) => {
          resolve([performance.now(), results[0]]);
          return "Done.";
        },
      );
    });
    const start = performance.now();
    await wake();
    const [end, folders] = await answered;
    if (Number(folders) !== Math.ceil(files / 100)) throw new Error(`The checkout is not whole: ${folders}`);
    await untilIdle(dugout, task);
    return end - start;
  }
  const newTask = (number: number): Promise<number> =>
    untilFirstCommand(`CODE-${number}`, () =>
      mutate("createTask", { project: "CODE", title: "A task", assignee: "engineer" }),
    );

  const first = await newTask(1);
  const [later, again, clones]: [number[], number[], number[]] = [[], [], []];
  for (let round = 0; round < ROUNDS; round++) {
    later.push(await newTask(round + 2));
    again.push(
      await untilFirstCommand("CODE-1", () => mutate("addComment", { task: "CODE-1", body: "Go on." })),
    );
    clones.push(timeClone(url));
  }
  const size = `${files.toLocaleString("en")} files`;
  bench.figure(`wake to first command, ${size}, the project's first task (fills the mirror)`, first, "ms");
  bench.figure(`wake to first command, ${size}, a later task (from the mirror)`, later, "ms");
  bench.figure(`wake to first command, ${size}, a task that has its workspace`, again, "ms");
  bench.figure("git clone of the same repository, from the same disk", clones, "ms");
}

function timeClone(url: string): number {
  const folder = temporaryFolder();
  const start = performance.now();
  execFileSync("git", ["clone", "-q", url, folder]);
  const taken = performance.now() - start;
  rmSync(folder, { recursive: true });
  return taken;
}

async function untilIdle(dugout: Instance, task: string): Promise<void> {
  const query = `{ task(id: "${task}") { runState { badge } } }`;
  while ((await dugout.ask<{ runState: { badge: string } }>(query)).runState.badge !== "IDLE")
    await new Promise((resolve) => setTimeout(resolve, 20));
}
