// A project with one task is searched for a word that a neighbour has in most of its 400,000 comments.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Bench } from "../harness/bench.ts";
import { copies, id } from "../harness/fill.ts";
import type { Instance } from "../harness/instance.ts";
import { times } from "../harness/measure.ts";
import { Prose } from "../harness/prose.ts";
import { besideOthers, createProject, repeat } from "./bystander.ts";

export async function commonWord(bench: Bench): Promise<void> {
  const instances = [await bench.dugout(), await bench.dugout()] as const;
  for (const instance of instances) {
    for (const key of ["SMALL", "LARGE"]) {
      await createProject(instance, key);
      await repeat(
        instance,
        1,
        () => `createTask(input: { project: "${key}", title: "A", status: BACKLOG })`,
      );
      await repeat(instance, 1, () => `addComment(input: { task: "${key}-1", body: "Mend the invoice" })`);
    }
  }
  const [, large] = instances;
  const search = async ({ ask }: Instance): Promise<void> =>
    assert.equal(
      (await ask<object[]>('{ search(text: "invoice", project: "SMALL") { excerpt } }')).length,
      1,
    );

  const count = bench.size(400_000);
  await addComments(large, count);
  const indexed = async (): Promise<void> => {
    const behind =
      'SELECT FROM "Sequence" LEFT JOIN "SearchCursor" USING (id) WHERE events > coalesce(position, 0)';
    while ((await large.sql(behind)).length > 0) await sleep(1000);
  };
  await besideOthers(bench, large, "has 400,000 comments indexed (the others search)", indexed, () =>
    search(large),
  );
  await large.sql("VACUUM ANALYZE");

  const samples: [number[], number[]] = [[], []];
  for (let round = 0; round < 3; round++)
    for (const side of [0, 1] as const)
      samples[side].push(...(await times(50, () => search(instances[side]))));
  bench.growth("a common word in a small project, among 2 → 400,000 comments", ...samples, 2);

  const sizes = await large.sql<{ name: string; bytes: string }>(
    `SELECT relname AS name, pg_total_relation_size(oid) AS bytes FROM pg_class
     WHERE relname IN ('Entry', 'Event', 'SearchText', 'SearchText_comments') ORDER BY 1`,
  );
  for (const { name, bytes } of sizes)
    bench.figure(`a comment of 200 characters in ${name}`, Number(bytes) / count, "bytes");
}

/** With their events, so that the server indexes them as it would any. */
async function addComments({ sql }: Instance, count: number): Promise<void> {
  const prose = new Prose();
  const texts = Array.from({ length: 9973 }, () => `${prose.next(190)} invoice`);
  await sql(
    `WITH sequence AS (
       UPDATE "Sequence" SET writes = writes + 1, events = events + $1
       WHERE id = (SELECT id FROM "Project" WHERE key = 'LARGE') RETURNING id, events - $1 AS events),
     entries AS (
       INSERT INTO "Entry" SELECT entry.* FROM sequence, "Entry" model, generate_series(1, $1) n,
         ${copies("entry", { id: id(2, "n"), seq: "events + n", body: "($2::text[])[1 + n % 9973]" })}
       WHERE model."projectId" = sequence.id AND model.kind = 'COMMENT' RETURNING id, "projectId", "taskId", seq)
     INSERT INTO "Event" ("projectId", seq, type, "taskId", "entryId")
     SELECT "projectId", seq, 'COMMENTED', "taskId", id FROM entries`,
    [count, texts],
  );
}
