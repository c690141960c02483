import { runSql } from "@dugout/testkit/cluster";
import { useDugout } from "@dugout/testkit/dugout";
import { upload } from "@dugout/testkit/files";
import { pairRunner } from "@dugout/testkit/runners";
import { updateProject } from "@dugout/testkit/runs";
import { expect, it } from "vitest";

const dugout = useDugout();
const { admin } = dugout;
const sql = (text) => runSql(dugout.settings.databaseUrl, text);
const logOf = async ({ id }, page = "") =>
  (await admin.ask(`{ run(id: "${id}") { log${page && `(${page})`} { number text } } }`)).log;

async function logged(team, lines, task?) {
  const run = await team.engineer.claim(task ?? (await team.task()));
  for (let from = 0; from < lines.length; from += 100)
    await run.report({ log: lines.slice(from, from + 100) });
  await run.finish();
  return run.run;
}

it("compresses an ended run's log, which then pages as before and still loses a deleted comment", async () => {
  const team = await dugout.team();
  const task = await team.task();
  const comment = await admin.comment(task, "The password is hunter2-Xy91-kq");
  const lines = Array.from(
    { length: 700 },
    (_, index) => `${"Compiling the module and its tests. ".repeat(30)}${index}`,
  );
  const run = await logged(team, lines.with(400, comment.body), task);
  const pages = [
    "",
    "last: 3",
    "after: 230, first: 200",
    "before: 500, last: 200",
    "after: 699",
    "after: 700",
    "after: 5, before: 9",
    "first: 0",
  ];
  const read = () => Promise.all(pages.map((page) => logOf(run, page)));
  const before = await read();

  await dugout.advance({ hours: 2 });
  const [{ loose, packs, bytes }] = await sql(
    'SELECT (SELECT count(*) FROM "LogLine")::int AS loose, count(*)::int AS packs, sum(pg_column_size(lines))::int AS bytes FROM "LogPack"',
  );
  expect([loose, packs, bytes < lines.join("").length / 5]).toEqual([0, 3, true]);
  expect(await read()).toEqual(before);

  await admin.ask(`mutation { deleteComment(comment: "${comment.id}") { id } }`);
  expect((await logOf(run, "after: 400, first: 1"))[0].text).not.toContain("hunter2");
});

it("deletes a log only past an expiry that an admin has set, and spares one that a case or a rule cites", async () => {
  const [team, other] = [await dugout.team(), await dugout.team()];
  const [plain, ofCase, elsewhere] = [
    await logged(team, ["plain"]),
    await logged(team, ["of a case"]),
    await logged(other, ["elsewhere"]),
  ];
  await admin.mutate("createCase", { run: ofCase.id, command: "false" }, "id");

  const task = await team.task();
  const ofRule = await logged(team, ["of a rule"], task);
  const correction = await admin.comment(task, "Use cents.");
  await team.engineer.work(task, (run) => run.updateTask(task, { status: "DONE" }));
  const add = {
    agent: "engineer",
    text: "Store money in cents.",
    addsCheck: false,
    evidence: [correction.id, ofRule.id],
  };
  const review = await (await dugout.agent("HQ", "coach")).claim(task);
  await review.mutate("submitReview", { summary: "Corrected.", rules: [{ add }] }, "id");

  await updateProject(admin, team.key, { limits: { logDays: 30 } });
  await dugout.advance({ days: 29 });
  expect(await logOf(plain)).toEqual([{ number: 1, text: "plain" }]);
  for (const _ of [1, 2]) await dugout.advance({ days: 2 });
  expect(
    (await Promise.all([plain, ofCase, ofRule, elsewhere].map((run) => logOf(run))))
      .flat()
      .map(({ text }) => text),
  ).toEqual([expect.stringContaining("deleted after 30 days"), "of a case", "of a rule", "elsewhere"]);
});

it("refuses an upload past the project's quota, and shows what takes the room", async () => {
  const key = await dugout.project();
  await updateProject(admin, key, { limits: { uploadMegabytes: 1 } });
  await upload(admin, key, "first.txt", "x".repeat(600_000));
  await expect(upload(admin, key, "second.txt", "x".repeat(600_000))).rejects.toThrow("may take 1 MB");
  const { freeBytes, parts, uploads } = await admin.ask(
    "{ storage { freeBytes parts { name bytes } uploads { bytes project { key } } } }",
  );
  expect(uploads).toEqual([{ bytes: 600_000, project: { key } }]);
  const used = parts.filter(({ bytes }) => bytes > 0).map(({ name }) => name);
  expect(used).toEqual(expect.arrayContaining(["Attachments", "Run logs", "The memory's Git repository"]));
  expect([freeBytes > 0, used.includes("Backups")]).toEqual([true, false]);
});

it("holds the quota against uploads that arrive together", async () => {
  const key = await dugout.project();
  await updateProject(admin, key, { limits: { uploadMegabytes: 1 } });
  let finish;
  const body = new ReadableStream({
    start(stream) {
      stream.enqueue(Buffer.alloc(600_000));
      finish = () => stream.close();
    },
  });
  const slow = upload(admin, key, "slow.bin", body);
  await expect.poll(() => sql(`SELECT FROM "Attachment" WHERE name = 'slow.bin'`)).toHaveLength(1);
  await upload(admin, key, "quick.txt", "x".repeat(600_000));
  finish();
  await expect(slow).rejects.toThrow("may take 1 MB");
  expect(await sql(`SELECT FROM "Attachment" WHERE name = 'slow.bin'`)).toEqual([]);
});

it("keeps no readable copy of a token once its pairing is over", async () => {
  const copies = () => sql('SELECT FROM "Pairing" WHERE "sealedToken" IS NOT NULL');
  await pairRunner(dugout, admin);
  expect(await copies()).toHaveLength(1);
  await dugout.advance({ hours: 1 });
  expect(await copies()).toEqual([]);
});

it("warns the global admins once while the disk is low, and again when the room has halved", async () => {
  const warnings = async (diskWarningMb) => {
    Object.assign(dugout.core.settings, { diskWarningMb });
    await dugout.advance({ seconds: 15 });
    const { nodes } = await admin.ask("{ inbox(first: 200) { nodes { id text } } }");
    return nodes.filter(({ text }) => text.includes("MB left")).map(({ id }) => id);
  };
  // The mark moves in place of the free room, and stays well away from any halving.
  const mark = ((await admin.ask("{ storage { freeBytes } }")).freeBytes / 1e6) * 1.4;
  const first = await warnings(mark);
  expect(first).toHaveLength(1);
  await dugout.restart(() => Object.assign(dugout.settings, { diskWarningMb: mark }));
  expect(await warnings(mark)).toEqual(first);

  await admin.ask(`mutation { markInboxRead(items: ["${first[0]}"]) { id } }`);
  expect(await warnings(mark)).toEqual([]);
  expect(await warnings(mark * 2)).toHaveLength(1);
  expect(await warnings(1)).toEqual([]);
});
