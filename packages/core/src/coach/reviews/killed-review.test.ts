import { connectExternal } from "@dugout/testkit/agents";
import { Client } from "@dugout/testkit/client";
import { Reviewing } from "@dugout/testkit/coach";
import { removeTemporaryFolders, startCommand } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { MemoryClient } from "@dugout/testkit/memory";
import { afterAll, expect, it } from "vitest";

const LESSONS = ["Keep money as whole cents.", "Take locks in id order.", "Escape every path in a shell."];

/** So long that no lease lapses, however slow the machine is, until the test moves the clock. */
const LEASE_SECONDS = 600;

// This server sets the board up and finishes the work. In between, the real command has its database, and is killed.
const dugout = useDugout({ leaseSeconds: LEASE_SECONDS, soleNode: false });
dugout.now = new Date();
afterAll(removeTemporaryFolders);

it("leaves each task exactly one summary and one commit, wherever in a review the server is killed", async () => {
  const { databaseUrl, secretKey, adminToken, dataDir } = dugout.settings;
  const env = {
    DUGOUT_DATABASE_URL: databaseUrl,
    DUGOUT_SECRET_KEY: secretKey,
    DUGOUT_ADMIN_TOKEN: adminToken,
    DUGOUT_LEASE_SECONDS: `${LEASE_SECONDS}`,
  };
  const server = { url: dugout.url };
  const admin = new Client(server, adminToken);
  const coach = await connectExternal(admin, "HQ", "coach");
  const keys = ["A", "B", "C", "D", "E", "F"];
  const engineers = {};
  for (const key of keys) {
    await admin.mutate("createProject", { key, name: key }, "id");
    engineers[key] = await connectExternal(admin, key, "engineer");
  }

  const tasks: { key: string; lesson: string; evidence: string[] }[] = [];
  for (const lesson of LESSONS) {
    for (const project of keys) {
      const { key } = await admin.createTask({ project, assignee: "engineer" });
      await engineers[project].work(key);
      await admin.updateTask(key, { status: "BACKLOG" });
      tasks.push({ key, lesson, evidence: [(await admin.comment(key, "Wrong.")).id] });
      await admin.updateTask(key, { status: "DONE" });
    }
  }
  const answered: { id: string }[] = [];
  const review = async (task, run) => {
    const reviewing = new Reviewing(run, task, task.evidence);
    const files = [{ path: `docs/${task.key}.md`, content: "Notes\n" }];
    return reviewing.submit([reviewing.add(task.lesson)], { files });
  };

  // Each kill finds six reviews at different points: not claimed, claimed, being submitted, and answered.
  const reviewAndDie = async (round: number, lesson: string) => {
    const command = await startCommand({ env, dataDir });
    dugout.onStop(command.kill);
    server.url = command.url;
    const batch = tasks.filter((task) => task.lesson === lesson);
    const runs = await Promise.all(batch.slice(1).map((task) => coach.claim(task)));
    const submits = batch.slice(2).map((task, index) => review(task, runs[index + 1]).catch(() => null));
    await Promise.race(submits);
    await new Promise((resolve) => setTimeout(resolve, round * 4));
    await command.kill();
    answered.push(...(await Promise.all(submits)).filter(Boolean));
  };
  await dugout.restart(async () => {
    for (const [round, lesson] of LESSONS.entries()) await reviewAndDie(round, lesson);
    dugout.now = new Date();
  });
  server.url = dugout.url;

  const stored = await Promise.all(tasks.map((task) => admin.task(task, "review { id }")));
  expect(answered.length).toBeGreaterThanOrEqual(LESSONS.length);
  for (const { id } of answered) expect(stored).toContainEqual({ review: { id } });
  await dugout.advance({ seconds: LEASE_SECONDS });
  for (const task of tasks.filter((_, index) => !stored[index].review))
    await review(task, await coach.claim(task));

  for (const task of tasks) {
    const summaries = (await admin.thread(task)).filter(({ author }) => author?.handle === "coach");
    const commits = await new MemoryClient(admin, task.key.split("-")[0]).history("", { task: task.key });
    expect([task.key, summaries.length, commits.map(({ paths }) => paths.length)]).toEqual([
      task.key,
      1,
      [2],
    ]);
    expect(await coach.queuedRun(task)).toBeUndefined();
  }
}, 180_000);
