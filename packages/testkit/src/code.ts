import { once } from "node:events";
import { mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, join } from "node:path";
import { afterEach, expect } from "vitest";
import { type Client, named } from "./client.ts";
import { temporaryFolder } from "./command.ts";
import { git } from "./memory.ts";
import { settled } from "./models.ts";
import { call, type Reply, type ScriptedProvider, type Step } from "./provider.ts";
import { noticesOn } from "./runs.ts";

export const BRANCH =
  "name base head unmergedCommits unpushed deleted problem canMerge pullRequest { state number url }";

export function shell(command: string, seconds?: number): Reply {
  return call("shell", { command, seconds });
}

export function commitScript(file: string, content: string): string {
  return `printf '%s\\n' '${content}' > ${file} && git add -A && git commit -qm 'Write ${file}'`;
}

/** A bare repository on disk with one commit on `main`, and a person's way of pushing to it. */
export async function plainRemote(files: Record<string, string> = { "README.md": "An app\n" }) {
  const folder = temporaryFolder();
  const url = join(folder, "app.git");
  await git(folder, "init", "-q", "--bare", "-b", "main", url);
  const remote = {
    url,
    git: async (...args: string[]) => (await git(url, ...args)).trim(),
    branches: async () =>
      (await remote.git("for-each-ref", "--format=%(refname:short)", "refs/heads")).split("\n"),
    /** Commits on a branch, which starts from `main` if it is new. */
    async push(
      branch: string,
      changes: Record<string, string | Buffer>,
      prepare?: (clone: string) => unknown,
    ) {
      const clone = await mkdtemp(join(folder, "clone-"));
      await git(clone, "clone", "-q", url, ".");
      await git(clone, "checkout", "-q", branch).catch(() => git(clone, "checkout", "-q", "-B", branch));
      for (const [path, content] of Object.entries(changes)) {
        await mkdir(dirname(join(clone, path)), { recursive: true });
        await writeFile(join(clone, path), content);
      }
      await prepare?.(clone);
      await git(clone, "add", "-A");
      await git(clone, "commit", "-qm", "A person's commit");
      await git(clone, "push", "-q", "origin", branch);
    },
  };
  await remote.push("main", files);
  return remote;
}

/** A server on loopback that records what it is asked. */
export async function localServer(onStop: { onStop(cleanup: () => unknown): void }, answer: RequestListener) {
  const requests: { url: string; headers: Record<string, any> }[] = [];
  const server = createServer((request, response) => {
    requests.push({ url: request.url as string, headers: request.headers });
    answer(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  onStop.onStop(stop);
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { host, url: `http://${host}`, requests, stop };
}

let projects = 0;

/** A project whose engineer and reviewer have a workspace and no granted host, so that no test can reach outside. */
export class CodeTeam {
  readonly key = `C${++projects}`;
  readonly ids: Record<string, string> = {};
  id = "";

  constructor(
    readonly admin: Client,
    readonly provider: ScriptedProvider,
  ) {}

  async start(repository?: object): Promise<this> {
    const { id, agents } = await this.admin.mutate(
      "createProject",
      { key: this.key, name: "Code" },
      "id agents { id handle }",
    );
    this.id = id;
    for (const agent of agents) {
      this.ids[agent.handle] = agent.id;
      await this.grant({ hosts: [] }, agent.handle);
    }
    if (repository) await this.connect(repository);
    return this;
  }

  connect(repository: object): Promise<any> {
    const selection = "repository { url forge username hasToken defaultBranch agentsMayMerge }";
    return this.admin.mutate("setRepository", { project: this.key, ...repository }, selection);
  }

  grant(input: object, handle = "engineer"): Promise<any> {
    return this.admin.mutate(
      "updateGrants",
      { agent: this.ids[handle], ...input },
      "grants { workspace hosts secrets }",
    );
  }

  secret(name: string, value: string | null, client = this.admin): Promise<any> {
    const query =
      "mutation ($agent: ID!, $name: String!, $value: String) { setAgentSecret(agent: $agent, name: $name, value: $value) { grants { secrets } } }";
    return client.ask(query, { agent: this.ids.engineer, name, value });
  }

  setUp(command: string | null, client = this.admin): Promise<any> {
    const query =
      "mutation ($project: String!, $command: String) { setSetupCommand(project: $project, command: $command) { setupCommand } }";
    return client.ask(query, { project: this.key, command });
  }

  /** In the backlog, so that it can be scripted before anybody is woken. */
  async task(input: object = {}): Promise<string> {
    return (
      await this.admin.createTask({ project: this.key, assignee: "engineer", status: "BACKLOG", ...input })
    ).key;
  }

  /** Wakes the engineer to take these steps. Its later runs do nothing. Returns what its tools answer. */
  async begin(task: string, ...steps: Step[]): Promise<string[]> {
    const results = this.next(task, "engineer", ...steps);
    if ((await this.admin.task(task)).status === "BACKLOG")
      await this.admin.updateTask(task, { status: "TODO" });
    else await this.admin.comment(task, "@engineer go on");
    return results;
  }

  /** Like `begin`, and waits until the task has no run left. */
  async turn(task: string, ...steps: Step[]): Promise<string[]> {
    const results = await this.begin(task, ...steps);
    const runs = await settled(this, task);
    expect(runs.find((run) => run.agent.handle === "engineer")?.error).toBeNull();
    return results;
  }

  /** Scripts an agent's next run on a task. The list fills with what its tools answer. */
  next(task: string, agent: string, ...steps: Step[]): string[] {
    const results: string[] = [];
    this.provider.script({ agent, task }, ...steps, (request) => {
      results.push(...request.results);
      this.provider.script({ agent, task });
      return "That is all.";
    });
    return results;
  }

  async branch(task, selection = BRANCH): Promise<any> {
    return (await this.admin.task(task, `branch { ${selection} }`)).branch;
  }

  /** One of the pull request mutations, with further arguments as GraphQL text. */
  async pull(verb: "open" | "merge" | "close", task, more = "", client = this.admin): Promise<any> {
    const query = `mutation ($task: ID!) { ${verb}PullRequest(task: $task ${more}) { branch { ${BRANCH} } } }`;
    return (await client.ask(query, { task: named(task) })).branch;
  }

  notices(task): Promise<string> {
    return noticesOn(this.admin, task);
  }

  /** Of all its runs. */
  async log(task): Promise<string> {
    const { runs } = await this.admin.task(task, "runs(first: 20) { nodes { log(first: 200) { text } } }");
    return runs.nodes.flatMap((run) => run.log.map((line) => line.text)).join("\n");
  }

  async folder(dataDir: string, task): Promise<string> {
    return join(dataDir, "workspaces", this.id, (await this.admin.task(task, "id")).id);
  }
}

/** Disconnects each test's repositories after it. Otherwise every later sweep would go on looking at them. */
export function disconnectAfterEach(admin: Client): void {
  afterEach(async () => {
    for (const { key, repository } of await admin.ask("{ projects { key repository { url } } }"))
      if (repository) await admin.ask(`mutation { removeRepository(project: "${key}") { id } }`);
  });
}
