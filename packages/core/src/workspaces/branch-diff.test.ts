import { chmod, rename, rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import { refused } from "@dugout/testkit/client";
import { CodeTeam, plainRemote } from "@dugout/testkit/code";
import { removeTemporaryFolders } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { git } from "@dugout/testkit/memory";
import { useProvider } from "@dugout/testkit/models";
import { call } from "@dugout/testkit/provider";
import { afterAll, expect, it } from "vitest";

afterAll(removeTemporaryFolders);
const dugout = useDugout();
const provider = useProvider(dugout);

async function branched(files: Record<string, string>) {
  const remote = await plainRemote(files);
  const team = await new CodeTeam(dugout.admin, provider).start({ url: remote.url });
  const task = await team.task();
  const push = async (changes, prepare?): Promise<string> => {
    await remote.push(`dugout/${task.toLowerCase()}`, changes, prepare);
    return (await team.pull("open", task)).head;
  };
  return { remote, team, task, push, read: (selection: string) => team.branch(task, selection) };
}

it("labels renames and modes for people and agents, and loses no patch to a huge file", async () => {
  const { team, task, push, read } = await branched({
    "old[1].txt": "1\n2\n3\n4\n",
    run: "x\n",
    link: "y\n",
  });
  await push(
    {
      "a.min.js": "a".repeat(5_000_000),
      "large.txt": "z\n".repeat(150_000),
      "old[1].txt": "1\n2\n3\n4\n5\n",
    },
    async (clone) => {
      await rename(join(clone, "old[1].txt"), join(clone, "new.txt"));
      await chmod(join(clone, "run"), 0o755);
      await rm(join(clone, "link"));
      await symlink("run", join(clone, "link"));
    },
  );
  const { diff, alone, renamed } = await read(`diff { files { path labels patch } }
    alone: diff(path: "large.txt") { truncated files { patch } } renamed: diff(path: "old[1].txt") { files { path change } }`);
  expect(diff.files.map(Object.values)).toEqual([
    ["a.min.js", [], null],
    ["large.txt", [], null],
    ["link", ["file became symbolic link"], expect.stringContaining("+run")],
    ["new.txt", [], expect.stringContaining("+5")],
    ["run", ["now executable"], ""],
  ]);
  expect([alone.truncated, alone.files[0].patch.length > 450_000]).toEqual([false, true]);
  expect(renamed.files).toEqual([{ path: "new.txt", change: "RENAMED" }]);

  const [told] = await team.turn(task, call("read_diff"));
  expect(told).toContain('RENAMED "old[1].txt" to "new.txt" +1 -0');
  expect(told).toContain('MODIFIED "run" +0 -0 (now executable)');
  expect(told).toContain('ADDED "large.txt" +150000 -0 (too large to show here)');
});

it("offers comments on lines to all but the author, and one pull request to the Captain alone", async () => {
  const { team, task, push, read } = await branched({ "a.txt": "a\n" });
  await push({ "a.txt": "changed\n" });
  const lines = [{ path: "a.txt", line: 1, body: "Say why." }];
  team.next(task, "reviewer", call("add_comment", { body: "@captain see below.", lines }));
  await team.turn(task, call("update_task", { status: "IN_REVIEW" }));
  expect(await read("comments { author { handle } lines { code body } }")).toEqual({
    comments: [{ author: { handle: "reviewer" }, lines: [{ code: "changed", body: "Say why." }] }],
  });
  const offeredTo = (field: RegExp): string[] =>
    ["engineer", "reviewer", "captain"].filter((agent) =>
      field.test(JSON.stringify(provider.requestsOf({ agent, task })[0].body.tools)),
    );
  expect(offeredTo(/lines\[\]|"lines":/)).toEqual(["reviewer", "captain"]);
  expect(offeredTo(/onePullRequest/)).toEqual(["captain"]);
});

it("shows what changed since a person's last look, without what the base brought, and the text of changed files only", async () => {
  const { remote, task, push, read } = await branched({ "a.txt": "a\n", "secret.txt": "s\n" });
  const look = (head: string) =>
    dugout.admin.ask(`mutation { markBranchViewed(task: "${task}", head: "${head}") { id } }`);
  const first = await push({ "a.txt": "first\n", "b.txt": "b\n" });
  await look(first);
  expect(await read("lastLook")).toEqual({ lastLook: null });
  await remote.push("main", { "base.txt": "theirs\n" });
  const second = await push({ "a.txt": "second\n" }, (clone) =>
    git(clone, "merge", "-q", "--no-commit", "origin/main"),
  );
  for (let looks = 0; looks < 3; looks++) {
    expect(await read("lastLook")).toEqual({ lastLook: first });
    await look(second);
  }

  const paths = "{ files { path } }";
  expect(
    await read(`since: diff(since: "${first}") ${paths} earlier: diff(head: "${first}") ${paths}
      text: fileText(path: "a.txt", head: "${first}") unchanged: fileText(path: "secret.txt")`),
  ).toEqual({
    since: { files: [{ path: "a.txt" }] },
    earlier: { files: [{ path: "a.txt" }, { path: "b.txt" }] },
    text: "first\n",
    unchanged: null,
  });
  await refused(read(`diff(since: "--output=x") ${paths}`), "BAD_INPUT");
  await refused(read(`diff(since: "${"0".repeat(40)}") ${paths}`), "UNAVAILABLE");
});
