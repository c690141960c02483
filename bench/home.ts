// Home on one small project and on 50 large ones, and what deleting a comment has to go through.
import assert from "node:assert/strict";
import type { Bench } from "./harness/bench.ts";
import { copies, id } from "./harness/fill.ts";
import type { Instance } from "./harness/instance.ts";
import { times } from "./harness/measure.ts";
import { Prose } from "./harness/prose.ts";

const RUN = `id status reasons createdAt startedAt endedAt inputTokens outputTokens cost error queueReasonText
  agent { id handle name } project { id key } task { id key title }`;

/** What the client's page asks for. */
const HOME = `{
  inbox(kinds: [QUESTION, FINDING, HOLD, NOTHING_TO_DO, HAND_BACK, BUDGET, CONNECTION, APPROVAL, REVIEW, PROBLEM, MENTION], first: 6) {
    pageInfo { hasNextPage }
    nodes { id kind text createdAt project { id name } task { id key title } entry { id ... on Comment { body } } }
  }
  tasks(filter: { takenBy: "owner", status: [BACKLOG, TODO, IN_PROGRESS, IN_REVIEW] }, orderBy: DUE, first: 6) {
    pageInfo { hasNextPage } nodes { id key title status waitingOn runState { badge } }
  }
  running: runs(status: [RUNNING], first: 10) { totalCount nodes { ${RUN} } }
  queued: runs(status: [QUEUED], first: 3) { totalCount nodes { ${RUN} } }
  stuck(first: 13) { text project { id key name } task { id key title updatedAt } agent { id handle name } }
  spending {
    today { cost unpricedTokens tokens } month { cost unpricedTokens tokens }
    byProject(first: 5) { cost unpricedTokens project { id key name monthlyCostLimit } }
    days { day runs tokens cost unpricedTokens }
  }
}`;

export default async function home(bench: Bench): Promise<void> {
  const env = { DUGOUT_LEASE_SECONDS: "3600" };
  const sides = [await bench.dugout(env), await bench.dugout(env)] as const;
  const tasks = bench.size(100_000);
  await populate(sides[0], 1, 200);
  const comment = await populate(sides[1], 50, tasks);

  /** The two take turns, so that a slow moment hits both. */
  async function compare(name: string, query: string, rows: number): Promise<void> {
    const samples: [number[], number[]] = [[], []];
    for (let round = 0; round < 6; round++) {
      for (const index of [0, 1] as const) {
        const taken = await times(bench.size(60), async () =>
          assert.equal((await sides[index].ask<{ nodes: object[] }>(query)).nodes.length, rows),
        );
        if (round > 0) samples[index].push(...taken);
      }
    }
    bench.growth(name, ...samples, 1.5);
  }
  await compare(`Home, 200 tasks in one project → ${tasks.toLocaleString("en")} in 50`, HOME, 6);
  await compare("the newest 50 runs, the same", `{ runs { nodes { ${RUN} } } }`, 50);
  await compare("the failed runs, the same", `{ runs(status: [FAILED], first: 2) { nodes { ${RUN} } } }`, 2);

  const logged = await fillLogs(sides[1]);
  const start = performance.now();
  await sides[1].ask(`mutation { deleteComment(comment: "${comment}") { id } }`);
  const seconds = (performance.now() - start) / 1000;
  assert.deepEqual(await sides[1].sql(`SELECT number FROM "LogLine" WHERE text LIKE '%hunter2%'`), []);
  bench.figure(`delete a comment, with ${logged} MB of logs written since`, seconds, "s");
}

/**
 * Both sides have the same work under way, in their first project. They differ in their past: finished tasks with a
 * run and an unread inbox item each, and a year of spending in every project. Returns a comment older than those runs.
 */
