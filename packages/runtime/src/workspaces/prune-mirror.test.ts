import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { CodeTeam, commitScript, plainRemote, shell } from "@dugout/testkit/code";
import { removeTemporaryFolders } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { git } from "@dugout/testkit/memory";
import { useProvider } from "@dugout/testkit/models";
import { afterAll, expect, it } from "vitest";

afterAll(removeTemporaryFolders);
// A heartbeat would start a run at each jump of the clock, and a mirror that is in use is not pruned.
const dugout = useDugout({ heartbeatSeconds: 10 * 365 * 86_400 });
const provider = useProvider(dugout);

async function project() {
  const remote = await plainRemote();
  const team = await new CodeTeam(dugout.admin, provider).start({ url: remote.url });
  return {
    remote,
    team,
    task: await team.task(),
    mirror: join(dugout.settings.dataDir, "workspaces", team.id, "origin.git"),
  };
}

it("goes on after a killed Git has left its locks in the mirror and in a checkout", async () => {
  const { remote, team, task, mirror } = await project();
  await team.turn(
    task,
    shell("touch .git/config.lock .git/index.lock .git/packed-refs.lock .git/refs/remotes/origin/main.lock"),
  );
  const left = ["refs/heads/main.lock", "packed-refs.lock", "objects/pack/tmp_pack_abc"].map((name) =>
    join(mirror, name),
  );
  const leave = () => Promise.all(left.map((path) => writeFile(path, "")));
  for (const [round, kill] of [leave, () => dugout.restart(leave)].entries()) {
    await kill();
    await remote.push("main", { "README.md": `Round ${round}\n` });
    expect((await team.turn(task, shell("cat README.md")))[0]).toContain(`Round ${round}`);
    expect(left.filter(existsSync)).toEqual([]);
  }
  expect(await team.notices(task)).toBe("");
});

it("prunes what nothing needs, but no reviewed version and nothing that a checkout builds on, and then a disconnected mirror", async () => {
  const { remote, team, task, mirror } = await project();
  for (const name of ["unused", "borrowed"]) await remote.push(name, { [`${name}.txt`]: name });
  const unused = await remote.git("rev-parse", "unused");
  await team.turn(
    task,
    shell(`git branch -q --no-track aside origin/borrowed && ${commitScript("a.txt", "first")}`),
  );
  const { head: first } = await team.branch(task);
  await remote.git("branch", "-D", "unused", "borrowed");
  await team.turn(task, shell("git commit -q --amend -m Again && git reflog expire --expire=now --all"));
  const has = (commit: string) =>
    git(mirror, "cat-file", "-e", commit).then(
      () => true,
      () => false,
    );
  expect(await has(unused)).toBe(true);

  // Git goes by the real times of its files.
  dugout.now = new Date(Math.max(Date.now(), dugout.now.getTime()));
  const sweptUntil = (probe: () => Promise<boolean>) =>
    expect.poll(() => dugout.advance({ days: 15 }).then(probe), { interval: 100 }).toBe(true);
  await sweptUntil(async () => !(await has(unused)));
  expect(await has(first)).toBe(true);
  const checkout = await team.folder(dugout.settings.dataDir, task);
  expect(await git(checkout, "show", "aside:borrowed.txt")).toBe("borrowed");
  await git(checkout, "fsck", "--no-dangling");

  const other = await project();
  await dugout.admin.ask(`mutation { removeRepository(project: "${other.team.key}") { id } }`);
  expect(existsSync(other.mirror)).toBe(true);
  await sweptUntil(async () => !existsSync(other.mirror));
  expect(existsSync(mirror)).toBe(true);
});
