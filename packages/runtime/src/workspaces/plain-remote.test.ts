import { existsSync } from "node:fs";
import { mkdir, rename, rm, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { refused } from "@dugout/testkit/client";
import { CodeTeam, commitScript, plainRemote, shell } from "@dugout/testkit/code";
import { removeTemporaryFolders } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { ended, settled, useProvider } from "@dugout/testkit/models";
import { call } from "@dugout/testkit/provider";
import { checkedCase } from "@dugout/testkit/replays";
import { afterAll, expect, test } from "vitest";

afterAll(removeTemporaryFolders);
const dugout = useDugout();
const provider = useProvider(dugout);
const { admin } = dugout;
const branchOf = (task: string) => `dugout/${task.toLowerCase()}`;

async function project(files?: Record<string, string>) {
  const remote = await plainRemote(files);
  const team = await new CodeTeam(admin, provider).start({ url: remote.url });
  return { remote, team, task: await team.task() };
}

test("Dugout shows the diff and merges, for a member and only at the head that was seen", async () => {
  const { remote, team, task } = await project({ "old.txt": "1\n2\n3\n", "gone.txt": "x\n", link: "a\n" });
  await remote.push(
    branchOf(task),
    {
      "naïve \t name.txt": "diff --git a b\n",
      "image.bin": Buffer.from([0, 1]),
      "z.txt": "z\n".repeat(150_000),
    },
    async (clone) => {
      await rename(join(clone, "old.txt"), join(clone, "new.txt"));
      for (const name of ["gone.txt", "link"]) await rm(join(clone, name));
      await symlink("new.txt", join(clone, "link"));
    },
  );
  await remote.push("main", { "other.txt": "meanwhile\n" });
  const { head, pullRequest } = await team.pull("open", task);
  expect(pullRequest).toEqual({ state: "OPEN", number: null, url: null });
  const { diff } = await team.branch(
    task,
    "diff { truncated files { path oldPath change additions deletions patch } }",
  );
  expect(diff.truncated).toBe(true);
  expect(diff.files.map(Object.values)).toEqual([
    ["gone.txt", null, "DELETED", 0, 1, "@@ -1 +0,0 @@\n-x\n"],
    ["image.bin", null, "ADDED", 0, 0, null],
    ["link", null, "MODIFIED", 1, 1, expect.stringMatching(/-a\n.*\+new.txt/s)],
    ["naïve \t name.txt", null, "ADDED", 1, 0, "@@ -0,0 +1 @@\n+diff --git a b\n"],
    ["new.txt", "old.txt", "RENAMED", 0, 0, ""],
    ["z.txt", null, "ADDED", 150_000, 0, null],
  ]);

  await refused(team.pull("merge", task, "", await dugout.person(team.key, "VIEWER")), "FORBIDDEN");
  await refused(team.pull("merge", task, "", await dugout.person()), "NOT_FOUND");
  const member = await dugout.person(team.key, "MEMBER");
  await remote.push(branchOf(task), { "late.txt": "late\n" });
  await refused(team.pull("merge", task, `head: "${head}"`, member), "CONFLICT");
  expect(await team.pull("merge", task, "", member)).toMatchObject({
    unmergedCommits: 0,
    pullRequest: { state: "MERGED" },
  });
  expect(await remote.git("log", "-1", "--format=%an: %s", "main")).toBe(
    `${member.handle}: Merge ${task}: A task`,
  );
  expect(await remote.git("show", "main:late.txt", "main:other.txt")).toBe("late\nmeanwhile");
});

test("a sub-task starts from its parent's branch, and an agent merges there but not into main unless allowed", async () => {
  const { remote, team, task } = await project();
  await admin.mutate("updateProject", { project: team.key, requireReview: false }, "id");
  await team.turn(task, shell(commitScript("parent.txt", "parent")));
  const child = await team.task({ parent: task });
  const results = await team.turn(
    child,
    shell(`cat parent.txt && ${commitScript("child.txt", "child")}`),
    call("merge_pull_request"),
    call("update_task", { status: "DONE" }),
  );
  expect(results.slice(0, 2)).toEqual([
    "parent",
    `The pull request from ${branchOf(child)} into ${branchOf(task)} is merged.`,
  ]);
  await settled(dugout, task);
  expect(await team.turn(task, shell("cat child.txt"), call("merge_pull_request"))).toEqual([
    "child",
    expect.stringMatching(/^A person has been asked to merge .* Only a person merges into main/),
  ]);

  await admin.ask(`mutation { setAgentsMayMerge(project: "${team.key}", allowed: true) { id } }`);
  await team.turn(task, call("merge_pull_request"), call("update_task", { status: "DONE" }));
  expect((await admin.task(task)).status).toBe("DONE");
  expect(await remote.git("show", "main:child.txt")).toBe("child");
  expect((await admin.inbox(task)).map((item) => item.kind)).toEqual(["DONE"]);
});

test("a parent without commits of its own cannot be finished once a sub-task has merged into it", async () => {
  const { team, task } = await project();
  await admin.mutate("updateProject", { project: team.key, requireReview: false }, "id");
  await team.turn(task);
  const child = await team.task({ parent: task });
  await team.turn(child, shell(commitScript("child.txt", "child")), call("merge_pull_request"));
  expect(await team.branch(task)).toMatchObject({ unmergedCommits: 2 });
  await team.grant({ workspace: false });
  const results = team.next(task, "engineer", call("read_diff"), call("update_task", { status: "DONE" }));
  await admin.updateTask(child, { status: "DONE" });
  await settled(dugout, task);
  expect(results).toEqual([expect.stringContaining("+child"), expect.stringContaining("UNMERGED")]);
});

test("a commit that no git command on the line made still holds the task open", async () => {
  const { team, task } = await project({ "release.sh": commitScript("a.txt", "a") });
  expect(
    (await team.turn(task, shell("sh release.sh"), call("update_task", { status: "DONE" })))[1],
  ).toContain("UNMERGED");
});

test("a merge conflict names the files and the fix, wakes the assignee and can be mended", async () => {
  const { remote, team, task } = await project();
  await team.turn(task, shell(commitScript("README.md", "mine")));
  await remote.push("main", { "README.md": "theirs\n" });
  team.next(task, "engineer", shell(`git merge origin/main; ${commitScript("README.md", "both")}`));
  await refused(team.pull("merge", task), "CONFLICT");
  expect(await team.notices(task)).toContain(
    "conflicts with main in README.md. In the task's checkout, run `git merge origin/main`",
  );
  expect((await settled(dugout, task))[0].reasons).toEqual(["SENT_BACK"]);
  expect(await team.pull("merge", task)).toMatchObject({ problem: null, unmergedCommits: 0 });
  expect(await remote.git("show", "main:README.md")).toBe("both");
});

test("an agent may rewrite its own commits, and never overwrites a person's", async () => {
  const { remote, team, task } = await project();
  const results = await team.turn(
    task,
    shell(commitScript("a.txt", "a")),
    shell("git commit -q --amend -m Amended; git push origin HEAD"),
    async () => {
      expect(await remote.git("log", "-1", "--format=%an: %s", branchOf(task))).toBe("Engineer: Amended");
      await remote.push(branchOf(task), { "person.txt": "person\n" });
      return shell(commitScript("b.txt", "b"));
    },
    shell(`git fetch -q && git merge -q origin/${branchOf(task)}`),
  );
  expect(results[1]).toContain("There is no need to push");
  expect(results[2]).toContain("was rejected: the remote has commits that the checkout lacks");
  expect(await team.notices(task)).toContain(`Run \`git merge origin/${branchOf(task)}\``);
  expect(await remote.git("ls-tree", "--name-only", branchOf(task))).toBe(
    "README.md\na.txt\nb.txt\nperson.txt",
  );
  expect(await team.branch(task)).toMatchObject({ unpushed: false, problem: null });
});

test("a push that the remote declines is told once, keeps the commits and goes through when mended", async () => {
  const { remote, team, task } = await project();
  const hook = join(remote.url, "hooks/pre-receive");
  await mkdir(join(remote.url, "hooks"), { recursive: true });
  await writeFile(hook, "#!/bin/sh\necho 'Commits must be signed' >&2; exit 1\n", { mode: 0o755 });
  const results = await team.turn(
    task,
    shell(commitScript("a.txt", "a")),
    call("open_pull_request"),
    call("update_task", { status: "DONE" }),
  );
  expect(results).toEqual(
    ["Commits must be signed", "not on the remote", "UNMERGED"].map((words) =>
      expect.stringContaining(words),
    ),
  );
  expect((await team.notices(task)).match(/Commits must be signed/g)).toHaveLength(1);
  expect(await team.branch(task)).toMatchObject({ unpushed: true, canMerge: false });
  await rm(hook);
  await team.turn(task);
  expect(await remote.git("show", `${branchOf(task)}:a.txt`)).toBe("a");
});

test("an unreachable remote stops a new task after three attempts, and lets one with a checkout go on", async () => {
  const { remote, team, task } = await project();
  await team.turn(task, shell(commitScript("a.txt", "a")));
  await rename(remote.url, `${remote.url}.away`);
  await team.turn(task, shell(commitScript("b.txt", "b")));
  expect(await team.notices(task)).toMatch(/cannot be reached: .* Check that it is up.* The run goes on/);

  const fresh = await team.task({ status: "TODO" });
  for (const [at, minutes] of [1, 5, 0].entries())
    await ended(dugout, fresh, at + 1).then(() => dugout.advance({ minutes }));
  expect((await admin.task(fresh)).hold).toBe("FAILED_RUNS");
  expect(await team.notices(fresh)).toContain("The code repository cannot be reached");
  expect(provider.requestsOf({ task: fresh })).toEqual([]);

  await rename(`${remote.url}.away`, remote.url);
  await team.turn(task);
  expect(await remote.git("show", `${branchOf(task)}:b.txt`)).toBe("b");
});

test("winding down survives a restart, and gives up on a remote that stays away", async () => {
  const { remote, team, task } = await project();
  const other = await team.task();
  const engineer = await dugout.agent(team.key, "engineer");
  const windDown = async (key: string) => {
    await remote.push(branchOf(key), { "a.txt": "a" });
    await team.pull("open", key);
    await rename(remote.url, `${remote.url}.away`);
    await admin.ask(`mutation { requestCancellation(task: "${key}", reason: "No") { id } }`);
    await engineer.work(key, (run) =>
      run.ask(`mutation { answerCancellation(task: "${key}", answer: WOUND_DOWN, note: "Yes") { id } }`),
    );
    await expect.poll(() => team.notices(key)).toContain("could not be cleared up");
  };
  await windDown(task);
  await dugout.restart(() => rename(`${remote.url}.away`, remote.url));
  await dugout.advance({ minutes: 1 });
  await expect.poll(remote.branches).toEqual(["main"]);

  await windDown(other);
  await expect
    .poll(() => dugout.advance({ minutes: 5 }).then(() => admin.inbox(other)))
    .toMatchObject([{ kind: "PROBLEM" }]);
  await rename(`${remote.url}.away`, remote.url);
  await team.pull("close", other, "deleteBranch: true");
  expect(await remote.branches()).toEqual(["main"]);
});

test("a merge by hand finishes the task, and settles the request for one", async () => {
  const { remote, team, task } = await project();
  await team.turn(task, shell(commitScript("a.txt", "a")), call("merge_pull_request"));
  await expect.poll(async () => (await admin.task(task)).waitingOn).toBe("MERGE");
  await remote.git("update-ref", "refs/heads/main", branchOf(task));
  await dugout.advance({ minutes: 1 });
  await expect.poll(() => team.notices(task)).toContain("was merged into main outside Dugout");
  expect((await admin.task(task)).status).toBe("DONE");
  expect((await settled(dugout, task)).flatMap((run) => run.reasons)).not.toContain("UNBLOCKED");
  expect(await admin.inbox(task)).toEqual([]);
});

test.each([
  ["an ignored file", "echo built > out.log", null],
  ["a new file", "echo new > new.txt", "changes that are not committed"],
  ["a stash", "echo more >> README.md && git stash -q", "commits that are not pushed"],
  [
    "a commit on another branch",
    `git checkout -qb aside && ${commitScript("a.txt", "a")}`,
    "commits that are not pushed",
  ],
  ["a broken .git", "echo broken > .git/HEAD", "a checkout that Git cannot read"],
])("a closed task's workspace with %s is removed only if nothing would be lost", async (_, script, kept) => {
  const { team, task } = await project({ "README.md": "An app\n", ".gitignore": "*.log\n" });
  await team.turn(task, shell(script));
  await admin.updateTask(task, { status: "CANCELLED" });
  await dugout.advance({ seconds: 1 });
  const folder = await team.folder(dugout.settings.dataDir, task);
  if (kept)
    await expect.poll(() => team.notices(task)).toContain(`The workspace is kept, because it holds ${kept}`);
  await expect.poll(() => existsSync(folder)).toBe(Boolean(kept));
});

test("a repository is checked before it is stored, and only a global admin connects one", async () => {
  const { remote, team, task } = await project();
  for (const url of ["--upload-pack=x", "ext::sh -c x", "ftp://example.com/a.git", "app.git", ""])
    await refused(team.connect({ url }), "BAD_INPUT");
  await refused(team.connect({ url: `${remote.url}.missing` }), "UNAVAILABLE");
  await refused(team.connect({ url: remote.url, defaultBranch: "trunk" }), "BAD_INPUT");
  await refused(team.connect({ url: remote.url, forge: "GITEA" }), "BAD_INPUT");
  const projectAdmin = await dugout.person(team.key, "ADMIN");
  await refused(
    projectAdmin.mutate("setRepository", { project: team.key, url: remote.url }, "id"),
    "FORBIDDEN",
  );
  await refused(team.setUp("true", projectAdmin), "FORBIDDEN");

  await team.turn(task, shell(commitScript("a.txt", "a")));
  await admin.ask(`mutation { removeRepository(project: "${team.key}") { id } }`);
  expect(await team.branch(task)).toBeNull();
  await team.turn(task, call("update_task", { status: "DONE" }));
  expect((await admin.task(task)).status).toBe("DONE");
  expect(await remote.branches()).toEqual([branchOf(task), "main"]);
});

test("a case's check is not told of a person's merge as the agent's work", async () => {
  const { team, task } = await project();
  await team.turn(task, shell(commitScript("price.txt", "3 dollars")));
  const run = (await admin.runs(task)).at(-1);
  await team.turn(task, shell(commitScript("price.txt", "300 cents")));
  await team.pull("open", task);
  expect((await team.pull("merge", task)).pullRequest.state).toBe("MERGED");
  await admin.updateTask(task, { status: "DONE" });
  await settled(dugout, task);
  const { checks } = await checkedCase(dugout, { run: run.id, command: "grep -q cents price.txt" });
  const { writes } = checks.find(({ kind }) => kind === "ACCEPTED");
  expect(writes.map(({ title }) => title).filter((title) => /pull request/.test(title))).toEqual([
    "The branch has a pull request",
  ]);
});
