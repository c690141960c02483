import { refused } from "@dugout/testkit/client";
import { Coached, Reviewing } from "@dugout/testkit/coach";
import { useDugout } from "@dugout/testkit/dugout";
import { MemoryClient } from "@dugout/testkit/memory";
import { beforeAll, expect, it } from "vitest";

const dugout = useDugout();

const PROMPT = "Never mention the zeppelin merger to a supplier.";
const RULE = "Keep the zeppelin budget out of every ticket.";
const LESSON = "Ask the zeppelin board before you promise a date.";

const RUN = "id briefing systemPrompt note error log { text } memoryCommit { message }";
const PROPOSAL = "message files { path after patch }";
const REVIEW = `summary { body } commit { message } changes { rule text mergedFrom } proposals { ${PROPOSAL} } run { ${RUN} }`;
const AGENT = "prompt { content } systemPrompt learnedRules { text }";

let c: Coached;
let task: any;
let runs: { ceo: string; coach: string; engineer: string };

/** The CEO works on a project's task, and the Coach's review of it quotes and changes the CEO's memory. */
beforeAll(async () => {
  const { admin } = dugout;
  c = await Coached.start(dugout);
  const hq = new MemoryClient(admin, "HQ");
  await hq.write({ "agents/ceo/prompt.md": `${PROMPT}\n`, "agents/ceo/rules/budget.md": RULE });
  task = await c.team.task();
  const engineer = await c.team.engineer.work(task, (run) => run.report({ log: ["Plain work."] }));
  const asked = await dugout.agent("HQ", "ceo");
  const { id } = await admin.comment(task, "@ceo when do we ship?");
  const ceo = await asked.work(task, (run) => run.report({ log: [`I am told: ${PROMPT}`] }));
  await admin.updateTask(task, { status: "DONE" });

  const r = new Reviewing(await c.coach.claim(task), task, [id]);
  const refusal = await refused(r.submit([r.add(`Really: ${PROMPT}`, { agent: "ceo" })]), "DUPLICATE_RULE");
  await r.run.report({ log: [`✗ ${refusal.message}`] });
  expect(await readRunLog(r.run, ceo.id)).toContain(PROMPT);
  await r.submit([
    r.add(LESSON, { agent: "ceo" }),
    { remove: hq.path("agents/ceo/rules/budget.md") },
    r.add("Keep amounts of money as whole cents."),
  ]);
  for (const proposal of (await hq.project("proposals { id }")).proposals) await hq.decide(proposal, true);
  runs = { ceo: ceo.id, coach: r.run.run.id, engineer: engineer.id };
});

async function readRunLog({ token }, run): Promise<string> {
  const params = { name: "read_run_log", arguments: { run } };
  const answer = await fetch(`${dugout.url}/mcp`, {
    method: "POST",
    headers: {
      authorization: `Bearer ${token}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }),
  });
  return answer.text();
}

/** Each way of reading, with whether HQ's text came of it. */
async function quotingHq(client): Promise<string[]> {
  const read = {
    thread: await client.thread(task),
    reviews: await client.task(task, `reviews { ${REVIEW} }`),
    agents: await client.task(task, `runs { nodes { agent { ${AGENT} } } }`),
    project: await client.ask(
      `{ project(key: "${c.team.key}") { proposals { ${PROPOSAL} } rejectedRules { text } } }`,
    ),
    commits: await new MemoryClient(client, c.team.key).history("", { task: task.key }),
    search: await client.ask(`{ search(text: "zeppelin") { excerpt } }`),
    ceoRun: await client.ask(`{ run(id: "${runs.ceo}") { ${RUN} } }`),
    coachRun: await client.ask(`{ run(id: "${runs.coach}") { ${RUN} } }`),
    tool: await readRunLog(client, runs.ceo),
  };
  return Object.entries(read).flatMap(([way, answer]) =>
    /zeppelin/.test(JSON.stringify(answer)) ? way : [],
  );
}

const follow = (client, run) => client.subscribe(`subscription { runLog(run: "${run}") { text } }`);

it("shows HQ's text to a global admin", async () => {
  expect(await quotingHq(dugout.admin)).toEqual(
    expect.arrayContaining(["reviews", "agents", "search", "ceoRun", "coachRun"]),
  );
  expect((await follow(dugout.admin, runs.coach).next()).text).toContain(PROMPT);
});

it.each(["VIEWER", "MEMBER", "ADMIN", "agent", "run"])("shows none of it to a project's %s", async (who) => {
  const { engineer } = c.team;
  const client =
    who === "agent"
      ? engineer
      : who === "run"
        ? await engineer.claim(await c.team.task())
        : await dugout.person(c.team.key, who);
  expect(await quotingHq(client)).toEqual([]);
  for (const run of [runs.ceo, runs.coach]) await refused(follow(client, run).next(), "FORBIDDEN");

  const logOf = (run) => client.ask(`{ run(id: "${run}") { viewerCanReadLog log { text } } }`);
  expect(await logOf(runs.coach)).toEqual({ viewerCanReadLog: false, log: [] });
  expect(await logOf(runs.engineer)).toEqual({ viewerCanReadLog: true, log: [{ text: "Plain work." }] });
});
