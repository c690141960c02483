import { connectExternal } from "@dugout/testkit/agents";
import { Client } from "@dugout/testkit/client";
import { Reviewing } from "@dugout/testkit/coach";
import { removeTemporaryFolders, type StartedCommand, startCommand } from "@dugout/testkit/command";
import { MemoryClient } from "@dugout/testkit/memory";
import { afterAll, expect, it } from "vitest";

const env = { DUGOUT_LEASE_SECONDS: "2" };
const LESSONS = ["Keep money as whole cents.", "Take locks in id order.", "Escape every path in a shell."];

let dugout: StartedCommand;

afterAll(async () => {
  await dugout?.stop();
  removeTemporaryFolders();
});

it("leaves each task exactly one summary and one commit, wherever in a review the server is killed", async () => {
  dugout = await startCommand({ env });
  const server = { url: dugout.url };
  const admin = new Client(server, dugout.adminToken);
  const coach = await connectExternal(admin, "HQ", "coach");
  const keys = ["A", "B", "C", "D", "E", "F"];
  const engineers = {};
  for (const key of keys) {
    await admin.mutate("createProject", { key, name: key }, "id");
    engineers[key] = await connectExternal(admin, key, "engineer");
  }

  const tasks: { key: string; lesson: string; evidence: string[] }[] = [];
  const review = async (task, run) => {
    const reviewing = new Reviewing(run, task, task.evidence);
    const files = [{ path: `docs/${task.key}.md`, content: "Notes\n" }];
    return reviewing.submit([reviewing.add(task.lesson)], { files });
  };

  // Each kill finds six reviews at different points: not claimed, claimed, being submitted, and answered.
  for (const [round, lesson] of LESSONS.entries()) {
    const batch: typeof tasks = [];
    for (const project of keys) {
      const { key } = await admin.createTask({ project, assignee: "engineer" });
      await engineers[project].work(key);
      await admin.updateTask(key, { status: "BACKLOG" });
      batch.push({ key, lesson, evidence: [(await admin.comment(key, "Wrong.")).id] });
      await admin.updateTask(key, { status: "DONE" });
    }
    tasks.push(...batch);
    const runs = await Promise.all(batch.slice(1).map((task) => coach.claim(task)));
    const submits = batch.slice(2).map((task, index) => review(task, runs[index + 1]).catch(() => null));
    await Promise.race(submits);
    await new Promise((resolve) => setTimeout(resolve, round * 4));
    await dugout.kill();
    const answered = (await Promise.all(submits)).filter(Boolean);

    dugout = await startCommand({ env, dataDir: dugout.dataDir });
    server.url = dugout.url;
    const stored = await Promise.all(batch.map((task) => admin.task(task, "review { id }")));
    for (const { id } of answered) expect(stored).toContainEqual({ review: { id } });
  }

  const offers = coach.subscribe("subscription { assignedRuns { id } }");
  const unreviewed = async () => {
    const left: string[] = [];
    for (const task of tasks) {
      if ((await admin.task(task, "review { id }")).review) continue;
      left.push(task.key);
      await coach
        .claim(task)
        .then((run) => review(task, run))
        .catch(() => null);
    }
    return left;
  };
  await expect.poll(unreviewed, { timeout: 60_000, interval: 200 }).toEqual([]);
  await offers.close();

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
