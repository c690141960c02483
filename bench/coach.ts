import { BRIEFING_TOKENS, BYTES_PER_TOKEN, sizeOf } from "@dugout/core/coach";
import type { Bench } from "./harness/bench.ts";
import type { Instance } from "./harness/instance.ts";
import { Prose } from "./harness/prose.ts";

const SAMPLES = 5;
const RUNS_FOR_A_TASK = 4;
const REPEATED = { title: "Restart the stuck import job", description: "", times: 40 };
const CORRECTION = "Round half to even, as the ledger does.";

type Ids = { id: string; key: string };

/** Retrospectives as history and the week's work grow, and reviews as the thread does. */
export default async function (bench: Bench): Promise<void> {
  const dugout = await bench.dugout();
  const coach = await dugout.connectAgent("HQ", "coach");
  const [week, history, entries] = [
    bench.size(500) + REPEATED.times,
    bench.size(100_000),
    bench.size(10_000),
  ];
  const count = (value: number): string => value.toLocaleString("en");

  const young = await retrospectives(dugout, "YOUNG", week, 0);
  const busy = await retrospectives(dugout, "BUSY", week * 4, 0);
  const old = await retrospectives(dugout, "OLD", week, history);
  bench.growth(
    `retrospective of ${count(week)} new tasks, with no → ${count(history)} older ones`,
    young.later,
    old.later,
    2,
  );
  bench.growth(`retrospective of ${count(week)} → ${count(week * 4)} new tasks`, young.later, busy.later, 5);
  bench.figure(`first retrospective of those ${count(history)}, which hashes twelve weeks`, old.first, "ms");

  const [short, long] = [
    await reviews(dugout, coach, "SHORT", 200),
    await reviews(dugout, coach, "LONG", entries),
  ];
  bench.figure(`review briefing of ${count(entries)} entries`, long.tokens, "tokens", BRIEFING_TOKENS);
  bench.growth(`claim a review, 200 → ${count(entries)} entries`, short.claims, long.claims, 1.5);
  bench.growth(`submit a review with a rule, 200 → ${count(entries)} entries`, short.submits, long.submits);
}

/** Each later pass hashes the whole week again, which is more than the two days that one on schedule has. */
async function retrospectives(
  dugout: Instance,
  key: string,
  week: number,
  history: number,
): Promise<{ first: number; later: number[] }> {
  const original = await projectWithTask(dugout, key);
  const prose = new Prose();
  const older = Array.from({ length: history }, (_, index) => ({
    ...prose.task(index),
    days: 8 + (730 * (history - index)) / history,
  }));
  const recent = Array.from({ length: week }, (_, index) => ({
    ...(index < REPEATED.times ? REPEATED : prose.task(history + index)),
    days: (6 * (week - index)) / week,
  }));
  await dugout.sql(
    `WITH task AS (
      INSERT INTO "Task" SELECT copy.* FROM "Task" original, jsonb_array_elements($2) WITH ORDINALITY given(fields, place),
        jsonb_populate_record(original, fields || jsonb_build_object('id', gen_random_uuid(), 'number', place + 1, 'status', 'DONE',
          'createdAt', now() - (fields->>'days')::float * interval '1 day')) copy
      WHERE original.id = $1 RETURNING id, "createdAt")
    INSERT INTO "Run" SELECT copy.* FROM "Run" original, task, generate_series(1, ${RUNS_FOR_A_TASK}) turn,
      jsonb_populate_record(original, jsonb_build_object('id', md5(task.id || turn), 'taskId', task.id, 'status', 'SUCCEEDED',
        'startedAt', task."createdAt", 'endedAt', task."createdAt")) copy
    WHERE original."taskId" = $1`,
    [original.id, JSON.stringify([...older, ...recent])],
  );
  const project = `(SELECT id FROM "Project" WHERE key = '${key}')`;
  await dugout.sql(
    `UPDATE "Sequence" SET tasks = ${history + week + 1}, writes = writes + 1 WHERE id = ${project}; ANALYZE`,
  );

  const samples: number[] = [];
  for (let pass = 0; pass <= SAMPLES; pass++) {
    const start = performance.now();
    const { signals } = await dugout.ask<{ signals: { kind: string; value: number }[] }>(
      `mutation { runRetrospective(project: "${key}") { signals { kind value } } }`,
    );
    samples.push(performance.now() - start);
    if (!signals.some(({ kind, value }) => kind === "LOOK_ALIKE" && value === REPEATED.times - 1))
      throw new Error(`${key} lacks its look-alikes: ${JSON.stringify(signals)}`);
    await dugout.sql(`
      UPDATE "Retrospective" SET "lastTask" = ${history + 1} WHERE "projectId" = ${project};
      DELETE FROM "LookAlikeKey" WHERE "createdAt" > now() - interval '7 days'`);
    await dugout.sql(`VACUUM "LookAlikeKey"`);
  }
  return { first: samples[0] as number, later: samples.slice(1) };
}

