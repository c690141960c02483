import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { refused } from "@dugout/testkit/client";
import { plainRemote } from "@dugout/testkit/code";
import { removeTemporaryFolders } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { queuedOn } from "@dugout/testkit/runs";
import { afterAll, describe, expect, it } from "vitest";

afterAll(removeTemporaryFolders);
const dugout = useDugout();
const { admin } = dugout;

/** A task in review, whose engineer has pushed one commit. */
async function inReview({ agentsMayMerge = true } = {}) {
  const team = await dugout.team();
  const remote = await plainRemote();
  await admin.mutate("setRepository", { project: team.key, url: remote.url }, "id");
  await admin.ask(
    `mutation { setAgentsMayMerge(project: "${team.key}", allowed: ${agentsMayMerge}) { id } }`,
  );
  const task = await team.task();
  const pull = (client, verb: string, more = "") =>
    client.ask(`mutation { ${verb}PullRequest(task: "${task.key}" ${more}) { waitingOn } }`);
  const push = (files: Record<string, string>) => remote.push(`dugout/${task.key.toLowerCase()}`, files);
  await team.engineer.work(task, async (run) => {
    await push({ "README.md": "Changed\n" });
    await pull(run, "open");
    await run.updateTask(task, { status: "IN_REVIEW" });
  });
  return {
    team,
    task,
    remote,
    push,
    pull,
    member: await dugout.person(team.key, "MEMBER"),
    merge: (client, more = "") => pull(client, "merge", more),
    /** In a run that the agent starts for it. */
    async mergeAs(agent) {
      const run = await agent.start(task);
      return pull(run, "merge").finally(() => run.finish());
    },
    approve: (client, input = {}) => client.mutate("approveTask", { task: task.key, ...input }, "status"),
    branch: async (client = admin) =>
      (await client.task(task, "branch { head viewedHead approvedBy { handle } }")).branch,
    isMerged: async () => (await remote.git("show", "main:README.md")) === "Changed",
    items: async (client = admin) => (await client.inbox(task)).map((item) => item.text),
  };
}

describe("a person's approval", () => {
  it("merges, comments and finishes in one act, and may be repeated", async () => {
    const { team, task, merge, approve, isMerged, items } = await inReview({ agentsMayMerge: false });
    await team.reviewer.work(task, async (run) => {
      await refused(approve(run), "FORBIDDEN");
      expect(await merge(run)).toEqual({ waitingOn: "MERGE" });
    });
    expect([await isMerged(), await items()]).toEqual([false, [`${task.key} is ready to merge.`]]);
    for (const _ of [1, 2])
      expect(await approve(admin, { body: "Thanks.", idempotencyKey: "k" })).toEqual({ status: "DONE" });
    expect([await isMerged(), await items()]).toEqual([true, []]);
    expect((await admin.thread(task)).flatMap((entry) => entry.body ?? [])).toEqual(["Thanks."]);
    expect((await queuedOn(admin, task)).engineer).toBeUndefined();
  });

  it("merges nothing where the task could not be finished", async () => {
    const { team, task, approve, isMerged } = await inReview();
    await refused(approve(admin, { body: "Yes", replyTo: task.id }), "BAD_INPUT");
    await team.task({ parent: task.key });
    await refused(approve(admin), "OPEN_SUBTASKS");
    expect(await isMerged()).toBe(false);
  });

  it("is not what Done means: finishing over unmerged commits must be confirmed, by a person", async () => {
    const { team, task, isMerged } = await inReview();
    await refused(admin.updateTask(task, { status: "DONE" }), "UNMERGED");
    await refused(
      admin.mutate("addComment", { task: task.key, body: "Good", status: "DONE" }, "id"),
      "UNMERGED",
    );
    const confirmed = { status: "DONE", leaveUnmerged: true };
    await team.reviewer.work(task, (run) => refused(run.updateTask(task, confirmed), "UNMERGED"));
    await admin.updateTask(task, confirmed);
    expect([(await admin.task(task)).status, await isMerged()]).toEqual(["DONE", false]);
  });

  it("stops at commits that came after that person last looked", async () => {
    const { task, push, member, merge, approve, branch, isMerged } = await inReview();
    const view = async (client) =>
      client.ask(
        `mutation { markBranchViewed(task: "${task.key}", head: "${(await branch()).head}") { id } }`,
      );
    await view(admin);
    await view(member);
    await push({ "unseen.txt": "x\n" });
    await refused(merge(admin), "CONFLICT");
    await view(member);
    await refused(approve(admin), "CONFLICT");
    expect(await isMerged()).toBe(false);
    const [own, other] = [await branch(member), await branch(admin)];
    expect([own.viewedHead === own.head, other.viewedHead === other.head]).toEqual([true, false]);
    await approve(member);
    expect(await isMerged()).toBe(true);
  });
});

