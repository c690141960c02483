import { execFileSync } from "node:child_process";
import type { RunClient } from "../agents.ts";
import { ApiError, type Client } from "../client.ts";
import { plainRemote } from "../code.ts";
import type { Person, Team, TestDugout } from "../dugout.ts";
import { updateAgent, updateProject } from "../runs.ts";

export const HANDLES = ["captain", "engineer", "reviewer"];

const INBOX = "inbox(first: 200) { nodes { kind text task { key } agent { handle } } }";
const BOARD = `query ($key: String!) { ${INBOX} project(key: $key) {
  runs(first: 60, status: [QUEUED, RUNNING, FAILED]) {
    nodes { id kind status reasons queueReason endedAt error agent { handle } task { key } } }
  tasks(first: 40) { nodes {
    key version kind status waitingOn hold awaitingAdmin nextRoundAt wakeAt
    assignee { handle } takenBy { handle } reviewer { handle } parent { key } blockedBy { key } handBack { reason } } } } }`;

/** What people see of the project at one moment. */
export interface View {
  tasks: any[];
  /** The queued and running runs of the team. */
  runs: any[];
  failed: any[];

  items: any[];
}

export type AgentRun = RunClient & { told: string };

export function isOpen(task): boolean {
  return task.status !== "DONE" && task.status !== "CANCELLED";
}

/** A project with an admin, a member, three external agents and a repository, and what the model remembers of it. */
export class World {
  team!: Team;
  member!: Person;
  view!: View;
  /** The runs whose agents still think that they are working. */
  readonly working: AgentRun[] = [];
  role: string | null = "MEMBER";
  readonly paused = new Set<string>();
  /** By task, the marks of what people wrote there. */
  readonly words = new Map<string, string[]>();
  /** By task, the reason of a person's hand-back that nobody has answered or withdrawn. */
  readonly handBacks = new Map<string, string>();
  /** What was done, to read when a promise is broken. */
  readonly story: string[] = [];
  private remote!: Awaited<ReturnType<typeof plainRemote>>;
  private marks = 0;

  constructor(readonly dugout: TestDugout) {}

  get people(): Client[] {
    return [this.dugout.admin, this.member];
  }

  async start(): Promise<this> {
    const { dugout } = this;
    this.team = await dugout.team();
    const project = this.team.key;
    this.member = await dugout.person(project, "MEMBER");
    await updateProject(dugout.admin, project, {
      limits: { handOffs: 4, attempts: 2, idleHeartbeats: 2, taskTokens: 5000 },
    });
    for (const handle of HANDLES)
      await updateAgent(dugout.admin, this.team[handle], { maxConcurrentRuns: 3 });
    this.remote = await plainRemote();
    await dugout.admin.mutate("setRepository", { project, url: this.remote.url }, "id");
    await this.look();
    return this;
  }

  /** The admin's inbox is read always, and the member's where that is asked for. */
  async look({ asBoth = false } = {}): Promise<View> {
    const [board, own] = await Promise.all([
      this.dugout.admin.raw(BOARD, { key: this.team.key }),
      asBoth ? this.member.ask(`{ ${INBOX} }`) : { nodes: [] },
    ]);
    if (board.errors) throw new Error(board.errors[0].message);
    const { project, inbox } = board.data;
    const runs = project.runs.nodes.filter((run) => run.kind === "WORK");
    this.view = {
      tasks: project.tasks.nodes,
      runs: runs.filter((run) => run.status !== "FAILED"),
      failed: runs.filter((run) => run.status === "FAILED"),
      items: [...inbox.nodes, ...own.nodes],
    };
    return this.view;
  }

  /** Words that occur nowhere else. */
  mark(): string {
    return `word${++this.marks}x`;
  }

  /** The call's result, or undefined where it was refused. A run remembers what its refusals said. */
  async attempt(by: Client, what: string, call: Promise<unknown>): Promise<any> {
    const run = (by as AgentRun).run;
    const who = run ? `@${run.agent.handle} on ${run.task.key}` : ((by as Person).handle ?? "admin");
    try {
      const result = await call;
      this.story.push(`${who}: ${what}`);
      return result ?? true;
    } catch (error) {
      if (
        !(error instanceof ApiError) ||
        error.code === "UNAVAILABLE" ||
        /^Variable|^Cannot query|^Unknown/.test(error.message.replace(/^\w+: /, ""))
      )
        throw error;
      this.story.push(`${who}: ${what}, refused as ${error.code}`);
      if (run) (by as AgentRun).told += error.message;
      if (run && error.code === "UNAUTHENTICATED") this.forget(by as AgentRun);
      return undefined;
    }
  }

  forget(run: AgentRun): void {
    if (this.working.includes(run)) this.working.splice(this.working.indexOf(run), 1);
  }

  /** One more commit on a branch of the remote. Two that write the same file conflict. */
  push(branch: string, file: string, { overMain = false } = {}): void {
    const git = (args: string[], input?: string) =>
      execFileSync("git", ["--git-dir", this.remote.url, ...args], { input, encoding: "utf8" });
    const from = overMain || !git(["for-each-ref", `refs/heads/${branch}`]) ? "main" : branch;
    const content = this.mark();
    git(
      ["fast-import", "--quiet", "--force"],
      `commit refs/heads/${branch}\ncommitter Agent <agent@example.com> 0 +0000\ndata 4\nWork\nfrom refs/heads/${from}^0\n` +
        `M 644 inline ${file}\ndata ${content.length}\n${content}\n`,
    );
    this.story.push(`a push of ${file} to ${branch}, on top of ${from}`);
  }
}
