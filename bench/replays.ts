import { existsSync, lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { call, ScriptedProvider, type Step } from "@dugout/testkit/provider";
import type { Bench } from "./harness/bench.ts";
import { repositoryOf } from "./harness/large-repository.ts";

const MOST_MILLISECONDS = 300;

/** Prints how many milliseconds the agent's own command took, which are none of Dugout's. */
const timed = (command: string): Step =>
  call("shell", {
    command: `start=$(date +%s%N); ${command}; echo took $((($(date +%s%N) - start) / 1000000))`,
  });

/** Replays one at a time, with a provider that answers at once. Each is timed from its start to the next one's. */
export default async function (bench: Bench): Promise<void> {
  const files = bench.size(10_000);
  const provider = await new ScriptedProvider().start();
  bench.afterwards(() => provider.stop());
  const dugout = await bench.dugout();
  const mutate = async (name: string, input: object): Promise<string> => {
    const type = `${name.charAt(0).toUpperCase()}${name.slice(1)}Input!`;
    const query = `mutation ($input: ${type}) { ${name}(input: $input) { id } }`;
    return (await dugout.ask<{ id: string }>(query, { input })).id;
  };
  const untilNone = async (table: string): Promise<void> => {
    while (
      (await dugout.sql(`SELECT FROM "${table}" WHERE "endedAt" IS NULL AND status::text <> 'WAITING'`))
        .length > 0
    )
      await pause(500);
  };
  await mutate("createCredential", provider.credential({ maxConcurrentRuns: 1 }));
  await mutate("createProject", { key: "CODE", name: "Code" });
  await mutate("setRepository", { project: "CODE", url: `file://${repositoryOf(files)}` });

  const edit = timed("echo edit >> src/0/0.ts && git commit -qm Edit src/0/0.ts");
  const script = (step: Step): void => provider.script({ agent: "engineer" }, step, "Done.");
  script(edit);
  await mutate("createTask", { project: "CODE", title: "A task", assignee: "engineer" });
  await untilNone("Run");
  const [run] = await dugout.sql<{ id: string }>('SELECT id FROM "Run" WHERE "startedAt" IS NOT NULL');
  const judged = await mutate("createCase", { run: run?.id, criterion: "The edit is right." });
  const commanded = await mutate("createCase", { run: run?.id, command: "grep -q right src/0/0.ts" });
  await untilNone("Replay");
  const workspaces = join(dugout.dataDir, "workspaces");
  // The sweep writes a mirror's mark in its own time.
  const kilobytes = (): number =>
    readdirSync(workspaces, { recursive: true, encoding: "utf8" })
      .filter((path) => !path.endsWith("next-pruning"))
      .reduce((sum, path) => sum + lstatSync(join(workspaces, path)).size / 1000, 0);
  const before = kilobytes();

  async function trial(caseId: string, step: Step, count: number): Promise<number[]> {
    script(step);
    const from = provider.requests.length;
    const candidate = { files: [{ path: "projects/code/agents/engineer/rules/a.md", content: "Be brief." }] };
    const id = await mutate("startTrial", {
      project: "CODE",
      cases: [caseId],
      candidate,
      repeats: Math.ceil(count / 2),
    });
    await untilNone("Replay");
    const replays = await dugout.sql<{ startedAt: Date; endedAt: Date; outcome: string; reason: string }>(
      'SELECT "startedAt", "endedAt", outcome, reason FROM "Replay" WHERE "trialId" = $1 ORDER BY "startedAt"',
      [id],
    );
    const odd = replays.find(({ outcome }) => outcome !== "FAILED");
    if (odd || replays.length < count) throw new Error(`The trial went wrong: ${odd?.reason}`);
    const own = provider.requests
      .slice(from)
      .flatMap(({ results }) => /took (\d+)/.exec(results[0] ?? "")?.[1] ?? []);
    return replays.map(
      ({ startedAt, endedAt }, at) =>
        (replays[at + 1]?.startedAt ?? endedAt).getTime() - startedAt.getTime() - Number(own[at]),
    );
  }

  const size = `${files.toLocaleString("en")} files`;
  const [first = 0, ...reading] = await trial(judged, timed("ls src"), bench.size(30));
  bench.figure(`replay, ${size}, the first of a trial (packs and checks out the code)`, first, "ms");
  bench.figure(`replay, ${size}, a command and the judge`, reading, "ms", MOST_MILLISECONDS);
  const committing = await trial(judged, edit, bench.size(40));
  bench.figure(`replay, ${size}, a commit and the judge`, committing.slice(1), "ms", MOST_MILLISECONDS);
  const checking = await trial(commanded, edit, bench.size(30));
  bench.figure(`replay, ${size}, a commit and a case's command`, checking.slice(1), "ms", MOST_MILLISECONDS);

  const left = join(dugout.dataDir, "replays");
  for (let looks = 0; existsSync(left) && looks < 100; looks++) await pause(100);
  if (existsSync(left)) throw new Error("The replays' folder is still there");
  const count = reading.length + 1 + committing.length + checking.length;
  bench.figure(`disk left outside the database by ${count} replays`, kilobytes() - before, "kB", 0);
}
