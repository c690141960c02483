import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { refused } from "@dugout/testkit/client";
import { runSql } from "@dugout/testkit/cluster";
import { useDugout } from "@dugout/testkit/dugout";
import { upload } from "@dugout/testkit/files";
import { startReceiver } from "@dugout/testkit/receiver";
import { queuedOn } from "@dugout/testkit/runs";
import { columnsHolding, spellingsOf } from "@dugout/testkit/scan-tables";
import pg from "pg";
import { expect, it, onTestFinished } from "vitest";
import { writeBackup } from "./write-backup.ts";

const dugout = useDugout();
const { admin } = dugout;
const holding = (...words) => columnsHolding(dugout.settings.databaseUrl, ...words);
const search = (client, text) => client.ask(`{ search(text: "${text}") { excerpt } }`);

async function backupText() {
  const client = new pg.Client(dugout.settings.databaseUrl);
  const file = join(dugout.settings.dataDir, `${crypto.randomUUID()}.backup`);
  await client.connect();
  await writeBackup(client, file).finally(() => client.end());
  return gunzipSync(readFileSync(file)).toString("latin1").toLowerCase();
}

it("leaves a deleted comment's words in no table and no later backup", async () => {
  const team = await dugout.team();
  const coach = await dugout.agent("HQ", "coach");
  const receivers = [];
  for (const format of ["JSON", "SLACK"]) {
    const receiver = await startReceiver(admin, { format, project: team.key, inbox: true, taskEvents: true });
    onTestFinished(() => void receiver.stop());
    receivers.push(Object.assign(receiver, { status: 500 }));
  }
  const member = await dugout.person(team.key, "MEMBER");
  const [task, elsewhere] = [await team.task(), await team.task()];
  const words = ["zebrafirst", "pass4word", "zebrasecond", "zebrafile", "zebraline"];
  const first = `@engineer @${member.handle} the "zebrafirst" login\nis <admin> & pass4word, in C:\\new. Größe 😀`;
  const file = await upload(admin, team.key, "notes.csv", "What the zebrafile says is secret too", {
    // What Windows declares a CSV as.
    "content-type": "application/vnd.ms-excel",
  });
  const lines = [{ path: "a.ts", line: 1, body: "Here is the zebraline remark" }];
  const comment = await admin.comment(task, first, { attachments: [file.id], lines });
  await member.comment(task, "Noted, thanks", { replyTo: comment.id });
  await search(admin, "zebrafirst");

  const run = await team.engineer.claim(task);
  await run.report({
    log: [run.briefing, `← ${JSON.stringify(first)}`, "← What the zebrafile says is secret too", "Unrelated"],
  });
  await run.finish("SUCCEEDED", `I was told: ${first}`);
  const second = "Now it says zebrasecond and nothing more";
  await admin.editComment(comment, second);
  await admin.updateTask(task, { status: "DONE" });
  await coach.claim(task);
  const stranger = await team.engineer.claim(elsewhere);
  await stranger.report({
    log: [`← ${task.key} A task\n  ${JSON.stringify((await search(stranger, "zebrasecond"))[0].excerpt)}`],
  });
  expect(await holding(...words)).toEqual([
    "AttachmentChunk.bytes",
    "Briefing.text",
    "CommentVersion.body",
    "Delivery.body",
    "Entry.body",
    "Entry.lines",
    "LogLine.text",
    "Run.note",
    "SearchText.text",
  ]);
  expect(await backupText()).toContain("zebrafirst");

  await admin.deleteComment(comment);
  // An agent that is still running knows the words, and repeats them.
  await stranger.report({ log: ['→ bash {"command":"login pass4word"}', second] });
  await stranger.finish("SUCCEEDED", "I logged in with pass4word.");
  expect(await holding(...words)).toEqual([]);
  const backup = await backupText();
  expect(words.flatMap(spellingsOf).filter((word) => backup.includes(word))).toEqual([]);

  const logOf = async ({ run }) =>
    (await admin.ask(`{ run(id: "${run.id}") { log { text } } }`)).log.map(({ text }) => text);
  expect((await logOf(run)).slice(1)).toEqual(['← "[deleted]"', "← [deleted]", "Unrelated"]);
  expect((await logOf(stranger)).slice(1)).toEqual(['→ bash {"command":"login [deleted]"}', "[deleted]"]);
  expect((await admin.thread(task)).slice(0, 2)).toMatchObject([
    { __typename: "Notice", id: comment.id, text: expect.stringContaining("deleted a comment") },
    { body: "Noted, thanks", replyTo: null },
  ]);
  expect(await member.inbox(task)).toEqual([]);

  for (const receiver of receivers) receiver.status = 204;
  await expect
    .poll(async () => {
      await dugout.advance({ minutes: 1 });
      return receivers[0].messages.map(({ type }) => type);
    })
    .toEqual(expect.arrayContaining(["task.commented", "task.comment_edited", "task.comment_deleted"]));
  expect(JSON.stringify(receivers.map(({ messages }) => messages))).not.toContain("zebra");
});

it("replays no deleted words to a subscriber, and tells one who is live", async () => {
  const team = await dugout.team();
  const task = await team.task({ status: "BACKLOG" });
  const query = `subscription { taskEvents(project: "${team.key}", after: "1") { type entry { __typename } } }`;
  const live = admin.subscribe(query);
  const comment = await admin.comment(task, "Soon to be gone");
  expect(await live.next()).toEqual({ type: "COMMENTED", entry: { __typename: "Comment" } });
  await admin.deleteComment(comment);
  expect(await live.next()).toEqual({ type: "COMMENT_DELETED", entry: { __typename: "Notice" } });
  expect(await admin.subscribe(query).next()).toEqual({ type: "NOTICE", entry: { __typename: "Notice" } });
});

it("lets the author or an admin delete, and takes back the wake and the question", async () => {
  const team = await dugout.team();
  const task = await team.task();
  const [author, other] = [await dugout.person(team.key, "MEMBER"), await dugout.person(team.key, "MEMBER")];
  const question = await team.engineer.work(task, (run) => run.comment(task, "@admin May I?"));
  await refused(author.deleteComment(question), "FORBIDDEN");
  await admin.deleteComment(question);
  expect((await admin.task(task)).awaitingAdmin).toBe(false);
  expect(await admin.inbox(task)).toEqual([]);

  const [one, two] = [
    await author.comment(task, "@reviewer look"),
    await author.comment(task, "@reviewer again"),
  ];
  await refused(other.deleteComment(one), "FORBIDDEN");
  await author.deleteComment(one);
  expect(await queuedOn(admin, task)).toEqual({ reviewer: ["MENTION"] });
  await author.deleteComment(two);
  expect(await queuedOn(admin, task)).toEqual({});
  await refused(author.deleteComment(two), "NOT_FOUND");
});

it("says so if erasing fails, and finishes it in the sweep", async () => {
  const team = await dugout.team();
  const task = await team.task();
  const comment = await admin.comment(task, "The okapi is the password");
  await team.engineer.work(task);
  const sql = (text) => runSql(dugout.settings.databaseUrl, text);
  await sql(`ALTER TABLE "Briefing" ADD CONSTRAINT stuck CHECK (false) NOT VALID`);
  await refused(admin.deleteComment(comment), "UNAVAILABLE");
  expect(await holding("okapi")).toEqual(["Briefing.text", "PendingErasure.texts"]);
  await sql(`ALTER TABLE "Briefing" DROP CONSTRAINT stuck`);
  await dugout.advance({ seconds: 10 });
  expect(await holding("okapi")).toEqual([]);
});
