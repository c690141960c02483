// Every text carries a mark of who wrote it, and agents pass on all the marks that they have read. The server's own
// bookkeeping is never consulted: whatever reaches a runner is judged by the marks in it.
import { ApiError, type Client } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { answerRequest, pairRunner, requestsOn } from "@dugout/testkit/runners";
import { runNow } from "@dugout/testkit/runs";
import fc from "fast-check";
import { expect, it } from "vitest";

// CONSENT_GAMES=100 plays 12,000 steps.
const GAMES = Number(process.env.CONSENT_GAMES ?? 2);
const STEPS = 120;
const HANDLES = ["engineer", "engineer", "reviewer", "captain"];
const NEAR =
  "title description rules summary parent { title } blockedBy { title } subtasks(first: 50) { nodes { title } }";
const ALL = `${NEAR} thread(last: 200) { nodes { ... on Comment { body } ... on Change { before after } ... on Notice { text } } }`;

const dugout = useDugout();
const marksIn = (value: unknown): string[] => [...new Set(JSON.stringify(value).match(/mark-[a-z]+-\d+/g))];

async function play(dice: number[]): Promise<{ claims: number; requests: number }> {
  const choose = <T>(options: readonly T[]): T => options[(dice.pop() as number) % options.length];
  const team = await dugout.team();
  // The engineer is on one person's runner and the reviewer on another's. The Captain is anybody's program.
  const hosts = [];
  for (const [name, agent] of [
    ["first", team.engineer],
    ["second", team.reviewer],
  ] as const) {
    const client = await dugout.person(team.key, "ADMIN");
    const runner = await pairRunner(dugout, client);
    await runner.give(agent);
    await runner.connect();
    hosts.push({ name, client, runner, handle: agent.handle, accepted: new Set<string>() });
  }
  const tasks: string[] = [];
  let running: { host?: (typeof hosts)[number]; run: any; read: string[] }[] = [];
  const story: string[] = [];
  const counts = { claims: 0, requests: 0, marks: 0 };
  const mark = (name: string) => `mark-${name}-${++counts.marks}`;
  const strangeTo = (host, seen) =>
    marksIn(seen).filter((each) => !each.startsWith(`mark-${host.name}-`) && !host.accepted.has(each));

  /** `summons` is whether it sets an agent to work on the task. */
  const acts = (client: Client, task: string, words: string) => ({
    file: {
      do: () =>
        client.createTask({
          project: team.key,
          title: words.slice(0, 200),
          description: words,
          assignee: choose(HANDLES),
          parent: choose([undefined, task]),
        }),
    },
    comment: { do: () => client.comment(task, words) },
    mention: { summons: true, do: () => client.comment(task, `@${choose(HANDLES)} ${words}`) },
    describe: { do: () => client.updateTask(task, { [choose(["description", "rules", "summary"])]: words }) },
    rename: { do: () => client.updateTask(task, { title: words.slice(0, 200).replace(/ \S*$/, "") }) },
    assign: { summons: true, do: () => client.updateTask(task, { assignee: choose(HANDLES) }) },
    status: {
      summons: true,
      do: () => client.updateTask(task, { status: choose(["BACKLOG", "TODO", "IN_REVIEW", "DONE"]) }),
    },
    move: { do: () => client.updateTask(task, { parent: choose(tasks) }) },
    block: { do: () => client.updateTask(task, { blockedBy: [choose(tasks)] }) },
    runNow: { summons: true, do: () => runNow(client, task) },
  });
  async function act(who: string, client: Client, task: string, words: string, host?): Promise<boolean> {
    const [name, chosen] = choose(Object.entries<any>(acts(client, task, words)));
    story.push(`${who}: ${name} ${task} ${words}`);
    const done = await chosen.do();
    // Whoever links two tasks chooses to have each one's title in the other's briefing.
    const linked = [done.parent, ...(done.blockedBy ?? [])].filter(Boolean);
    if (host && ["file", "move", "block"].includes(name)) {
      for (const each of [done, ...linked])
        for (const found of marksIn(await dugout.admin.task(each, "title"))) host.accepted.add(found);
    }
    if (name === "file") tasks.push(done.key);
    return Boolean(chosen.summons);
  }
  const accept = async (host, task: string) => {
    for (const each of marksIn(await dugout.admin.task(task, ALL))) host.accepted.add(each);
  };

  const moves = {
    async person(task: string) {
      const host = choose([hosts[0], hosts[0], hosts[1]]);
      if (await act(host.name, host.client, task, mark(host.name), host)) await accept(host, task);
    },
    async agent(task: string) {
      if (running.length === 0) return;
      const { host, run, read } = choose(running);
      // Whoever holds a run's token can add words of their own.
      await act(
        `run on ${run.run.task.key}`,
        run,
        task,
        [mark(host?.name ?? "program"), ...read.slice(-30)].join(" "),
        host,
      );
    },
    async claim() {
      const { nodes } = (
        await dugout.admin.ask(
          `{ project(key: "${team.key}") { runs(status: [QUEUED]) { nodes { id kind agent { handle } } } } }`,
        )
      ).runs;
      const work = nodes.filter(({ kind }) => kind === "WORK");
      if (work.length === 0) return;
      const { id, agent } = choose<any>(work);
      const host = hosts.find(({ handle }) => handle === agent.handle);
      const run = await (host?.runner ?? team.captain).claimRun(id);
      story.push(`${agent.handle} claims ${run.run.task.key}`);
      running.push({ host, run, read: marksIn(run.briefing) });
      if (!host) return;
      counts.claims++;
      expect(strangeTo(host, run.briefing), story.join("\n")).toEqual([]);
    },
    async finish() {
      await running.shift()?.run.finish();
    },
    async answer(task: string) {
      for (const request of (await requestsOn(dugout.admin, task)).slice(0, 1)) {
        const host = hosts.find(({ client }) => client.handle === request.owner.handle);
        const approve = choose([true, true, true, false]);
        story.push(`${host.name} answers ${task}: ${approve}`);
        counts.requests++;
        if (approve) await accept(host, task);
        await answerRequest(host.client, request, approve);
      }
    },
  };

  for (const host of hosts)
    tasks.push(
      (await host.client.createTask({ project: team.key, title: mark(host.name), assignee: host.handle }))
        .key,
    );
  for (let step = 0; step < STEPS; step++) {
    const move = choose([
      "person",
      "person",
      "person",
      "agent",
      "agent",
      "claim",
      "claim",
      "finish",
      "answer",
      "answer",
    ]);
    await moves[move](choose(tasks.slice(-5))).catch((error) => {
      if (!(error instanceof ApiError) || error.code === "UNAVAILABLE") throw error;
    });
    // What a run that still has its token can read on its task.
    for (const each of running.filter(({ host }) => host)) {
      const { data } = await each.run.raw(`{ task(id: "${each.run.run.task.key}") { ${ALL} } }`);
      if (data) expect(strangeTo(each.host, data), story.join("\n")).toEqual([]);
      else running = running.filter((other) => other !== each);
    }
  }

  // Nothing waits in silence, and nobody is asked in vain.
  const { nodes } = (
    await dugout.admin.ask(
      `{ project(key: "${team.key}") { tasks(first: 200) { nodes { key runnerRequests { owner { handle } } } } } }`,
    )
  ).tasks;
  for (const { client } of hosts) {
    const waiting = nodes.filter((task) =>
      task.runnerRequests.some(({ owner }) => owner.handle === client.handle),
    );
    const items = (await client.inbox()).filter(({ kind }) => kind === "CONSENT");
    expect(items.map(({ task }) => task.key).sort(), story.join("\n")).toEqual(
      waiting.map(({ key }) => key).sort(),
    );
  }
  return counts;
}

it.each(Array.from({ length: GAMES }, (_, index) => index + 1))(
  "lets no word reach a runner that its owner did not write, wake or approve (seed %i)",
  async (seed) => {
    const [dice] = fc.sample(
      fc.noBias(fc.array(fc.nat(9999), { minLength: 8 * STEPS, maxLength: 8 * STEPS })),
      { seed, numRuns: 1 },
    );
    const { claims, requests } = await play(dice);
    expect(Math.min(claims, requests)).toBeGreaterThan(0);
  },
);
