import { execFile } from "node:child_process";
import { hash, randomBytes } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { provideProgram } from "@dugout/server/programs";
import { CodeTeam, commitScript, plainRemote, shell } from "@dugout/testkit/code";
import { removeTemporaryFolders, temporaryFolder } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { Gitea } from "@dugout/testkit/gitea";
import { git } from "@dugout/testkit/memory";
import { useProvider } from "@dugout/testkit/models";
import { afterAll, beforeAll, expect, it } from "vitest";

const dugout = useDugout();
const provider = useProvider(dugout);
const gitea = new Gitea();
let lfs: string;
beforeAll(async () => {
  [lfs] = await Promise.all([provideProgram("git-lfs"), gitea.start()]);
}, 180_000);
afterAll(() => gitea.stop());
afterAll(removeTemporaryFolders);

/** Shell text as a person with Git LFS would run it. */
async function asPerson(folder: string, script: string): Promise<string> {
  const env = {
    PATH: `${process.env.PATH}:${dirname(lfs)}`,
    HOME: temporaryFolder(),
    GIT_TERMINAL_PROMPT: "0",
  };
  const start =
    "git config --global user.name A; git config --global user.email a@example.com; git config --global protocol.file.allow always; git lfs install --skip-repo >/dev/null";
  return (await promisify(execFile)("sh", ["-ec", `${start}; ${script}`], { cwd: folder, env })).stdout;
}

const briefingOf = (task: string): string => JSON.stringify(provider.requestsOf({ task })[0].body.messages);

it("fetches a forge's LFS files and private submodules, and pushes the agent's LFS files", async () => {
  const [app, library] = [await gitea.repository(), await gitea.repository()];
  const signedIn = ({ input }) => input.url.replace("//", `//team:${gitea.token}@`);
  const [own, model] = [temporaryFolder(), randomBytes(5000)];
  await asPerson(
    own,
    `git clone -q ${signedIn(app)} .; git lfs track '*.bin'; git submodule -q add ${signedIn(library)} vendor/lib`,
  );
  await writeFile(join(own, "model.bin"), model);
  const overSsh = library.input.url.replace(/^http:..([\d.]+):\d+./, "git@$1:");
  await asPerson(
    own,
    `git config -f .gitmodules submodule.vendor/lib.url ${overSsh}; git add -A; git commit -qm Parts; git push -q`,
  );

  const team = await new CodeTeam(dugout.admin, provider).start(app.input);
  const task = await team.task();
  const [seen, made] = await team.turn(
    task,
    shell(
      `sha256sum model.bin; ls vendor/lib; git status --porcelain; grep -rl ${gitea.token.slice(0, 12)} . ../origin.git; echo end`,
    ),
    shell(`${commitScript("made.bin", "made by an agent")} && git show HEAD:made.bin`),
  );
  expect(await team.notices(task)).toBe("");
  expect(seen).toContain(`${hash("sha256", model)}  model.bin\nREADME.md\nend`);
  expect(made).toContain("oid sha256:");
  expect(briefingOf(task)).toMatch(/submodules.*Git LFS files are there/);
  expect(await team.branch(task, "problem strayWork diff { files { labels } }")).toEqual({
    problem: null,
    strayWork: null,
    diff: { files: [{ labels: ["Git LFS"] }] },
  });
  expect(await asPerson(own, `git fetch -q; git switch -q dugout/${task.toLowerCase()}; cat made.bin`)).toBe(
    "made by an agent\n",
  );
});

it("takes both from a working folder, whose own submodule's remote is out of reach, and merges LFS files into it", async () => {
  const [own, library] = [temporaryFolder(), await plainRemote({ "lib.txt": "library\n" })];
  await asPerson(
    own,
    `git init -qb main; git lfs install --local; git lfs track '*.bin'; echo old > a.bin; git submodule -q add ${library.url} lib
    git config -f .gitmodules submodule.lib.url ../nowhere.git; git add -A; git commit -qm Start`,
  );
  const team = await new CodeTeam(dugout.admin, provider).start({ url: own });
  const task = await team.task();
  const [seen] = await team.turn(task, shell(`cat a.bin lib/lib.txt; ${commitScript("a.bin", "new")}`));
  expect(seen).toContain("old\nlibrary");
  await team.pull("merge", task);
  expect([await readFile(join(own, "a.bin"), "utf8"), await asPerson(own, "git status --porcelain")]).toEqual(
    ["new\n", ""],
  );
});

it("follows nested and moved submodules, fetches none that only the agent names, and holds work that is committed inside one", async () => {
  const [app, library, inner, secret] = await Promise.all([
    plainRemote(),
    plainRemote({ "lib.txt": "one\n" }),
    plainRemote({ "inner.txt": "deep\n" }),
    plainRemote({ "secret.txt": "secret\n" }),
  ]);
  const allowed = ["-c", "protocol.file.allow=always", "submodule", "-q"];
  await library.push("main", {}, (clone) => git(clone, ...allowed, "add", inner.url, "inner"));
  await app.push("main", {}, (clone) =>
    git(clone, ...allowed, "add", `../../${library.url.split("/").slice(-2).join("/")}`, "my lib"),
  );
  const team = await new CodeTeam(dugout.admin, provider).start({ url: app.url });
  const task = await team.task();
  const show = shell(
    "cat 'my lib/lib.txt' 'my lib/inner/inner.txt' stolen/secret.txt; git status --porcelain",
  );
  expect((await team.turn(task, show))[0]).toContain("one\ndeep\n");

  await library.push("main", { "lib.txt": "two\n" });
  await app.push("main", {}, (clone) => git(clone, ...allowed, "update", "--init", "--remote"));
  const pin = `git update-index --add --cacheinfo 160000,${await secret.git("rev-parse", "main")},stolen`;
  const name = `git config -f .gitmodules submodule.stolen.path stolen; git config -f .gitmodules submodule.stolen.url ${secret.url}`;
  const [moved] = await team.turn(task, show, shell(`mkdir stolen; ${pin}; ${name}; git commit -qam Steal`));
  expect(moved).toContain("two\ndeep\n");
  expect((await team.branch(task, "strayWork")).strayWork).toBeNull();

  const [after] = await team.turn(
    task,
    show,
    shell(`(cd 'my lib' && ${commitScript("lib.txt", "mine")}) && git commit -qam Pin`),
  );
  expect(after).toContain("stolen/secret.txt: No such file");
  expect(await team.notices(task)).toContain(
    'The submodule "stolen" is not checked out. Dugout fetches only those that main lists.',
  );
  expect((await team.branch(task, "strayWork")).strayWork).toBe(
    "commits in the submodule my lib, which Dugout cannot push",
  );
  expect((await team.turn(task, show))[0]).toContain("mine\n");
});