async function reviews(
  dugout: Instance,
  coach: string,
  key: string,
  entries: number,
): Promise<Record<"claims" | "submits" | "tokens", number[]>> {
  const task = await projectWithTask(dugout, key);
  const prose = new Prose();
  const comment = (body: string): Promise<Ids> =>
    dugout.ask("mutation ($input: AddCommentInput!) { addComment(input: $input) { id } }", {
      input: { task: task.id, body },
    });
  const correction = await comment(CORRECTION);
  await dugout.sql(
    `WITH moved AS (
      UPDATE "Sequence" SET events = events + cardinality($2::text[]), writes = writes + 1
      WHERE id = (SELECT "projectId" FROM "Entry" WHERE id = $1) RETURNING events)
    INSERT INTO "Entry" SELECT copy.* FROM "Entry" original JOIN "Task" task ON task.id = "taskId", moved,
      unnest($2::text[]) WITH ORDINALITY given(text, place),
      jsonb_populate_record(original, jsonb_build_object('id', gen_random_uuid(), 'seq', events - place + 1, 'body', text,
        'authorId', "assigneeId")) copy
    WHERE original.id = $1`,
    [correction.id, Array.from({ length: entries }, () => prose.next(200))],
  );
  await dugout.sql(`ANALYZE "Entry"`);
  await dugout.ask(`mutation { updateTask(input: { task: "${task.id}", status: DONE }) { id } }`);

  const measured = { claims: [] as number[], submits: [] as number[], tokens: [] as number[] };
  for (let pass = 0; pass < SAMPLES * 2; pass++) {
    if (pass > 0) await comment("@coach look again");
    const { runs } = await dugout.ask<{ runs: { nodes: Ids[] } }>(
      `{ task(id: "${task.id}") { runs(first: 1) { nodes { id } } } }`,
    );
    const start = performance.now();
    const claim = `mutation { claimRun(run: "${runs.nodes[0]?.id}") { token briefing } }`;
    const { token, briefing } = await dugout.ask<{ token: string; briefing: string }>(claim, {}, coach);
    const claimed = performance.now();
    const add = { agent: "engineer", text: prose.next(90), addsCheck: false, evidence: [correction.id] };
    const input = { summary: "Reviewed.", rules: [{ add }] };
    await dugout.ask(
      "mutation ($input: SubmitReviewInput!) { submitReview(input: $input) { id } }",
      { input },
      token,
    );
    measured.submits.push(performance.now() - claimed);
    measured.claims.push(claimed - start);
    measured.tokens.push(sizeOf(briefing) / BYTES_PER_TOKEN);
    if (!briefing.includes(CORRECTION)) throw new Error("The briefing lost the correction");
  }
  return measured;
}

/** The task has one run, which waits for its agent. Both are copied to fill the project. */
async function projectWithTask(dugout: Instance, key: string): Promise<Ids> {
  await dugout.ask(`mutation { createProject(input: { key: "${key}", name: "${key}" }) { id } }`);
  return dugout.ask(
    `mutation { createTask(input: { project: "${key}", title: "Original", assignee: "engineer" }) { id key } }`,
  );
}
