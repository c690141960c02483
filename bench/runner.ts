import { readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { Laptop, sh } from "@dugout/testkit/laptop";
import { ScriptedProvider } from "@dugout/testkit/provider";
import type { Bench } from "./harness/bench.ts";
import { repositoryOf } from "./harness/large-repository.ts";

const ROUNDS = 7;

/** From a wake to the start of the real Claude Code on a runner, each time after a run that has pushed a commit. */
export default async function (bench: Bench): Promise<void> {
  const files = bench.size(10_000);
  const url = `file://${repositoryOf(files)}`;
  const provider = await new ScriptedProvider().start();
  bench.afterwards(() => provider.stop());
  const dugout = await bench.dugout();
  const mutate = <T>(name: string, type: string, input: object, selection = "id"): Promise<T> =>
    dugout.ask(`mutation ($input: ${type}Input!) { ${name}(input: $input) { ${selection} } }`, { input });
  const project = { key: "CODE", name: "Code" };
  const { agent } = await mutate<{ agent: { id: string } }>(
    "createProject",
    "CreateProject",
    project,
    'agent(handle: "engineer") { id }',
  );
  await mutate("setRepository", "SetRepository", { project: "CODE", url });

  const laptop = await new Laptop(dugout, provider).install("claude");
  const [program, started] = [join(laptop.bin, "claude"), join(laptop.home, "started")];
  const real = realpathSync(program);
  rmSync(program);
  writeFileSync(program, `#!/bin/sh\ndate +%s%N > ${started}\nexec ${real} "$@"\n`, { mode: 0o755 });
  const runner = await laptop.pair(dugout);
  bench.afterwards(() => laptop.command.stop());
  await mutate("giveAgentToRunner", "GiveAgent", { agent: agent.id, runner, program: "claude" });

  let runs = 0;
  async function timed(
    task: string,
    wake: () => Promise<unknown>,
  ): Promise<{ start: number; request: number }> {
    let asked = 0;
    provider.script(
      { agent: "engineer", task },
      (request) => {
        asked = Date.now();
        return sh("ls src | wc -l; git commit -q --allow-empty -m Work")(request);
      },
      ({ results }) => `${Number(results[0]) === Math.ceil(files / 100) ? "Whole" : "Broken"}.`,
    );
    const woken = Date.now();
    await wake();
    runs++;
    const query = `{ task(id: "${task}") { runs(first: 1) { nodes { status note error } } } }`;
    for (;;) {
      await pause(500);
      const [run] = (await dugout.ask<{ runs: { nodes: { status: string; note: string | null }[] } }>(query))
        .runs.nodes;
      if (run?.note === "Whole.") break;
      if (run?.status !== "QUEUED" && run?.status !== "RUNNING")
        throw new Error(`Run ${runs}: ${JSON.stringify(run)}`);
    }
    return { start: Number(readFileSync(started, "utf8")) / 1e6 - woken, request: asked - woken };
  }
  const newTask = (number: number): ReturnType<typeof timed> =>
    timed(`CODE-${number}`, () =>
      mutate("createTask", "CreateTask", { project: "CODE", title: "A task", assignee: "engineer" }),
    );

  const [first, second] = [await newTask(1), await newTask(2)];
  const warm = [];
  for (let round = 0; round < ROUNDS; round++)
    warm.push(
      await timed("CODE-1", () => mutate("addComment", "AddComment", { task: "CODE-1", body: "Go on." })),
    );
  const size = `${files.toLocaleString("en")} files`;
  bench.figure(`wake to the program's start, ${size}, the first task (fills both copies)`, first.start, "ms");
  bench.figure(`wake to the program's start, ${size}, a later task`, second.start, "ms");
  bench.figure(
    `wake to the program's start, ${size}, a warm worktree`,
    warm.map(({ start }) => start),
    "ms",
    300,
  );
  bench.figure(
    "wake to Claude Code's first request, a warm worktree",
    warm.map(({ request }) => request),
    "ms",
  );
}
