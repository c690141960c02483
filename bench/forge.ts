import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { promisify } from "node:util";
import { startServer } from "@dugout/server";
import { startPrivateCluster } from "@dugout/server/postgres";
import { temporaryFolder } from "@dugout/testkit/command";
import { standInGitHub } from "@dugout/testkit/github";
import type { Bench } from "./harness/bench.ts";
import { send } from "./harness/http.ts";
import { type Instance, rootValue } from "./harness/instance.ts";

const CHECK_MINUTES = 10;
const REVIEW_EVERY_MINUTES = 5;

/** Requests to a stand-in for GitHub, by a server in this process whose clock moves a minute at a time. */
export default async function (bench: Bench): Promise<void> {
  const { ask, advance } = await serverWithClock(bench);
  const url = join(temporaryFolder(), "app.git");
  const identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"];
  const git = async (...args: string[]): Promise<string> =>
    (await promisify(execFile)("git", ["--git-dir", url, ...identity, ...args])).stdout.trim();
  await git("init", "--quiet", "--bare", "-b", "main");
  await git(
    "update-ref",
    "refs/heads/main",
    await git("commit-tree", "-m", "Start", await git("write-tree")),
  );
  const github = await standInGitHub({ onStop: (cleanup) => bench.afterwards(cleanup) }, { url, git });
  await ask(`mutation { createProject(input: { key: "CODE", name: "Code" }) { id } }`);
  await ask("mutation ($input: SetRepositoryInput!) { setRepository(input: $input) { id } }", {
    input: { project: "CODE", ...github.input },
  });

  const count = bench.size(50);
  const heads: string[] = [];
  for (let number = 1; number <= count; number++) {
    const head = await git("commit-tree", "-p", "main", "-m", `Change ${number}`, "main^{tree}");
    await git("update-ref", `refs/heads/dugout/code-${number}`, head);
    github.statuses.set(head, [{ context: "ci", state: "pending" }]);
    heads.push(head);
    await ask(`mutation {
      createTask(input: { project: "CODE", title: "A task", assignee: "engineer" }) { id }
      openPullRequest(task: "CODE-${number}") { id }
      updateTask(input: { task: "CODE-${number}", status: IN_REVIEW }) { id }
    }`);
  }
  github.review(1, "eve", "COMMENTED", "A word to answer.");
  await advance(1);
  let word: string | undefined;
  await until(async () => {
    const { thread } = await ask<{ thread: { nodes: { id?: string }[] } }>(
      `{ task(id: "CODE-1") { thread(last: 50) { nodes { ... on Comment { id } } } } }`,
    );
    word = thread.nodes.find(({ id }) => id)?.id;
    return word !== undefined;
  });

  // A reply is the last thing that a sweep sends, so its arrival shows that the sweep is over. It is not counted.
  const seen = (from: number, method: string, end: string) => (): boolean =>
    github.requests.slice(from).some((each) => each.method === method && each.path.endsWith(end));
  async function pass(minutes: number): Promise<void> {
    const from = github.requests.length;
    await advance(minutes);
    await until(seen(from, "GET", "/pulls"));
    await ask(
      `mutation { addComment(input: { task: "CODE-1", body: "An answer.", replyTo: "${word}" }) { id } }`,
    );
    await until(seen(from, "POST", "/comments"));
  }
  async function hour(name: string, everyMinute: (minute: number) => void): Promise<void> {
    const from = github.requests.length;
    for (let minute = 1; minute <= 60; minute++) {
      everyMinute(minute);
      await pass(1);
    }
    const requests = github.requests.slice(from).filter(({ method }) => method === "GET");
    const counted = requests.filter(({ status }) => status !== 304);
    bench.figure(`${count} open pull requests, ${name}: requests`, requests.length, "an hour");
    bench.figure(
      `${count} open pull requests, ${name}: of those, not answered 304`,
      counted.length,
      "an hour",
      500,
    );
  }

  await pass(1);
  await hour("all just pushed and being reviewed", (minute) => {
    if (minute === CHECK_MINUTES)
      for (const head of heads) github.statuses.set(head, [{ context: "ci", state: "success" }]);
    if (minute % REVIEW_EVERY_MINUTES === 0) github.review(1 + (minute % count), "ada", "APPROVED", "Good.");
  });
  for (let number = 1; number <= count; number++) {
    const { waitingOn } = await ask<{ waitingOn: string }>(`{ task(id: "CODE-${number}") { waitingOn } }`);
    if (waitingOn !== "REVIEWER")
      throw new Error(`CODE-${number} waits on ${waitingOn}, although its checks have passed`);
  }
  await pass(180);
  await hour("at rest", () => {});
}

async function serverWithClock(
  bench: Bench,
): Promise<Pick<Instance, "ask"> & { advance(minutes: number): Promise<void> }> {
  const dataDir = temporaryFolder();
  const cluster = await startPrivateCluster(join(dataDir, "postgres"));
  bench.afterwards(() => cluster.stop());
  const [secretKey, adminToken] = [randomBytes(32).toString("hex"), randomBytes(16).toString("hex")];
  let now = new Date();
  const server = await startServer({
    dataDir,
    secretKey,
    adminToken,
    databaseUrl: cluster.url,
    host: "127.0.0.1",
    port: 0,
    leaseSeconds: 60,
    heartbeatSeconds: 86_400,
    maxRules: 20,
    secondReaderSeconds: 120,
    requestsPerSecond: 10_000,
    soleNode: true,
    packageCacheMb: 0,
    sandboxLimits: { memoryMb: 4096, processes: 2048, diskMb: 10_240, nice: 0 },
    role: "all",
    drainSeconds: 1,
    clock: { now: () => now },
  });
  bench.afterwards(() => server.stop());
  return {
    ask: async (query, variables) =>
      rootValue(
        await send(
          "POST",
          `${server.url}/graphql`,
          { query, variables },
          { authorization: `Bearer ${adminToken}` },
        ),
      ),
    advance(minutes) {
      now = new Date(now.getTime() + minutes * 60_000);
      return server.tick();
    },
  };
}

async function until(holds: () => boolean | Promise<boolean>): Promise<void> {
  for (const deadline = performance.now() + 120_000; !(await holds()); await pause(5))
    if (performance.now() > deadline) throw new Error("The sweep did not come");
}
