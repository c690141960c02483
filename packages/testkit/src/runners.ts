import { randomUUID } from "node:crypto";
import { pair } from "@dugout/client";
import { RunClient } from "./agents.ts";
import { Client, named, RUN } from "./client.ts";
import { browsersOf } from "./cookie-jar.ts";
import type { TestDugout } from "./dugout.ts";

const PROGRAMS = [{ id: "claude", name: "Claude Code" }];

/** A client with a runner's token. The test is its process. */
export class RunnerClient extends Client {
  session = randomUUID();

  constructor(
    server,
    token: string,
    readonly id: string,
    readonly owner: Client,
    readonly programs: object[],
  ) {
    super(server, token);
  }

  connect(input: object = {}): Promise<any> {
    const { session, programs } = this;
    return this.mutate(
      "connectRunner",
      { session, takeOver: true, machine: "A laptop", programs, ...input },
      "id agents { handle program model }",
    );
  }

  /** As its owner, unless `by` is given. */
  give(agent: { id: string }, input: object = {}, by: Client = this.owner): Promise<any> {
    return by.ask(
      "mutation ($input: GiveAgentInput!) { giveAgentToRunner(input: $input) { runtime runner { id } program model } }",
      {
        input: { agent: agent.id, runner: this.id, program: "claude", ...input },
      },
    );
  }

  async claimRun(run: string, key: string = randomUUID()): Promise<RunClient> {
    const claim = await this.ask(
      "mutation ($run: ID!, $session: String!, $key: String!) { claimRunnerRun(run: $run, session: $session, idempotencyKey: $key) { token systemPrompt briefing } }",
      { run, session: this.session, key },
    );
    const found = await new Client(this.server, claim.token).ask(
      `query ($id: ID!) { run(id: $id) { ${RUN} } }`,
      { id: run },
    );
    return new RunClient(this.server, { ...claim, run: found });
  }

  /** Claims an agent's queued run on a task. */
  async claim(task, handle = "engineer"): Promise<RunClient> {
    const run = (await this.owner.runs(task)).find(
      (each) => each.status === "QUEUED" && each.agent.handle === handle,
    );
    if (!run) throw new Error(`@${handle} has no queued run on ${named(task)}`);
    return this.claimRun(run.id);
  }
}

/** Pairs a runner as `owner` does in the browser. It is offline until it connects. */
export async function pairRunner(
  dugout: TestDugout,
  owner: Client,
  { name = "laptop", programs = PROGRAMS }: { name?: string; programs?: any[] } = {},
): Promise<RunnerClient> {
  const browser = await browsersOf(dugout).signedIn(await owner.ask("{ viewer { id } }"));
  let id = "";
  const token = await pair({
    url: dugout.url,
    name,
    runner: { machine: "A laptop", programs },
    async onCode({ code }) {
      ({ id } = await browser.ask("mutation ($code: String!) { pairRunner(code: $code) { id } }", { code }));
    },
  });
  return new RunnerClient(dugout, token, id, owner, programs);
}

export async function requestsOn(client: Client, task): Promise<any[]> {
  return (await client.task(task, "runnerRequests { id version kind agent { handle } owner { handle } }"))
    .runnerRequests;
}

export function answerRequest(client: Client, request, approve: boolean, reason?: string): Promise<boolean> {
  return client.ask(
    "mutation ($request: ID!, $version: String, $approve: Boolean!, $reason: String) { answerRunnerRequest(request: $request, version: $version, approve: $approve, reason: $reason) }",
    { request: request.id, version: request.version, approve, reason },
  );
}
