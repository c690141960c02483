import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { temporaryFolder } from "@dugout/testkit/command";
import { call, type Reply, ScriptedProvider } from "@dugout/testkit/provider";
import type { Bench } from "./harness/bench.ts";
import { times } from "./harness/measure.ts";

const ROUNDS = 5;
const SKILLS = 20;
const PACKAGE_BYTES = 200_000;
/** What the stand-in for a registry waits before it answers, as a distant one would. */
const REGISTRY_MILLISECONDS = 20;

/** What a run's start costs with all that an agent is shown, and the board beside a run that takes what it can. */
export default async function (bench: Bench): Promise<void> {
  const provider = await new ScriptedProvider().start();
  bench.afterwards(() => provider.stop());
  const dugout = await bench.dugout({ DUGOUT_RUN_NICE: "10", DUGOUT_RUN_MEMORY_MB: "500" });
  const mutate = <T>(name: string, input: object, selection = "id"): Promise<T> => {
    const type = `${name.charAt(0).toUpperCase()}${name.slice(1)}Input!`;
    return dugout.ask(`mutation ($input: ${type}) { ${name}(input: $input) { ${selection} } }`, { input });
  };
  await mutate("createCredential", provider.credential());
  const projectOn = async (key: string, files: Record<string, string>): Promise<string> => {
    const selection = 'agent(handle: "engineer") { id }';
    const { agent } = await mutate<{ agent: { id: string } }>("createProject", { key, name: key }, selection);
    await mutate("setRepository", { project: key, url: repositoryOf(files) });
    return agent.id;
  };
  const until = async (task: string, done: (statuses: string[]) => boolean): Promise<void> => {
    const query = `{ task(id: "${task}") { runs(first: 5) { nodes { status } } } }`;
    type Runs = { runs: { nodes: { status: string }[] } };
    while (!done((await dugout.ask<Runs>(query)).runs.nodes.map(({ status }) => status)))
      await new Promise((resolve) => setTimeout(resolve, 20));
  };
  const file = async (project: string, fields: object): Promise<string> =>
    (
      await mutate<{ key: string }>(
        "createTask",
        { project, title: "A task", status: "BACKLOG", ...fields },
        "key",
      )
    ).key;

  /** From the wake of a new task to the answer of one step, which must be `expected`. */
  async function timeStep(
    project: string,
    step: Reply,
    expected: string,
    fields: object = {},
  ): Promise<number> {
    const task = await file(project, { assignee: "engineer", ...fields });
    const answered = new Promise<[number, string]>((resolve) => {
      provider.script({ task }, step, ({ results }) => {
        resolve([performance.now(), results[0] ?? ""]);
        return "Done.";
      });
    });
    const start = performance.now();
    await mutate("updateTask", { task, status: "TODO" });
    const [end, result] = await answered;
    if (!result.includes(expected)) throw new Error(`The step answered: ${result}`);
    await until(task, (statuses) => !statuses.includes("RUNNING"));
    return end - start;
  }
  const rounds = async (name: string, measure: () => Promise<number>): Promise<void> => {
    const samples: number[] = [];
    for (let round = 0; round <= (bench.quick ? 1 : ROUNDS); round++) samples.push(await measure());
    bench.figure(name, samples.slice(1), "ms");
  };

  const bare = await projectOn("BARE", { "README.md": "An app\n" });
  await rounds("wake to first command, with nothing to show", () =>
    timeStep("BARE", shell("ls"), "README.md"),
  );

  await projectOn("FULL", {
    "CLAUDE.md": "See @docs/style.md\n",
    "docs/style.md": "Indent with tabs.\n".repeat(500),
  });
  const files = Array.from({ length: SKILLS }, (_, skill) =>
    ["SKILL.md", ...Array.from({ length: 9 }, (_, script) => `scripts/${script}.sh`)].map((name) => ({
      path: `projects/full/skills/skill-${skill}/${name}`,
      content: `Skill ${skill}.\n\n${randomBytes(2000).toString("hex")}\n`,
    })),
  ).flat();
  await mutate(
    "writeMemory",
    { base: await dugout.ask("{ memoryHead }"), message: "Add skills", files },
    "commit { oid }",
  );
  await rounds(
    `the same with instructions, ${files.length} files of skills and a 5 MB attachment`,
    async () => {
      const sent = await fetch(`${dugout.url}/files?project=FULL&name=data.bin`, {
        method: "POST",
        headers: { authorization: `Bearer ${dugout.adminToken}` },
        body: randomBytes(5_000_000),
      });
      const attachments = [((await sent.json()) as { id: string }).id];
      return timeStep("FULL", shell("find /skills /attachments -type f | wc -l"), `${files.length + 1}`, {
        attachments,
      });
    },
  );
  await rounds("wake to the Captain's first search of the code", () =>
    timeStep("FULL", call("read_code", { search: "See" }), "CLAUDE.md:1", { assignee: "captain" }),
  );

  const packages = bench.size(200);
  const body = randomBytes(PACKAGE_BYTES);
  const registry = createServer((_, response) => {
    setTimeout(() => response.setHeader("cache-control", "max-age=86400").end(body), REGISTRY_MILLISECONDS);
  });
  await once(registry.listen(0, "127.0.0.1"), "listening");
  bench.afterwards(() => registry.close().closeAllConnections());
  const host = `127.0.0.1:${(registry.address() as AddressInfo).port}`;
  const download = shell(`curl -sS 'http://${host}/[1-${packages}].tgz' | wc -c`);
  for (const [how, downloadOnlyHosts] of [
    ["through a tunnel", []],
    ["download-only, the first task", [host]],
    ["download-only, from the cache", [host]],
  ] as const) {
    await mutate("updateGrants", { agent: bare, hosts: [host], downloadOnlyHosts });
    const taken = await timeStep("BARE", download, `${packages * PACKAGE_BYTES}`);
    bench.figure(`wake until ${packages} packages are downloaded, ${how}`, taken, "ms");
  }

  const quiet = await file("BARE", {});
  const comment = (): Promise<number[]> =>
    times(bench.size(300), () => mutate("addComment", { task: quiet, body: "Hello" }));
  const alone = await comment();
  const greedy = await file("BARE", { assignee: "engineer" });
  let goOn = (): void => {};
  const busy = new Promise<void>((resolve) => {
    provider.script({ task: greedy }, shell("for n in $(seq 8); do yes > /dev/null & done"), async () => {
      await new Promise<void>((measured) => {
        goOn = measured;
        resolve();
      });
      return shell("node -e 'const held = Buffer.alloc(600e6, 1); setInterval(() => held, 1e6)'");
    });
  });
  await mutate("updateTask", { task: greedy, status: "TODO" });
  await busy;
  bench.growth("a comment, alone and beside a run with 8 busy processes", alone, await comment());
  const start = performance.now();
  goOn();
  await until(greedy, (statuses) => statuses.includes("FAILED"));
  bench.figure(
    "that run asks for 600 MB of its 500, until it has been stopped",
    performance.now() - start,
    "ms",
  );
}

function shell(command: string): Reply {
  return call("shell", { command });
}

function repositoryOf(files: Record<string, string>): string {
  const folder = temporaryFolder();
  const input = [
    "commit refs/heads/main\ncommitter Bench <bench@example.com> 1900000000 +0000\ndata 0\n",
    ...Object.entries(files).map(([path, text]) => `M 644 inline ${path}\ndata ${text.length}\n${text}\n`),
  ].join("");
  execFileSync("git", ["init", "-q", "--bare", "-b", "main", folder]);
  execFileSync("git", ["-C", folder, "fast-import", "--quiet"], { input });
  return folder;
}
