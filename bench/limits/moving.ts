import { randomBytes } from "node:crypto";
import { createReadStream, createWriteStream, statSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { temporaryFolder } from "@dugout/testkit/command";
import { putFiles } from "@dugout/testkit/git-host";
import type { Bench } from "../harness/bench.ts";
import { BYTES, type Capped, MB, spaces } from "../harness/capped.ts";
import { Prose } from "../harness/prose.ts";

export async function imports(server: Capped, bench: Bench): Promise<void> {
  const prose = new Prose();
  const descriptions = Array.from({ length: 1000 }, () =>
    prose.next(1950).replace(/["\n]/g, " ").slice(0, 1950),
  );
  async function sheet(rows: number, describe: (index: number) => string): Promise<() => Promise<string>> {
    const file = join(temporaryFolder(), "tasks.csv");
    await pipeline(function* () {
      yield "Key,Title,Description\n";
      for (let from = 0; from < rows; from += 500)
        yield Array.from(
          { length: Math.min(500, rows - from) },
          (_, at) => `T-${from + at + 1},Task ${from + at},"${describe(at)}"\n`,
        ).join("");
    }, createWriteStream(file));
    return () =>
      server.send(
        `/import?project=WEB&name=tasks.csv&size=${statSync(file).size}`,
        createReadStream(file),
        BYTES,
      );
  }
  const count = bench.size(250_000);
  const name = `an import of ${count.toLocaleString("en")} tasks in ${count / 500} MB`;
  await server.accepts(
    name,
    await sheet(count, (at) => descriptions[at] as string),
    new RegExp(`"added":\\{"tasks":${count}\\b`),
  );
  await server.accepts(
    "its export",
    () => server.command("export", join(temporaryFolder(), "web.tar.gz"), "--project", "WEB"),
    /^0 /,
  );
  await server.accepts(
    "its list as CSV",
    () => server.send("/tasks.csv"),
    new RegExp(`^200 .*"WEB-${count}"`, "s"),
  );
  await server.refuses("an import of 5,000 MB", () =>
    server.send(`/import?project=WEB&name=tasks.csv&size=${5e9}`, spaces(4768), BYTES),
  );
  await server.refuses("2,500,000 tasks", await sheet(2_500_000, () => ""));
  const endless =
    (name: string, start: string): (() => Promise<string>) =>
    () =>
      server.send(
        `/import?project=WEB&name=${name}&size=${start.length + 400 * MB}`,
        [start, ...spaces(400)],
        BYTES,
      );
  await server.refuses(
    "one cell of 400 MB",
    endless("tasks.csv", 'Title,Description\nA task,"x'),
    /TOO_LARGE|BAD_INPUT/,
  );
  await server.refuses(
    "one JSON text of 400 MB",
    endless("issues.json", '[{"number":1,"title":"A task","body":"x'),
    /TOO_LARGE|BAD_INPUT/,
  );
}

/** Files that do not compress, and the longest comments, out of one project and into another. */
export async function archives(server: Capped, bench: Bench): Promise<void> {
  const { ask, sql } = server.instance;
  const attachments: string[] = [];
  while (attachments.length < bench.size(17)) {
    const answer = await server.send("/files?project=WEB&name=large.bin", randomBytes(25 * MB), BYTES);
    attachments.push(JSON.parse(answer.slice(4)).id);
  }
  await ask("mutation ($input: CreateTaskInput!) { createTask(input: $input) { id } }", {
    input: { project: "WEB", title: "Large", status: "BACKLOG", attachments },
  });
  await ask("mutation ($input: AddCommentInput!) { addComment(input: $input) { id } }", {
    input: { task: "WEB-1", body: `${"Long words. ".repeat(8333)}語` },
  });
  async function exportWith(copies: number, name: string): Promise<() => Promise<string>> {
    await sql(`DELETE FROM "Entry" WHERE seq > 1000;
      CREATE TEMPORARY TABLE copies AS SELECT entry.*, copy FROM "Entry" entry, generate_series(2, ${copies}) copy WHERE kind = 'COMMENT';
      UPDATE copies SET id = gen_random_uuid(), seq = seq + copy * 1000;
      ALTER TABLE copies DROP copy;
      INSERT INTO "Entry" SELECT * FROM copies`);
    const file = join(temporaryFolder(), "web.tar.gz");
    await server.accepts(name, () => server.command("export", file, "--project", "WEB"), /^0 /);
    return () => server.command("import", file, "--project", "NEW", "--json");
  }
  await ask('mutation { createProject(input: { key: "NEW", name: "New", template: "blank" }) { id } }');
  const tooLong = await exportWith(
    2000,
    `an export of ${attachments.length * 25} MB of files and a thread of 200 MB`,
  );
  await server.refuses("its import, which is too long for this heap", tooLong, /^1 .*tasks\/WEB-1\.json/s);
  const longest = await exportWith(165, "the same with a thread of 16 MB");
  await server.accepts("its import", longest, /^0 .*"comments": ?165\b/s);
}

export async function skills(server: Capped, bench: Bench): Promise<void> {
  async function folder(files: number, bytes: number): Promise<() => Promise<string>> {
    const skill = (index: number): string =>
      `---\nname: s${index / 10}\ndescription: Does job ${index}.\n---\n${randomBytes(bytes / 2).toString("hex")}\n`;
    const contents = Array.from({ length: files }, (_, index) => [
      `s${Math.floor(index / 10)}/${index % 10 === 0 ? "SKILL" : index % 10}.md`,
      skill(index),
    ]);
    const path = await putFiles(join(temporaryFolder(), "skills"), Object.fromEntries(contents));
    return () => server.command("import", path, "--project", "WEB");
  }
  const count = bench.size(10_000);
  await server.accepts(
    `a folder of ${count.toLocaleString("en")} files of skills in ${(count * 3200) / 1e6} MB`,
    await folder(count, 3200),
    /^0 .*Imported/s,
  );
  await server.refuses("one of 320 MB", await folder(320, 1_000_000), /^1 .*32 MB/s);
}
