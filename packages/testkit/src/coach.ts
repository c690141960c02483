import type { AgentClient, RunClient } from "./agents.ts";
import type { Client } from "./client.ts";
import type { Team, TestDugout } from "./dugout.ts";
import { COMMIT, MemoryClient } from "./memory.ts";

export const REVIEW = `id completion summary { id body } commit { ${COMMIT} } proposal { id status files { path after } }
  proposals { id project { key } } changes { kind rule text proposed agent { handle } }`;
const RULE = "id text cost catches learnedFrom { key } markedOn { key }";
export const RETROSPECTIVE = `id status summary from to run { id status }
  signals { id kind value figure task { key } tasks { key } documents } findings { signal { id } comment { id body } }`;

/** A review in progress, with the test as the Coach. */
export class Reviewing {
  constructor(
    readonly run: RunClient,
    readonly task: any,
    /** The comment that corrected the work. */
    readonly evidence: string[],
  ) {}

  submit(rules: object[] = [], more: object = {}): Promise<any> {
    return this.run.mutate("submitReview", { summary: "Reviewed.", rules, ...more }, REVIEW);
  }

  /** For the engineer unless told otherwise. */
  add(text: string, more: object = {}): object {
    return { add: { agent: "engineer", text, addsCheck: false, evidence: this.evidence, ...more } };
  }

  miss(rule: string): object {
    return { miss: { rule, evidence: this.evidence } };
  }

  reword(rule: string, text: string, more: object = {}): object {
    return { reword: { rule, text, addsCheck: false, evidence: this.evidence, ...more } };
  }
}

/** A fresh project with external agents, and an external Coach. */
export class Coached {
  readonly memory: MemoryClient;

  private constructor(
    private readonly admin: Client,
    readonly team: Team,
    readonly coach: AgentClient,
  ) {
    this.memory = new MemoryClient(admin, team.key);
  }

  static async start(dugout: TestDugout, settings?: object): Promise<Coached> {
    const team = await dugout.team();
    if (settings) await dugout.admin.mutate("updateProject", { project: team.key, ...settings }, "id");
    return new Coached(dugout.admin, team, await dugout.agent("HQ", "coach"));
  }

  /** A task of the engineer's that was corrected and finished. */
  async finished(fields: object = {}): Promise<{ task: any; evidence: string[] }> {
    const task = await this.team.task(fields);
    await (await (this.team[(fields as any).assignee] ?? this.team.engineer).start(task)).finish();
    // There the correction wakes nobody.
    await this.admin.updateTask(task, { status: "BACKLOG" });
    const { id } = await this.admin.comment(task, "That is not how we do it here.");
    await this.admin.updateTask(task, { status: "DONE" });
    return { task, evidence: [id] };
  }

  async reviewing(fields: object = {}): Promise<Reviewing> {
    const { task, evidence } = await this.finished(fields);
    return new Reviewing(await this.coach.claim(task), task, evidence);
  }

  /** One whole review of a new task. */
  async review(rules: (reviewing: Reviewing) => object[], fields: object = {}): Promise<any> {
    const reviewing = await this.reviewing(fields);
    return { ...(await reviewing.submit(rules(reviewing))), task: reviewing.task };
  }

  /** Adds a rule in a review of its own, and answers with that review and the rule's id. */
  async teach(text: string, more: object = {}): Promise<any> {
    const review = await this.review((reviewing) => [reviewing.add(text, more)]);
    return { ...review, rule: review.changes[0].rule };
  }

  async rules(handle = "engineer", selection = RULE): Promise<any[]> {
    return (await this.memory.agent(handle, `learnedRules { ${selection} }`)).learnedRules;
  }

  retrospective(): Promise<any> {
    const query = `mutation ($project: String!) { runRetrospective(project: $project) { ${RETROSPECTIVE} } }`;
    return this.admin.ask(query, { project: this.team.key });
  }
}

export function submitRetrospective(run: Client, findings: { signal: string; body: string }[]): Promise<any> {
  const query = `mutation ($findings: [FindingInput!]!) {
    submitRetrospective(summary: "Judged.", findings: $findings) { ${RETROSPECTIVE} } }`;
  return run.ask(query, { findings });
}