async function populate(instance: Instance, projects: number, tasks: number): Promise<string> {
  const { ask, sql } = instance;
  for (let number = 0; number < projects; number++)
    await ask(`mutation { createProject(input: { key: "P${number}", name: "Project ${number}" }) { id } }`);
  const agent = await instance.connectAgent("P0", "engineer", 100);
  const file = async (more = ""): Promise<{ id: string; run: string }> => {
    const input = `{ project: "P0", assignee: "engineer", title: "A task" ${more} }`;
    const task = await ask<{ id: string; runs: { nodes: { id: string }[] } }>(
      `mutation { createTask(input: ${input}) { id runs { nodes { id } } } }`,
    );
    return { id: task.id, run: task.runs.nodes[0]?.id ?? "" };
  };
  const claim = async (run: string): Promise<string> =>
    (await ask<{ token: string }>(`mutation { claimRun(run: "${run}") { token } }`, {}, agent)).token;
  const say = async (task: string, body: string, token?: string): Promise<string> =>
    (
      await ask<{ id: string }>(
        `mutation { addComment(input: { task: "${task}", body: "${body}" }) { id } }`,
        {},
        token,
      )
    ).id;

  const model = await file("status: BACKLOG");
  const comment = await say(model.id, "The password of the test account is hunter2.");
  for (let count = 0; count < 14; count++) {
    const { id: task, run } = await file();
    const token = await claim(run);
    await say(task, "@admin Which one?", token);
    await ask("mutation { finishRun(outcome: SUCCEEDED) { id } }", {}, token);
  }
  for (let count = 0; count < 10; count++) await claim((await file()).run);
  for (let count = 0; count < 3; count++) await Promise.all([file(), file('takenBy: "owner"')]);

  const places = `(SELECT project.id AS project, agent.id AS agent, row_number() OVER (ORDER BY project.id) - 1 AS place
    FROM "Project" project JOIN "Actor" agent ON agent."projectId" = project.id AND handle = 'engineer') own`;
  const each = `generate_series(1, $1) n JOIN ${places} ON place = n % ${projects}`;
  const where = { projectId: "project" };
  await sql(
    `WITH tasks AS (
       INSERT INTO "Task" SELECT task.* FROM "Task" model, ${each},
         ${copies("task", { ...where, id: id(1, "n"), number: "1000 + n", assigneeId: "agent", status: "'DONE'", rank: "n" })}
       WHERE model.id = $2),
     runs AS (
       INSERT INTO "Run" SELECT run.* FROM "Run" sample, ${each},
         ${copies(
           "run",
           {
             ...where,
             id: id(5, "n"),
             taskId: id(1, "n"),
             agentId: "agent",
             status: "CASE WHEN n <= 2 THEN 'FAILED' ELSE 'SUCCEEDED' END",
             error: "CASE WHEN n <= 2 THEN 'Broken.' END",
           },
           "sample",
         )}
       WHERE sample.id = (SELECT min(id) FROM "Run" WHERE status = 'SUCCEEDED')),
     days AS (
       INSERT INTO "Spending" (id, "projectId", day, runs, tokens, cost)
       SELECT project || ' ' || day, project, day, 5, 200000, 1.5
       FROM ${places}, generate_series(0, 365) ago, to_char(now() - ago * interval '1 day', 'YYYY-MM-DD') day
       ON CONFLICT DO NOTHING)
     INSERT INTO "InboxItem" (id, "personId", "projectId", kind, "subjectId", "taskId", text, read, open, "createdAt")
     SELECT ${id(3, "n")}, owner.id, project, 'DONE', ${id(1, "n")}, ${id(1, "n")}, 'Finished.', false, true, now()
     FROM "Actor" owner, ${each} WHERE owner."globalAdmin"`,
    [tasks, model.id],
  );
  await sql(`UPDATE "Sequence" SET writes = writes + 1, tasks = 1000 + $1`, [tasks]);
  await sql("VACUUM ANALYZE");
  await sql("CHECKPOINT");
  return comment;
}

/** Gives each past run of the first project a log of 50 lines, and one in a hundred the password. Returns the megabytes. */
async function fillLogs({ sql }: Instance): Promise<number> {
  const prose = new Prose();
  const [size] = await sql<{ megabytes: number }>(
    `WITH lines AS (
       INSERT INTO "LogLine" ("runId", number, text)
       SELECT run.id, n, ($1::text[])[n] || CASE WHEN n = 7 AND place % 100 = 1 THEN ' hunter2' ELSE '' END
       FROM (SELECT id, row_number() OVER () AS place FROM "Run"
         WHERE id LIKE '0000%' AND "projectId" = (SELECT id FROM "Project" WHERE key = 'P0')) run, generate_series(1, 50) n
       RETURNING length(text))
     SELECT round(sum(length) / 1e6)::int AS megabytes FROM lines`,
    [Array.from({ length: 50 }, () => prose.next(500))],
  );
  await sql('ANALYZE "LogLine"');
  return size?.megabytes ?? 0;
}
