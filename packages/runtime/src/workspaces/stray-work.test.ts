import { refused } from "@dugout/testkit/client";
import { CodeTeam, commitScript, plainRemote, shell } from "@dugout/testkit/code";
import { removeTemporaryFolders } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { settled, useProvider } from "@dugout/testkit/models";
import { call } from "@dugout/testkit/provider";
import { afterAll, expect, test } from "vitest";

afterAll(removeTemporaryFolders);
const dugout = useDugout();
const provider = useProvider(dugout);
const { admin } = dugout;
const done = () => call("update_task", { status: "DONE" });
const commit = commitScript("a.txt", "a");

async function project() {
  const remote = await plainRemote({ "README.md": "An app\n", ".gitignore": "*.log\n" });
  const team = await new CodeTeam(admin, provider).start({ url: remote.url });
  await admin.ask(`mutation { setAgentsMayMerge(project: "${team.key}", allowed: true) { id } }`);
  return { remote, team, task: await team.task() };
}

test.each([
  [
    "commits on the branch feature/footer",
    `git checkout -qb feature/footer && ${commit}`,
    "git checkout -q - && git branch -qD feature/footer",
  ],
  ["commits on a detached HEAD", `git checkout -q --detach && ${commit}`, "git checkout -q -"],
  [
    "changes that are not committed (README.md, new.txt)",
    "echo x | tee -a README.md new.txt",
    "git checkout -q . && rm new.txt",
  ],
  ["a stash", "echo x >> README.md && git stash -q", "git stash drop -q"],
])("Done is refused while the checkout holds %s", async (where, make, discard) => {
  const { team, task } = await project();
  const holds = `holds ${where}`;
  expect((await team.turn(task, shell(make), done()))[1]).toContain(
    `UNMERGED: The task's checkout ${holds}.`,
  );
  expect((await refused(admin.updateTask(task, { status: "DONE" }), "UNMERGED")).message).toContain(holds);
  await team.turn(task, shell(`${discard} && echo built > out.log`), done());
  expect(JSON.stringify(provider.requestsOf({ agent: "engineer", task }).at(-1).body)).toContain(
    `The checkout ${holds}`,
  );
  expect((await admin.task(task)).status).toBe("DONE");
});

test("a reviewer merges neither part of the work, nor commits that it has not seen, nor its own", async () => {
  const { remote, team, task } = await project();
  const reviewing = team.next(
    task,
    "reviewer",
    call("merge_pull_request"),
    shell(commitScript("b.txt", "b")),
    async () => {
      await remote.push(`dugout/${task.toLowerCase()}`, { "person.txt": "x\n" });
      return call("merge_pull_request");
    },
    call("merge_pull_request"),
  );
  const writing = await team.turn(
    task,
    shell(commit),
    call("merge_pull_request"),
    shell("echo forgotten > c.txt"),
    call("update_task", { status: "IN_REVIEW" }),
  );
  await settled(dugout, task);
  expect(writing[1]).toMatch(/^REVIEW_REQUIRED/);
  expect(reviewing).toEqual([
    expect.stringMatching(/^UNMERGED: .*c\.txt/),
    expect.anything(),
    expect.stringMatching(/^CONFLICT: The branch has new commits/),
    expect.stringMatching(/^A person has been asked to merge .* nobody approves their own commits/),
  ]);
  expect(await remote.git("rev-list", "--count", "main")).toBe("1");
});
