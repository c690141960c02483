import { chmod, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Coached } from "@dugout/testkit/coach";
import { useDugout } from "@dugout/testkit/dugout";
import { git, MemoryClient } from "@dugout/testkit/memory";
import { expect, it } from "vitest";

const dugout = useDugout();
const gitdir = () => join(dugout.settings.dataDir, "memory.git");
const inRepository = (...args: string[]) => git(dugout.settings.dataDir, "--git-dir=memory.git", ...args);

/** Waits until the repository has every commit and Git finds no fault in it, and returns their ids. */
async function soundHistory(): Promise<string> {
  const head = await dugout.admin.ask("{ memoryHead }");
  const state = async () =>
    (await inRepository("fsck", "--strict", "--no-dangling")) + (await inRepository("rev-parse", "main"));
  await expect.poll(state).toBe(`${head}\n`);
  return inRepository("rev-list", "main");
}

it("shows Git an agent's commit with its author and trailers, and no others", async () => {
  const team = await dugout.team();
  const task = await team.task();
  await dugout.admin.mutate(
    "updateAgent",
    { agent: team.engineer.id, name: "Eve <c@d>\ncommitter Coach" },
    "id",
  );
  const run = await team.engineer.claim(task);
  const memory = new MemoryClient(run, team.key);
  await memory.write({ "docs/é.md": "Accents\n" }, { message: "Note\n\nTask: HQ-9\n---\nRun: 1" });
  await soundHistory();
  expect(await inRepository("log", "-1", "--format=%an|%ae|%cn|%(trailers:separator=|)")).toBe(
    `Eve c@d committer Coach|engineer@${team.key.toLowerCase()}.agents.dugout.invalid|Dugout|Task: ${task.key}|Run: ${run.run.id}\n`,
  );
  expect(await inRepository("show", `main:${memory.path("docs/é.md")}`)).toBe("Accents\n");
});

it("shows Git the Coach's lesson, with the task and the run that it came from", async () => {
  const { task, commit } = await (await Coached.start(dugout)).teach("Name the time zone of every date.");
  await soundHistory();
  const shown = await inRepository("show", "--format=%an%n%(trailers)", commit.oid);
  expect(shown).toContain(`Coach\nTask: ${task.key}\nRun: ${commit.run.id}\n`);
  expect(shown).toContain("+Name the time zone of every date.");
});

it("brings back the same commits after the repository was deleted", async () => {
  const memory = new MemoryClient(dugout.admin, await dugout.project());
  for (const content of ["A", "B", "A", null, "A"])
    await memory.write({ "docs/deep/a.md": content, "docs/deep.md": content });
  const before = await soundHistory();
  await dugout.restart(() => rm(gitdir(), { recursive: true }));
  expect(await soundHistory()).toBe(before);
  expect(await memory.read("docs/deep/a.md")).toBe("A");
});

it("rebuilds a repository in which a file is damaged", async () => {
  const before = await soundHistory();
  await dugout.restart(async () => {
    const folder = join(gitdir(), "objects/pack");
    const pack = join(
      folder,
      (await readdir(folder)).find((name) => name.endsWith(".pack")),
    );
    await chmod(pack, 0o600);
    await writeFile(pack, "damaged", { flag: "r+" });
  });
  expect(await soundHistory()).toBe(before);
  await dugout.restart(() => writeFile(join(gitdir(), "refs/heads/main"), ""));
  expect(await soundHistory()).toBe(before);
});

it("sets aside a repository with commits that the database lacks", async () => {
  const before = await soundHistory();
  let stray = "";
  await dugout.restart(async () => {
    stray = await inRepository(
      "commit-tree",
      "main^{tree}",
      "-p",
      "main",
      "-m",
      "Made behind the server's back",
    );
    await inRepository("update-ref", "refs/heads/main", stray.trim());
  });
  expect(await soundHistory()).toBe(before);
  const kept = (await readdir(dugout.settings.dataDir)).find((name) => name.startsWith("memory.git."));
  expect(await git(dugout.settings.dataDir, `--git-dir=${kept}`, "rev-parse", "main")).toBe(stray);
});

it("packs the repository as it grows", async () => {
  const memory = new MemoryClient(dugout.admin, await dugout.project());
  await soundHistory();
  for (let round = 0; round < 4; round++) {
    await memory.write(
      Object.fromEntries(Array.from({ length: 500 }, (_, n) => [`docs/${n}.md`, `${round} ${n}`])),
    );
    await expect.poll(() => inRepository("rev-parse", "main")).toBe(`${await memory.head()}\n`);
  }
  await expect.poll(async () => Number.parseInt(await inRepository("count-objects"), 10)).toBeLessThan(1600);
  await soundHistory();
});
