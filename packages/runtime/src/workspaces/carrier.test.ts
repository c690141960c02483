import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { CodeTeam, commitScript, disconnectAfterEach, plainRemote, shell } from "@dugout/testkit/code";
import { removeTemporaryFolders, temporaryFolder } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { settled, useProvider } from "@dugout/testkit/models";
import { hang } from "@dugout/testkit/provider";
import pg from "pg";
import { afterAll, expect, test } from "vitest";

afterAll(removeTemporaryFolders);
const [A, B] = [temporaryFolder(), temporaryFolder()];
const dugout = useDugout({ soleNode: false, dataDir: A });
const provider = useProvider(dugout);
const { admin } = dugout;
disconnectAfterEach(admin);

/** Nodes differ in their disks alone. */
const moveTo = (dataDir: string) => dugout.restart(() => Object.assign(dugout.settings, { dataDir }));
/** A job that the stopped node held is made up for by the sweep, which a test's server does only when it is told to. */
async function sweptUntil(check: () => unknown) {
  await expect.poll(() => dugout.advance({}).then(check), { interval: 200 }).toBeTruthy();
}
async function turn(team: CodeTeam, task: string, ...steps: any[]) {
  const results = await team.begin(task, ...steps);
  await sweptUntil(() => results.length > 0);
  await settled(dugout, task);
  return results;
}
const STATE = shell(
  "git status --short --branch; git stash list --format=%s; git branch --format='%(refname:short)'; cat *.txt",
);

test("edits, a stash, a side branch and a commit that the remote refused follow a task to another node, and back", async () => {
  const remote = await plainRemote({ "a.txt": "a\n", "gone.txt": "gone\n", ".gitignore": "*.log\n" });
  const team = await new CodeTeam(admin, provider).start({ url: remote.url });
  const task = await team.task();
  const branch = `dugout/${task.toLowerCase()}`;
  await remote.git("config", "receive.hideRefs", "refs/heads/dugout");
  const [, before] = await turn(
    team,
    task,
    shell(`git checkout -qb side && ${commitScript("side.txt", "side")} && git checkout -q - && ${commitScript("b.txt", "b")}
      for n in 1 2; do echo $n > a.txt; git stash push -qm "Try $n"; done
      echo edited > a.txt; rm gone.txt; printf '\\0\\377' > 'new ü.bin'; chmod +x b.txt; touch ignored.log`),
    STATE,
  );
  expect((await team.branch(task)).unpushed).toBe(true);
  await remote.git("config", "--unset", "receive.hideRefs");

  await moveTo(B);
  expect(await turn(team, task, STATE, shell("od -An -tx1 new*; ls *.log 2>/dev/null; :"))).toEqual([
    before,
    " 00 ff",
  ]);
  expect(before).toMatch(/ M a.txt\n M b.txt\n D gone.txt\n\?\? "new.*Try 2\n.*Try 1\n.*side\nedited\nb$/s);
  expect(await remote.git("ls-tree", "--name-only", branch)).toBe(".gitignore\na.txt\nb.txt\ngone.txt");
  const [, after] = await turn(
    team,
    task,
    shell(`git stash clear; git branch -qD side; ${commitScript("a.txt", "done")}; echo more > c.txt`),
    STATE,
  );

  await moveTo(A);
  expect(await turn(team, task, STATE, shell("rm c.txt"))).toEqual([after, "[No output.]"]);
  await team.pull("merge", task);
  await settled(dugout, task);
  await admin.updateTask(task, { status: "DONE" });
  await settled(dugout, task);

  // What the other node still has on its disk is no reason to keep that.
  await moveTo(B);
  const folder = await team.folder(B, task);
  await sweptUntil(() => !existsSync(folder));
  expect(await team.notices(task)).not.toContain("workspace is kept");
});

test("edits are stored during a run, meet a branch that has moved on, and are set aside where they were never stored", async () => {
  await moveTo(A);
  const remote = await plainRemote({ "a.txt": "a\n" });
  const team = await new CodeTeam(admin, provider).start({ url: remote.url });
  const task = await team.task();
  await team.begin(task, shell("echo mine > a.txt; echo new > b.txt"), hang);
  await sweptUntil(() => provider.requestsOf({ task }).length === 2);
  await dugout.advance({ seconds: 31 });
  const database = new pg.Client(dugout.settings.databaseUrl);
  await database.connect();
  const stored = async () =>
    (await database.query(`SELECT 1 FROM "CarriedWork" WHERE "atWork" AND length(bytes) > 0`)).rowCount;
  await expect.poll(stored).toBe(1);
  await database.end();

  await remote.push("main", { "a.txt": "theirs\n" });
  const results = team.next(task, "engineer", shell("cat *.txt; git checkout -q a.txt; echo newer > b.txt"));
  await moveTo(B);
  await sweptUntil(() => results.length > 0);
  await settled(dugout, task);
  expect(results[0]).toMatch(/^<<<<<<<.*\ntheirs\n=======\nmine\n>>>>>>>.*\nnew$/);
  expect(provider.requestsOf({ task }).at(-1).briefing).toContain("Resolve the conflict markers");

  // As if the first node had died.
  await rm(`${await team.folder(A, task)}.state/stored`);
  await moveTo(A);
  expect(await turn(team, task, shell("cat *.txt; git show stash:a.txt"))).toEqual(["theirs\nnewer\nmine"]);
  expect(provider.requestsOf({ task }).at(-1).briefing).toContain("are in a Git stash");
});

test("so do the files of a task without a repository, unless they are too many, which the thread is told", async () => {
  await moveTo(A);
  const team = await new CodeTeam(admin, provider).start();
  const task = await team.task();
  await turn(team, task, shell("mkdir d; echo one > d/a; echo two > b"));
  await moveTo(B);
  expect(await turn(team, task, shell("cat d/a b; rm b"))).toEqual(["one\ntwo"]);
  await moveTo(A);
  expect(await turn(team, task, shell("ls; head -c 22000000 /dev/urandom > big"))).toEqual(["d"]);
  expect(await team.notices(task)).toContain("a run on another will not have it: it is over 20 MB");
});
