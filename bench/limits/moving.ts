import { randomBytes } from "node:crypto";
import { createReadStream, createWriteStream, statSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { temporaryFolder } from "@dugout/testkit/command";
import { putFiles } from "@dugout/testkit/git-host";
import type { Bench } from "../harness/bench.ts";
import { BYTES, type Capped, MB, spaces } from "../harness/capped.ts";
import { Prose } from "../harness/prose.ts";

/** The most that a server with this heap takes. */
const MOST = { tasks: 100_000, commentsEach: 5 };

/** Writes the file now, so that the call times only the server. */
async function importOf(
  server: Capped,
  query: string,
  head: string,
  count: number,
  line: (index: number) => string,
): Promise<() => Promise<string>> {
  const file = join(temporaryFolder(), "tasks");
  await pipeline(function* () {
    yield head;
    for (let from = 0; from < count; from += 500)
      yield Array.from({ length: Math.min(500, count - from) }, (_, at) => line(from + at + 1)).join("");
  }, createWriteStream(file));
  const path = `/import?project=WEB&${query}&size=${statSync(file).size}`;
  return () => server.send(path, createReadStream(file), BYTES);
}

/** One file that is at the limits of bytes, tasks, comments and links together. */
export async function imports(server: Capped, bench: Bench): Promise<void> {
  const prose = new Prose();
  const texts = (length: number): string[] =>
    Array.from({ length: 1000 }, () =>
      prose
        .next(2 * length)
        .replace(/[^\w,.]/g, " ")
        .slice(0, length),
    );
  const [descriptions, comments] = [texts(3900), texts(200)];
  const count = bench.size(MOST.tasks);
  const row = (number: number): string => {
    const said = Array.from({ length: MOST.commentsEach }, (_, at) => `"${comments[(number + at) % 1000]}"`);
    return `T-${number},Task ${number},"${descriptions[number % 1000]}",T-${number - 1},${said}\n`;
  };
  const head = `Key,Title,Description,Blocked by${",Comment".repeat(MOST.commentsEach)}\n`;
  await server.accepts(
    `an import of ${count.toLocaleString("en")} tasks, each with five comments and a blocker, in ${count / 200} MB`,
    await importOf(server, "name=tasks.csv", head, count, row),
    new RegExp(
      `"added":\\{"tasks":${count},"comments":${count * MOST.commentsEach},.*"blockers":${count - 1}\\}`,
    ),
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
}

export async function oversizedImports(server: Capped): Promise<void> {
  await server.refuses("an import of 5,000 MB", () =>
    server.send(`/import?project=WEB&name=tasks.csv&size=${5e9}`, spaces(4768), BYTES),
  );
  const sheet = (head: string, rows: number, cells: string): Promise<() => Promise<string>> =>
    importOf(server, "name=tasks.csv", `Title${head}\n`, rows, (number) => `Task ${number}${cells}\n`);
  await server.refuses("2,500,000 tasks", await sheet("", 2_500_000, ""), /100,000 tasks/);
  const fifty = (cell: string): string => `,${cell}`.repeat(50);
  await server.refuses(
    "5,000,000 comments",
    await sheet(fifty("Comment"), 100_000, fifty("Yes")),
    /500,000 comments/,
  );
  await server.refuses(
    "5,000,000 links",
    await sheet(fifty("Blocked by"), 100_000, fifty("A")),
    /100,000 parents/,
  );
  const endless =
    (name: string, start: string): (() => Promise<string>) =>
    () =>
      server.send(
        `/import?project=WEB&name=${name}&size=${start.length + 400 * MB}`,
        [start, ...spaces(400)],
        BYTES,
      );
  await server.refuses("one cell of 400 MB", endless("tasks.csv", 'Title,Description\nA task,"x'), /5 MB/);
  await server.refuses(
    "one JSON text of 400 MB",
    endless("issues.json", '[{"number":1,"title":"A task","body":"x'),
    /5 MB/,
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
  // The thread comes first in the archive, so that its refusal shows whether the server waits for the files.
  for (const task of [{ title: "Long" }, { title: "Large", attachments }])
    await ask("mutation ($input: CreateTaskInput!) { createTask(input: $input) { id } }", {
      input: { project: "WEB", status: "BACKLOG", ...task },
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

/** A large memory, whose files and bundle an export must not hold all at once. */
export async function bundles(server: Capped, bench: Bench): Promise<void> {
  const { ask } = server.instance;
  const commits = bench.size(20);
  for (let commit = 0; commit < commits; commit++) {
    const files = Array.from({ length: 7 }, (_, index) => ({
      path: `projects/web/docs/${commit}-${index}.md`,
      content: randomBytes(500_000).toString("hex"),
    }));
    await ask("mutation ($input: WriteMemoryInput!) { writeMemory(input: $input) { commit { oid } } }", {
      input: { base: await ask("{ memoryHead }"), message: "Large", files },
    });
  }
  await server.accepts(
    `an export of ${commits * 7} MB of documents with their history`,
    () => server.command("export", join(temporaryFolder(), "web.tar.gz"), "--project", "WEB"),
    /^0 /,
  );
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
