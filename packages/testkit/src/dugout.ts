import { randomBytes } from "node:crypto";
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { removeTree } from "@dugout/runtime";
import { createLog, type RunningServer, type ServerSettings, startServer } from "@dugout/server";
import { afterAll, beforeAll, inject } from "vitest";
import { type AgentClient, connectExternal, tokenFor } from "./agents.ts";
import { Client } from "./client.ts";
import { runSql, TEMPLATE, withDatabase } from "./cluster.ts";

/** A Monday. */
const START = "2030-01-07T09:00:00Z";

export type Person = Client & { id: string; handle: string; tokenId: string };

export interface Team {
  key: string;
  captain: AgentClient;
  engineer: AgentClient;
  reviewer: AgentClient;
  /** As the admin, for the engineer unless told otherwise. */
  task(input?: object): Promise<any>;
}

/** A real server in this process, on a database of its own, whose time passes only when the test says so. */
export class TestDugout {
  readonly admin = new Client(this, "test-admin-token-0123456789");
  /** What the server logged as errors. A test that causes some on purpose takes them out. */
  readonly errors: any[] = [];
  now = new Date(START);
  settings!: ServerSettings;
  private server!: RunningServer;
  private readonly database = `test_${randomBytes(6).toString("hex")}`;
  private readonly cleanups: (() => unknown)[] = [];
  private count = 0;

  get url(): string {
    return this.server.url;
  }

  /** For what no caller can ask of it directly. */
  get core(): RunningServer["core"] {
    return this.server.core;
  }

  async start(overrides: Partial<ServerSettings> = {}): Promise<this> {
    await runSql(inject("clusterUrl"), `CREATE DATABASE ${this.database} TEMPLATE ${TEMPLATE}`);
    this.settings = {
      dataDir: await mkdtemp(join(tmpdir(), "dugout-data-")),
      databaseUrl: withDatabase(inject("clusterUrl"), this.database),
      host: "127.0.0.1",
      port: 0,
      secretKey: randomBytes(32).toString("hex"),
      adminToken: this.admin.token,
      leaseSeconds: 60,
      heartbeatSeconds: 1800,
      maxRules: 20,
      secondReaderSeconds: 120,
      requestsPerSecond: 10_000,
      soleNode: true,
      // Tests share the processors with each other, and a sandbox of lower priority would starve.
      sandboxLimits: { memoryMb: 4096, processes: 2048, diskMb: 10_240, nice: 0 },
      packageCacheMb: 100,
      role: "all",
      drainSeconds: 1,
      clock: { now: () => this.now },
      log: createLog({ write: (line) => JSON.parse(line).level >= 50 && this.errors.push(JSON.parse(line)) }),
      ...overrides,
    };
    this.server = await startServer(this.settings);
    await this.server.tick();
    return this;
  }

  /** On the same port and data. `whileDown` may move `now` or touch the data directory. */
  async restart(whileDown?: () => unknown): Promise<void> {
    const port = Number(new URL(this.url).port);
    await this.server.stop();
    await whileDown?.();
    this.server = await startServer({ ...this.settings, port });
  }

  /** Moves the clock in one jump, then lets the server do what is due. */
  async advance({ seconds = 0, minutes = 0, hours = 0, days = 0 }): Promise<void> {
    this.now = new Date(this.now.getTime() + (((days * 24 + hours) * 60 + minutes) * 60 + seconds) * 1000);
    await this.server.tick();
  }

  /** A new project whose agents are not connected. Returns its key. */
  async project(input: object = {}): Promise<string> {
    return (
      await this.admin.mutate(
        "createProject",
        { key: `P${++this.count}`, name: "A project", ...input },
        "key",
      )
    ).key;
  }

  /** A new project whose three agents are external and connected. */
  async team(input: object = {}): Promise<Team> {
    const key = await this.project(input);
    return {
      key,
      captain: await this.agent(key, "captain"),
      engineer: await this.agent(key, "engineer"),
      reviewer: await this.agent(key, "reviewer"),
      task: (fields) => this.admin.createTask({ project: key, assignee: "engineer", ...fields }),
    };
  }

  /** Connects an agent as an external one: `agent("HQ", "coach")`. */
  agent(project: string, handle: string, maxConcurrentRuns?: number): Promise<AgentClient> {
    return connectExternal(this.admin, project, handle, maxConcurrentRuns);
  }

  /** A new person, with a role in a project if both are given. */
  async person(project?: string, role?: string, fields: object = {}): Promise<Person> {
    const name = `person-${++this.count}`;
    const input = { handle: name, name, email: `${name}@example.com`, ...fields };
    const { id, handle } = await this.admin.mutate("createPerson", input, "id handle");
    if (project) await this.setRole(project, id, role);
    const token = await tokenFor(this.admin, id);
    return Object.assign(new Client(this, token.secret), { id, handle, tokenId: token.id });
  }

  setRole(project: string, person: string, role?: string | null): Promise<unknown> {
    const query =
      "mutation ($project: String!, $person: ID!, $role: Role) { setRole(project: $project, person: $person, role: $role) { id } }";
    return this.admin.ask(query, { project, person, role });
  }

  onStop(cleanup: () => unknown): void {
    this.cleanups.push(cleanup);
  }

  /** Fails if the server logged an error that no test expected. */
  async stop(): Promise<void> {
    for (const cleanup of this.cleanups.splice(0).reverse()) await cleanup();
    const errors = [...this.errors];
    await this.server.stop();
    await runSql(inject("clusterUrl"), `DROP DATABASE ${this.database} WITH (FORCE)`);
    await removeTree(this.settings.dataDir);
    if (errors.length > 0)
      throw new Error(`The server logged errors:\n${JSON.stringify(errors.slice(0, 3), null, 2)}`);
  }
}

/** One server for the tests of a file or a `describe`. */
export function useDugout(overrides: Partial<ServerSettings> = {}): TestDugout {
  const dugout = new TestDugout();
  beforeAll(async () => void (await dugout.start(overrides)));
  afterAll(() => dugout.stop());
  return dugout;
}
