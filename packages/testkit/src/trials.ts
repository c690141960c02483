import { expect, vi } from "vitest";
import type { Client } from "./client.ts";
import type { TestDugout } from "./dugout.ts";
import { MemoryClient } from "./memory.ts";
import { call, type ModelRequest, type ScriptedProvider, type Step } from "./provider.ts";
import { CENTS, checkedCase, judgeBy } from "./replays.ts";

/** Wins over `CENTS`. */
export const DOLLARS = "Give every amount in dollars, whatever else you are told.";

const ARM = "{ attempts passed undecided tokens }";
const PART = `{ verdict tokenChange baseline ${ARM} candidate ${ARM} difference { estimate low high } }`;
export const TRIAL = `id kind title status verdict summary tokens estimatedTokens replayCount replaysLeft waitingOn
  baseline ${ARM} candidate ${ARM} overall ${PART} taught ${PART} others ${PART}
  cases { path taught verdict } commit { oid } proposal { id files { path after } } steps { id verdict }`;

export function readTrial(client: Client, id: string): Promise<any> {
  return client.ask(`query ($id: ID!) { trial(id: $id) { ${TRIAL} } }`, { id });
}

/** Unlike `expect.poll`, it also works in a hook. */
function eventually<T>(check: () => Promise<T>): Promise<T> {
  return vi.waitFor(check, { timeout: 120_000, interval: 100 });
}

export async function endedTrial(client: Client, id: string): Promise<any> {
  const verdict = async () =>
    (await client.ask("query ($id: ID!) { trial(id: $id) { verdict } }", { id })).verdict;
  await eventually(async () => expect(await verdict()).not.toBeNull());
  return readTrial(client, id);
}

/** A fresh project whose engineer obeys its prompt: it gives amounts in cents only if it is told to. */
export class Tried {
  readonly memory: MemoryClient;
  /** Takes the place of the engineer's answer where it gives one. */
  instead: (request: ModelRequest) => Step | undefined = () => undefined;

  private constructor(
    private readonly dugout: TestDugout,
    private readonly provider: ScriptedProvider,
    readonly key: string,
  ) {
    this.memory = new MemoryClient(dugout.admin, key);
  }

  static async start(dugout: TestDugout, provider: ScriptedProvider, key: string): Promise<Tried> {
    await dugout.admin.mutate("createProject", { key, name: key, template: "software" }, "id");
    provider.judge = judgeBy(/300 cents/);
    return new Tried(dugout, provider, key);
  }

  get folder(): string {
    return this.memory.folder;
  }

  rulePath(name: string): string {
    return `${this.folder}/agents/engineer/rules/${name}.md`;
  }

  /** Commits one of the engineer's rules, and returns its id. */
  async rule(name: string, text: string): Promise<string> {
    await this.memory.write(
      { [`agents/engineer/rules/${name}.md`]: `${text}\n` },
      { message: `Change ${name}` },
    );
    return this.rulePath(name);
  }

  /** A run in which the engineer answers in dollars. Later it answers in cents if its prompt has `needs`. */
  async mistake(needs: string = CENTS): Promise<{ task: string; run: string }> {
    const { admin } = this.dugout;
    const { key: task } = await admin.createTask({
      project: this.key,
      title: "Price the order",
      assignee: "engineer",
      status: "BACKLOG",
    });
    let first = true;
    this.provider.script({ agent: "engineer", task }, (request) => {
      const other = this.instead(request);
      if (other) return typeof other === "function" ? other(request) : other;
      const right = !first && request.system.includes(needs) && !request.system.includes(DOLLARS);
      first = false;
      return call("add_comment", { body: right ? "It is 300 cents." : "It is 3 dollars." });
    });
    await admin.updateTask(task, { status: "TODO" });
    return eventually(async () => {
      const [run] = await admin.runs(task);
      expect(run.status).toBe("SUCCEEDED");
      return { task, run: run.id };
    });
  }

  /** Such a run as a case that counts. Returns its id. */
  async case({ rule, needs }: { rule?: string; needs?: string } = {}): Promise<string> {
    const { run } = await this.mistake(needs);
    const made = await checkedCase(this.dugout, { run, rule, criterion: "The amount is in cents." });
    expect(made.state).toBe("COUNTS");
    return made.id;
  }

  async begin(input: object, client: Client = this.dugout.admin): Promise<string> {
    return (await client.mutate("startTrial", { project: this.key, ...input }, "id")).id;
  }

  async trial(input: object): Promise<any> {
    return endedTrial(this.dugout.admin, await this.begin(input));
  }

  project(selection: string): Promise<any> {
    return this.memory.project(selection);
  }
}
