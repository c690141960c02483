import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { settled, useProvider } from "@dugout/testkit/models";
import { call } from "@dugout/testkit/provider";
import { describe, expect, it } from "vitest";
import { startSample } from "./start-sample.ts";

async function sample(dugout, stopAt?: string) {
  const lines: string[] = [];
  const stopping = new AbortController();
  const print = (line) => {
    lines.push(line);
    if (stopAt && line.startsWith(stopAt)) stopping.abort();
  };
  await startSample({
    core: dugout.core,
    url: dugout.url,
    token: dugout.admin.token,
    print,
    signal: stopping.signal,
  });
  return lines.join("\n");
}

const summaryOf = async (dugout, task) =>
  (await dugout.admin.task(task, "review { summary { body } }")).review?.summary.body;

async function finishedByAnAgent(dugout) {
  const team = await dugout.team();
  const task = await team.task();
  await team.engineer.work(task, (run) => run.updateTask(task, { status: "DONE" }));
  return task;
}

describe("on an instance with no credential", () => {
  const dugout = useDugout();

  it("tells the loop with the Coach's diff, and leaves a real task's review waiting", async () => {
    const real = await finishedByAnAgent(dugout);
    const story = await sample(dugout);
    expect(story).toMatch(
      /Task: SAMPLE-1.*\+Keep money in whole cents.*now holds:.*whole cents.*0 of 5.*5 of 5.*BETTER.*nothing about a real model.*The loop is complete/s,
    );
    expect((await dugout.admin.runs(real)).map((run) => run.agent.handle)).toEqual(["engineer"]);
    expect(await dugout.admin.ask("{ credentials { id } }")).toEqual([]);
    for (const task of ["SAMPLE-1", "SAMPLE-2"]) {
      const comments = (await dugout.admin.thread(task)).filter((entry) => entry.body);
      expect(comments.length).toBeGreaterThan(2);
      expect(comments.filter(({ body }) => !body.includes("(scripted)"))).toEqual([]);
    }
  });

  it("only shows the result again the second time", async () => {
    const head = await dugout.admin.ask("{ memoryHead }");
    expect(await sample(dugout)).toMatch(
      /run here before.*\+Keep money in whole cents.*The loop is complete.*SAMPLE\/trials\//s,
    );
    expect(await dugout.admin.ask("{ memoryHead }")).toBe(head);
  });

  it("lets only a global admin take a review, and only one that waits", async () => {
    const admin = await dugout.person("P1", "ADMIN");
    await refused(admin.ask('mutation { claimReview(task: "P1-1") { token } }'), "FORBIDDEN");
    await refused(dugout.admin.ask('mutation { claimReview(task: "SAMPLE-1") { token } }'), "CONFLICT");
  });

  describe("and then a credential", () => {
    const provider = useProvider(dugout);

    it("needs nothing else for real work and real reviews, in the sample's project too", async () => {
      await expect.poll(() => summaryOf(dugout, "P1-1")).toBe("A clean task.");
      provider.script({ agent: "engineer" }, call("update_task", { status: "DONE" }));
      const task = await dugout.admin.createTask({ project: "SAMPLE", assignee: "engineer" });
      await expect.poll(() => summaryOf(dugout, task)).toBe("A clean task.");
      expect(new Set(provider.requests.map((request) => request.task))).toEqual(
        new Set(["P1-1", "SAMPLE-3"]),
      );
    });
  });
});

describe("on an instance whose Coach has a model", () => {
  const dugout = useDugout();
  const provider = useProvider(dugout);

  it("calls no model and leaves the Coach working, whether it is cut off or finishes", async () => {
    for (const stopAt of ["1.", "2.", "4."]) expect(await sample(dugout, stopAt)).not.toContain("complete");
    expect(await sample(dugout)).toMatch(/project SAMPLE4.*The loop is complete/s);
    await dugout.advance({ hours: 1 });
    await settled(dugout, "SAMPLE4-2");
    expect(provider.requests).toEqual([]);

    const real = await finishedByAnAgent(dugout);
    await expect.poll(() => summaryOf(dugout, real)).toBe("A clean task.");
  });
});
