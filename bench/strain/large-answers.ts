// The largest answers that the limits allow.
import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { temporaryFolder } from "@dugout/testkit/command";
import { git } from "@dugout/testkit/git";
import type { Bench } from "../harness/bench.ts";
import { copies, id } from "../harness/fill.ts";
import { Prose } from "../harness/prose.ts";
import { besideOthers, createProject, download, repeat } from "./bystander.ts";

export async function largeAnswers(bench: Bench): Promise<void> {
  const instance = await bench.dugout();
  const { ask, sql } = instance;
  const prose = new Prose();
  const reads = (name: string, query: string, leastBytes: number): Promise<number> =>
    besideOthers(bench, instance, name, async () =>
      assert.ok((await download(instance, query)) > leastBytes),
    );
  for (const key of ["WEB", "LONG"]) await createProject(instance, key);
  const task = (project: string): string =>
    `createTask(input: { project: "${project}", title: "A", status: BACKLOG })`;

  const tasks = bench.size(200);
  await repeat(instance, tasks, () => task("WEB"));
  await repeat(
    instance,
    tasks,
    (n) => `addComment(input: { task: "WEB-${n + 1}", body: "${prose.next(100)}" })`,
  );
  await sql(
    `INSERT INTO "Entry" SELECT entry.* FROM "Entry" model, generate_series(1, 199) n,
       ${copies("entry", { id: id(4, "model.seq * 200 + n"), seq: "model.seq - n" })} WHERE model.kind = 'COMMENT'`,
  );
  await reads(
    "reads 200 threads of 200 comments at once",
    `{ project(key: "WEB") { tasks(first: 200) { nodes { key thread(last: 200) {
      nodes { id createdAt author { handle } ... on Comment { body } } } } } } }`,
    tasks * 200 * 100,
  );

  await repeat(instance, 1, () => task("LONG"));
  const comment = "mutation ($input: AddCommentInput!) { addComment(input: $input) { id } }";
  for (let n = 0; n < tasks; n++) await ask(comment, { input: { task: "LONG-1", body: prose.next(99_000) } });
  await reads(
    "reads a page of the longest comments, 20 MB",
    '{ task(id: "LONG-1") { thread(last: 200) { nodes { ... on Comment { body } } } } }',
    tasks * 99_000,
  );

  const folder = temporaryFolder();
  await git(folder, "init", "-q", "-b", "main");
  for (const branch of ["main", "dugout/web-1"]) {
    if (branch !== "main") await git(folder, "checkout", "-qb", branch);
    for (let n = 0; n < bench.size(1000); n++)
      await writeFile(join(folder, `${n}.txt`), prose.next(4000).replaceAll(". ", "\n"));
    await git(folder, "add", ".");
    await git(folder, "commit", "-qm", "Write the files");
  }
  await git(folder, "checkout", "-q", "main");
  await ask(`mutation { setRepository(input: { project: "WEB", url: ${JSON.stringify(folder)} }) { id } }`);
  await ask('mutation { openPullRequest(task: "WEB-1") { id } }');
  await reads(
    "reviews a branch that rewrites 1,000 files",
    '{ task(id: "WEB-1") { branch { diff { files { path patch } } } } }',
    100_000,
  );
}
