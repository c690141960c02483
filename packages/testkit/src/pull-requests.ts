import { expect } from "vitest";
import type { Team, TestDugout } from "./dugout.ts";
import { noticesOn } from "./runs.ts";

const STANDING = `status waitingOn hold branch { head checkState canMerge changesRequestedBy checksProblem
  checksOverriddenBy { handle } checks { name state url summary } pullRequest { number state } }`;
const COMMENT = "id body source forgeUrl author { __typename name } lines { path line body code }";

/** A task of a team of external agents, whose commits the test makes on the remote. */
export class CodeTask {
  readonly branch: string;

  private constructor(
    private readonly dugout: TestDugout,
    readonly team: Team,
    readonly key: string,
  ) {
    this.branch = `dugout/${key.toLowerCase()}`;
  }

  static async file(dugout: TestDugout, team: Team, input?: object): Promise<CodeTask> {
    return new CodeTask(dugout, team, (await team.task(input)).key);
  }

  /** The engineer's queued run: it does `work`, opens the pull request and asks for the review. */
  offer<T>(work: (branch: string, briefing: string) => Promise<T>): Promise<T> {
    return this.team.engineer.work(this.key, async (run) => {
      const result = await work(this.branch, run.briefing);
      await run.ask(`mutation { openPullRequest(task: "${this.key}") { id } }`);
      await run.updateTask(this.key, { status: "IN_REVIEW" });
      return result;
    });
  }

  /** With `queued`, the waiting runs of its team as "handle REASON", and `inbox`, the admin's open items by kind. */
  async standing(): Promise<any> {
    const { admin } = this.dugout;
    const { runs, ...task } = await admin.task(
      this.key,
      `${STANDING} runs(first: 50) { nodes { status reasons agent { handle } } }`,
    );
    const queued = runs.nodes
      .filter(({ status, agent }) => status === "QUEUED" && agent.handle !== "coach")
      .map(({ agent, reasons }) => [agent.handle, ...reasons.toSorted()].join(" "));
    return { ...task, ...task.branch, queued, inbox: (await admin.inbox(this.key)).map(({ kind }) => kind) };
  }

  /** Lets `minutes` pass, and waits for the sweep to bring this about. */
  async reaches(expected: object, minutes = 0): Promise<void> {
    if (minutes) await this.dugout.advance({ minutes });
    await expect.poll(() => this.standing(), { interval: 50 }).toMatchObject(expected);
  }

  async comments(): Promise<any[]> {
    const { thread } = await this.dugout.admin.task(
      this.key,
      `thread(last: 200) { nodes { ... on Comment { ${COMMENT} } } }`,
    );
    return thread.nodes.filter(({ id }) => id);
  }

  notices(): Promise<string> {
    return noticesOn(this.dugout.admin, this.key);
  }

  /** A mutation that takes only the task. */
  call(mutation: string, client = this.dugout.admin): Promise<any> {
    return client.ask(`mutation { ${mutation}(task: "${this.key}") { status } }`);
  }

  approve(more: object = {}): Promise<any> {
    return this.dugout.admin.mutate("approveTask", { task: this.key, ...more }, "status");
  }
}
