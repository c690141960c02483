import { existsSync } from "node:fs";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { CodeTeam, commitScript, localServer, plainRemote, shell } from "@dugout/testkit/code";
import { removeTemporaryFolders, temporaryFolder } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { git } from "@dugout/testkit/memory";
import { useProvider } from "@dugout/testkit/models";
import { afterAll, expect, it } from "vitest";

afterAll(removeTemporaryFolders);
const dugout = useDugout();
const provider = useProvider(dugout);

/** A person's clone, connected as the repository, and a task whose branch has these commits. */
async function workingFolder(
  script: string,
  prepare?: (own: (...args: string[]) => Promise<string>) => unknown,
) {
  const folder = temporaryFolder();
  const files = { "a.txt": "a\n", "b.txt": "b\n", "c.txt": "c\n", ".gitignore": ".env\n" };
  await git(folder, "clone", "-q", (await plainRemote(files)).url, ".");
  const own = (...args: string[]) => git(folder, ...args);
  await prepare?.(own);
  const team = await new CodeTeam(dugout.admin, provider).start({ url: folder });
  const task = await team.task();
  await team.turn(task, shell(script));
  return {
    folder,
    own,
    team,
    task,
    read: (name: string) => readFile(join(folder, name), "utf8"),
    write: (name: string, text: string) => writeFile(join(folder, name), text),
  };
}

it("merges into the branch that a person has open, around their edits, and runs none of their hooks", async () => {
  const hook =
    "mkdir hooks; for name in post-merge post-receive reference-transaction; do printf '#!/bin/sh\\ntouch \"$(git rev-parse --absolute-git-dir)/ran\"\\n' > hooks/$name; done; chmod +x hooks/*";
  const { folder, own, team, task, read, write } = await workingFolder(
    `${hook}; ${commitScript("a.txt", "agent")}`,
  );
  await write("b.txt", "staged\n");
  await own("add", "b.txt");
  await write("b.txt", "staged, and more\n");
  await write("new.txt", "untracked\n");
  await rm(join(folder, "c.txt"));
  const before = await own("status", "--porcelain");
  await own("config", "core.hooksPath", join(folder, "hooks"));

  await team.pull("merge", task);
  await team.turn(task, shell(commitScript("d.txt", "pushed with the hooks in place")));
  expect([await read("a.txt"), await read("b.txt"), await own("show", ":b.txt")]).toEqual([
    "agent\n",
    "staged, and more\n",
    "staged\n",
  ]);
  expect(await own("status", "--porcelain")).toBe(before);
  expect((await team.branch(task)).unpushed).toBe(false);
  expect(existsSync(join(folder, ".git/ran"))).toBe(false);
});

it("merges nothing while an edit, a deletion, or an untracked or ignored file is in the way", async () => {
  const { folder, own, team, task, read, write } = await workingFolder(
    `echo x | tee new.txt .env && git add -f .env && ${commitScript("a.txt", "agent")}`,
  );
  const start = await own("rev-parse", "main");
  for (const name of ["a.txt", "new.txt", ".env"]) {
    await write(name, "mine\n");
    await expect(team.pull("merge", task)).rejects.toThrow(new RegExp(`Nothing is merged.*${name}`));
    expect(await read(name)).toBe("mine\n");
    await rm(join(folder, name));
    if (name !== "a.txt") continue;
    await expect(team.pull("merge", task)).rejects.toThrow(/uncommitted edits.*a\.txt/);
    await own("checkout", "a.txt");
  }
  expect(await own("rev-parse", "main")).toBe(start);
  await team.pull("merge", task);
  expect(await read("a.txt")).toBe("agent\n");
});

it("works from main while the person is on another branch, and leaves a task's branch alone while they try it", async () => {
  const { own, team, task, read } = await workingFolder(commitScript("a.txt", "first"), (own) =>
    own("switch", "-qc", "mine"),
  );
  await own("switch", "-q", `dugout/${task.toLowerCase()}`);
  await team.turn(task, shell(commitScript("a.txt", "second")));
  expect([await read("a.txt"), (await team.branch(task)).problem]).toEqual([
    "first\n",
    expect.stringContaining("is checked out in"),
  ]);
  await own("switch", "-q", "mine");
  await team.turn(task, shell("true"));
  await team.pull("merge", task);
  expect([await read("a.txt"), await own("show", "main:a.txt")]).toEqual(["a\n", "second\n"]);
});

it("refuses on connecting whatever cannot work, and says why", async () => {
  const team = await new CodeTeam(dugout.admin, provider).start();
  const remote = await plainRemote({ "src/a.txt": "a\n" });
  await remote.push("main", { "b.txt": "b\n" });
  await remote.git("config", "uploadpack.allowFilter", "true");
  const made = async (...commands: string[][]): Promise<string> => {
    const folder = temporaryFolder();
    for (const command of commands) await git(folder, ...command);
    return folder;
  };
  const clone = (...options: string[]) => ["clone", "-q", ...options, `file://${remote.url}`, "."];
  const line = (text: string) => `${(text.length + 4).toString(16).padStart(4, "0")}${text}`;
  const head = await remote.git("rev-parse", "main");
  const site = await localServer(dugout, ({ url = "" }, response) => {
    if (url.startsWith("/gone")) return response.writeHead(404).end();
    if (url.startsWith("/page"))
      return response.writeHead(200, { "content-type": "text/plain" }).end("<html>\tHello\n");
    if (url.includes("receive-pack")) return response.writeHead(403).end();
    response.writeHead(200, { "content-type": "application/x-git-upload-pack-advertisement" });
    response.end(
      `${line("# service=git-upload-pack\n")}0000${line(`${head} HEAD\0symref=HEAD:refs/heads/main\n`)}0000`,
    );
  });

  const causes: [string, RegExp][] = [
    ["~/app", /whole path/],
    [join(temporaryFolder(), "missing"), /no folder/],
    [await made(), /not a Git repository/],
    [join(await made(clone()), "src"), /a folder within the repository/],
    [await made(["init", "-q"]), /first commit/],
    [await made(clone("--depth=1")), /shallow clone/],
    [await made(clone("--filter=blob:none")), /partial clone/],
    [await made(clone(), ["branch", "dugout"]), /branch named dugout/],
    [
      await made(["init", "-q", "--object-format=sha256"], ["commit", "-qm", "Start", "--allow-empty"]),
      /SHA-256/,
    ],
    [`${site.url}/gone.git`, /looks missing/],
    [`${site.url}/page`, /web page/],
    [`${site.url}/read-only.git`, /takes no push.*may write/],
  ];
  for (const [url, cause] of causes) await expect(team.connect({ url }), url).rejects.toThrow(cause);
  expect(await dugout.admin.ask(`{ project(key: "${team.key}") { repository { url } } }`)).toEqual({
    repository: null,
  });
});
