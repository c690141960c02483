// A year of a made-up team's work, played through the public API. People have the names of their roles.
import type { AgentClient, RunClient } from "../agents.ts";
import type { Person, Team, TestDugout } from "../dugout.ts";
import { approvals, corrections, reports, type Venture, ventures } from "./words.ts";

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;

export class Year {
  teams: Record<string, Team> = {};
  people: Record<"product" | "design" | "support", Person> = {} as never;
  coach!: AgentClient;
  private seed = 1;
  private readonly taught = new Set<string>();

  constructor(readonly dugout: TestDugout) {}

  /** From 0 up to 1, and the same in every play. */
  random(): number {
    this.seed = (this.seed * 48_271) % 2_147_483_647;
    return this.seed / 2_147_483_647;
  }

  pick<T>(items: T[]): T {
    return items[Math.floor(this.random() * items.length)];
  }

  /** Moves the clock without the sweep, which would take most of the time. */
  pass(minutes: number): void {
    this.dugout.now = new Date(this.dugout.now.getTime() + minutes * MINUTE);
  }

  /** Logs the steps, and books what a turn of about that size costs. */
  async use(run: RunClient, size: number, log: string[] = []): Promise<void> {
    const inputTokens = Math.round(size * (12_000 + 30_000 * this.random()));
    const [cachedTokens, outputTokens] = [inputTokens * 7, Math.round(inputTokens / 6)];
    const cost = (inputTokens * 3 + cachedTokens * 0.3 + outputTokens * 15) / 1e6;
    await run.report({ log, inputTokens, cachedTokens, outputTokens, cost });
    this.pass(size * (0.2 + this.random() * 0.2));
  }

  /** One turn of the engineer, which ends in review. */
  build(team: Team, task, file: string, comment: string): Promise<void> {
    return team.engineer.work(task, async (run) => {
      await this.use(run, 1 + 2 * this.random(), stepsOn(file, comment));
      await run.comment(task, comment);
      await run.updateTask(task, {
        status: "IN_REVIEW",
        summary: "Built and tested. It waits for its review.",
      });
    });
  }

  async review(
    task,
    input: object = { summary: "It went through at once. There is nothing to learn from it." },
  ): Promise<any> {
    const run = await this.coach.claim(task);
    await this.use(run, 0.3);
    return run.mutate("submitReview", input, "changes { text }");
  }

  /** Finishes `count` tasks over the year up to `end`, and more of them in its last weeks. */
  async play(end: Date, count: number): Promise<void> {
    const { dugout } = this;
    dugout.now = new Date(end.getTime() - 365 * DAY);
    this.coach = await dugout.agent("HQ", "coach");
    for (const { key, name } of ventures) {
      this.teams[key] = await dugout.team({ key, name });
      await dugout.admin.mutate(
        "updateProject",
        { project: key, monthlyCostLimit: key === "MOB" ? null : 200 },
        "id",
      );
    }
    for (const [handle, name] of Object.entries({
      product: "Product lead",
      design: "Design lead",
      support: "Support lead",
    })) {
      const person = await dugout.person(undefined, undefined, {
        handle,
        name,
        email: `${handle}@example.com`,
      });
      for (const { key } of ventures) await dugout.setRole(key, person.id, "MEMBER");
      this.people[handle] = person;
    }

    const work = ventures
      .flatMap((venture) => this.jobsOf(venture).slice(0, Math.ceil(count * venture.share)))
      .map((job) => ({ ...job, daysAgo: 0.2 + 364 * this.random() ** 2.5 }))
      .sort((a, b) => b.daysAgo - a.daysAgo);
    for (const { daysAgo, ...job } of work) {
      dugout.now = new Date(Math.max(dugout.now.getTime(), end.getTime() - daysAgo * DAY));
      await this.finish(job);
    }
  }

  /** Every job in every area, shuffled. */
  private jobsOf({ key, areas, jobs }: Venture) {
    return areas
      .flatMap(({ name, file }) =>
        jobs.map((job) => ({ ...job, key, file, title: job.title.replace("%", name), order: this.random() })),
      )
      .sort((a, b) => a.order - b.order);
  }

  private async finish({ key, title, label, why, file }): Promise<void> {
    const team = this.teams[key];
    const asker = this.pick(Object.values(this.people));
    const priority = this.pick(["NORMAL", "NORMAL", "NORMAL", "HIGH", "LOW"]);
    const task = await asker.createTask(
      { project: key, assignee: "engineer", title, description: why, labels: [label], priority },
      "key",
    );
    await this.build(team, task, file, this.pick(reports).replace("%", file));
    let lesson: object | undefined;
    if (this.random() < 0.15) {
      const { comment, rule } = this.pick(corrections);
      const { id } = await asker.comment(task, comment, { status: "IN_PROGRESS" });
      await this.build(team, task, file, "You are right. That is changed now.");
      const add = { agent: "engineer", text: rule, addsCheck: false, evidence: [id] };
      lesson = { summary: "It was sent back once.", rules: this.taught.has(key + rule) ? [] : [{ add }] };
      this.taught.add(key + rule);
    }
    await team.reviewer.work(task, async (run) => {
      await this.use(run, 0.5);
      await run.comment(task, this.pick(approvals), { status: "DONE" });
    });
    await this.review(task, lesson);
  }
}

export function stepsOn(file: string, comment: string): string[] {
  const call = (name: string, input: object, result: string) => [
    `→ ${name} ${JSON.stringify(input)}`,
    result,
  ];
  const test = file.replace(".ts", ".test.ts");
  return [
    "I will look at how it works today.",
    ...call(
      "shell",
      { command: `git log --oneline -3 -- ${file}` },
      "← 3f2a91c Split out the view\n81be0d4 Use the shared client",
    ),
    ...call("read_file", { path: file }, "← export function render(items) {\n  return view(items[0]);\n}"),
    ...call(
      "write_file",
      { path: test, content: 'it("shows an empty list", () => {\n  expect(render([])).toBe("");\n});' },
      "← Written.",
    ),
    ...call("shell", { command: `npm test -- ${test}` }, "✗ 1 failed: Cannot read properties of undefined"),
    "The test fails as it should. Now the change.",
    ...call(
      "edit_file",
      { path: file, old: "  return view(items[0]);", new: '  return items.map(view).join("");' },
      "← Edited.",
    ),
    ...call("shell", { command: "npm test && git commit -am 'Handle an empty list'" }, "← 214 passed"),
    ...call("add_comment", { body: comment }, "← Posted."),
    ...call("update_task", { status: "IN_REVIEW", summary: "Built and tested." }, "← Changed."),
  ];
}
