// The memory's largest requests: diffs, blame, merges and a push.
import assert from "node:assert/strict";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { temporaryFolder } from "@dugout/testkit/command";
import { git } from "@dugout/testkit/git";
import type { Bench } from "../harness/bench.ts";
import type { Instance } from "../harness/instance.ts";
import { Prose } from "../harness/prose.ts";
import { besideOthers, createProject, download } from "./bystander.ts";

const DOCS = "projects/web/docs";
const WRITE = "mutation ($input: WriteMemoryInput!) { writeMemory(input: $input) { commit { oid } } }";
const prose = new Prose();

const rows = (count: number, width: number): string[] =>
  Array.from({ length: count }, (_, n) => `| ${prose.next(width).slice(0, width)} | ${n} |\n`);

export async function largeFiles(bench: Bench): Promise<void> {
  const instance = await bench.dugout();
  const { ask } = instance;
  for (const key of ["WEB", "OTHER"]) await createProject(instance, key);
  const save = async (files: Record<string, string[]>, base?: string): Promise<string> => {
    const input = {
      base: base ?? (await ask("{ memoryHead }")),
      message: "Edit",
      files: Object.entries(files).map(([name, lines]) => ({
        path: `${DOCS}/${name}.md`,
        content: lines.join(""),
      })),
    };
    return (await ask<{ commit: { oid: string } }>(WRITE, { input })).commit.oid;
  };
  const beside = (name: string, work: () => Promise<unknown>): Promise<number> =>
    besideOthers(bench, instance, name, work);
  const open = async (oid: string): Promise<void> =>
    assert.ok(
      (await download(instance, `{ commit(oid: "${oid}") { files { path additions patch } } }`)) > 1000,
    );

  const tables = Array.from({ length: bench.size(100) }, (_, n) => [`table-${n}`, rows(700, 38)] as const);
  await save(Object.fromEntries(tables));
  const sorted = await save(Object.fromEntries(tables.map(([name, lines]) => [name, lines.toSorted()])));
  await beside("opens a commit of 100 re-sorted 34 kB tables", () => open(sorted));
  await save(
    Object.fromEntries(tables.map(([name, lines]) => [name, [...lines.toSorted(), "\nThe end.\n"]])),
  );
  await beside("reverts it past a later edit", () =>
    ask(`mutation { revertCommit(oid: "${sorted}") { commit { oid } } }`).catch(isConflict),
  );

  const long = rows(20_000, 38);
  for (let n = 0; n < bench.size(80); n++) {
    for (const at of [n, long.length - 1 - n]) long[at] = `Revision ${n}, line ${at}\n`;
    await save({ long });
  }
  const blame = `{ memoryFile(path: "${DOCS}/long.md") { blame { startLine commit { oid } } } }`;
  await beside("blames a 1 MB file of 80 revisions", async () =>
    assert.equal((await ask<{ blame: object[] }>(blame)).blame.length, 2 * bench.size(80) + 1),
  );

  const digits = Array.from({ length: 500_000 }, (_, n) => `${(n * n) % 7}\n`);
  const base = await save({ digits });
  const ends = await save({ digits: ["a\n", ...digits, "b\n"] });
  await beside("opens a change of a file of 500,000 lines", () =>
    download(instance, `{ commit(oid: "${ends}") { files { patch } } }`),
  );
  await beside("has an edit of that file merged", () => save({ digits: digits.with(250_000, "c\n") }, base));
  await push(bench, instance);
}

async function push(bench: Bench, instance: Instance): Promise<void> {
  const { url, adminToken, ask } = instance;
  const clone = temporaryFolder();
  await git(clone, "clone", "-q", `${url.replace("//", `//admin:${adminToken}@`)}/memory.git`, ".");
  await mkdir(join(clone, DOCS, "pushed"));
  for (let n = 0; n < bench.size(450); n++)
    await writeFile(join(clone, DOCS, `pushed/${n}.md`), `${rows(640, 92).join("")}Number${n}.\n`);
  await git(clone, "add", ".");
  await git(clone, "commit", "-qm", "Add the documents");
  const search = (text: string, project: string): Promise<object[]> =>
    ask(`{ search(text: "${text}", project: "${project}") { excerpt } }`);
  const indexed = async (): Promise<void> => {
    const done =
      'SELECT FROM "SearchCursor" WHERE commit = (SELECT max(number) FROM "Commit") AND path IS NULL';
    while ((await instance.sql(done)).length === 0) await sleep(500);
    assert.equal((await search("Number0", "WEB")).length, 1);
  };

  await ask(
    'mutation { createTask(input: { project: "OTHER", title: "A walrus", status: BACKLOG }) { id } }',
  );
  await search("walrus", "WEB");
  await besideOthers(bench, instance, "pushes 450 documents, 29 MB", () => git(clone, "push", "-q"));
  await besideOthers(
    bench,
    instance,
    "has them indexed (the others search another project)",
    indexed,
    async () => assert.equal((await search("walrus", "OTHER")).length, 1),
  );
}

function isConflict(error: Error): void {
  assert.match(error.message, /overlap this change/);
}