describe("an agent's merge", () => {
  it("needs another's approval, whoever the author makes assignee or reviewer", async () => {
    const { team, task, merge, mergeAs, isMerged, items } = await inReview();
    await team.reviewer.work(task, (run) => run.updateTask(task, { status: "IN_PROGRESS" }));
    await team.engineer.work(task, async (run) => {
      await refused(merge(run), "REVIEW_REQUIRED");
      await run.updateTask(task, { assignee: "captain" });
    });
    await refused(mergeAs(team.engineer), "REVIEW_REQUIRED");
    await admin.updateTask(task, { reviewer: "engineer" });
    expect(await mergeAs(team.engineer)).toEqual({ waitingOn: "MERGE" });
    expect(await items()).toEqual([`${task.key} is ready to merge. Nobody has reviewed it.`]);
    expect(await isMerged()).toBe(false);
    await mergeAs(team.reviewer);
    expect(await isMerged()).toBe(true);
  });

  it("needs none where an admin has turned `requireReview` off", async () => {
    const { team, mergeAs, isMerged } = await inReview();
    await admin.mutate("updateProject", { project: team.key, requireReview: false }, "id");
    await mergeAs(team.engineer);
    expect(await isMerged()).toBe(true);
  });

  it("can rest on an approval only of the present head", async () => {
    const { team, task, push, merge, mergeAs, branch, isMerged } = await inReview({ agentsMayMerge: false });
    await team.reviewer.work(task, merge);
    expect((await branch()).approvedBy).toEqual({ handle: "reviewer" });
    await push({ "late.txt": "x\n" });
    const allow = (allowed) =>
      admin.ask(`mutation { setAgentsMayMerge(project: "${team.key}", allowed: ${allowed}) { id } }`);
    await allow(true);
    await refused(mergeAs(team.engineer), "REVIEW_REQUIRED");
    expect((await branch()).approvedBy).toBeNull();
    await allow(false);
    await team.reviewer.work(task, merge);
    await allow(true);
    await mergeAs(team.engineer);
    expect(await isMerged()).toBe(true);
  });

  it("waits for a person's unread comment, and does not happen on a closed task", async () => {
    const { team, task, member, merge, isMerged } = await inReview();
    const run = await team.reviewer.claim(task);
    await member.comment(task, "Do NOT ship this today.");
    expect((await refused(merge(run), "CONFLICT")).message).toContain("Do NOT ship this today.");
    await admin.updateTask(task, { status: "CANCELLED" });
    await admin.comment(task, "@reviewer what did you find?");
    await refused(merge(await team.reviewer.claim(task)), "CONFLICT");
    expect(await isMerged()).toBe(false);
  });

  it("waits for the answer to a hand-back, and quotes it", async () => {
    const { team, task, member, merge, isMerged } = await inReview();
    const run = await team.reviewer.claim(task);
    await member.ask(`mutation { requestCancellation(task: "${task.key}", reason: "Do NOT send") { id } }`);
    for (const _ of [1, 2]) expect((await refused(merge(run), "CONFLICT")).message).toContain("Do NOT send");
    expect(await isMerged()).toBe(false);
  });

  it.each(["sent back", "closed"])("leaves to a person the commits that a person has %s", async (how) => {
    const { team, task, member, pull, merge, isMerged } = await inReview();
    const run = await team.reviewer.claim(task);
    await (how === "closed" ? pull(member, "close") : member.updateTask(task, { status: "IN_PROGRESS" }));
    expect(await merge(run)).toEqual({ waitingOn: "MERGE" });
    expect(await isMerged()).toBe(false);
  });

  it.each(["comments", "cancels"])(
    "tells a person who %s during the push that it went through",
    async (act) => {
      const { team, task, remote, merge, isMerged, items } = await inReview();
      await mkdir(join(remote.url, "hooks"), { recursive: true });
      const hook = "#!/bin/sh\ntouch pushing\nuntil [ -e go-on ] || [ ! -e HEAD ]; do sleep 0.05; done\n";
      await writeFile(join(remote.url, "hooks/pre-receive"), hook, { mode: 0o755 });
      const merging = merge(await team.reviewer.claim(task)).catch((error) => error.message);
      await expect.poll(() => existsSync(join(remote.url, "pushing"))).toBe(true);
      await (act === "comments"
        ? admin.comment(task, "Wait!")
        : admin.updateTask(task, { status: "CANCELLED" }));
      await writeFile(join(remote.url, "go-on"), "");
      await merging;
      expect([await isMerged(), await items()]).toEqual([
        true,
        [expect.stringContaining("was already under way")],
      ]);
    },
  );
});

describe("a review of code goes on", () => {
  it("once a merge conflict is resolved", async () => {
    const { team, task, remote, push, pull, merge } = await inReview();
    await remote.push("main", { "README.md": "Theirs\n" });
    await team.reviewer.work(task, (run) => refused(merge(run), "CONFLICT"));
    await team.engineer.work(task, async (run) => {
      await push({ "README.md": "Theirs\n" });
      await pull(run, "open");
    });
    expect(await queuedOn(admin, task)).toEqual({ reviewer: ["READY_FOR_REVIEW"] });
  });

  it.each(["asked for the merge", "came to no verdict"])(
    "once a change asked for by comment is committed, after the reviewer %s",
    async (how) => {
      const { team, task, push, pull, merge, items } = await inReview({ agentsMayMerge: false });
      await team.reviewer.work(task, how === "asked for the merge" ? merge : undefined);
      expect(await items()).toHaveLength(1);
      await admin.comment(task, "Add a licence.");
      await team.engineer.work(task, async (run) => {
        await push({ LICENSE: "MIT\n" });
        await pull(run, "open");
      });
      expect([await queuedOn(admin, task), await items()]).toEqual([{ reviewer: ["READY_FOR_REVIEW"] }, []]);
    },
  );

  it("with a person, once a person has closed its pull request", async () => {
    const { team, task, pull, merge, items } = await inReview({ agentsMayMerge: false });
    await team.reviewer.work(task, merge);
    await pull(admin, "close");
    expect([await queuedOn(admin, task), await items()]).toEqual([
      {},
      [expect.stringContaining("closed without a merge")],
    ]);
  });

  it("with its reviewer, once the repository is disconnected", async () => {
    const { team, task, merge, items } = await inReview({ agentsMayMerge: false });
    await team.reviewer.work(task, merge);
    await admin.ask(`mutation { removeRepository(project: "${team.key}") { id } }`);
    expect([await queuedOn(admin, task), await items()]).toEqual([{ reviewer: ["READY_FOR_REVIEW"] }, []]);
  });
});
