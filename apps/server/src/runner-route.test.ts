import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CodeTeam, commitScript, plainRemote, shell } from "@dugout/testkit/code";
import { removeTemporaryFolders, temporaryFolder } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { git } from "@dugout/testkit/memory";
import { ScriptedProvider } from "@dugout/testkit/provider";
import { checkedCase, queueReplay } from "@dugout/testkit/replays";
import { pairRunner, type RunnerClient } from "@dugout/testkit/runners";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ServerLink } from "./runner/server-link.ts";
import { Worktrees } from "./runner/worktrees/worktrees.ts";

afterAll(removeTemporaryFolders);
const dugout = useDugout();
const { admin } = dugout;
let runner: RunnerClient;
beforeAll(async () => {
  runner = await pairRunner(dugout, admin);
  await runner.connect();
});

async function post(name: string, input: object, token = runner.token, pack?: Buffer) {
  const query = pack ? `?${new URLSearchParams({ input: JSON.stringify(input) })}` : "";
  const response = await fetch(`${dugout.url}/runner-calls/${name}${query}`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}` },
    body: pack ?? JSON.stringify(input),
  });
  const answer: any = await response.json();
  return answer.errors?.[0].extensions.code ?? answer;
}

async function begun(own = async (_project: string) => runner) {
  const remote = await plainRemote();
  const team = await new CodeTeam(admin, new ScriptedProvider()).start({ url: remote.url });
  const taker = await own(team.key);
  await taker.give({ id: team.ids.engineer });
  const { key: task } = await taker.owner.createTask({
    project: team.key,
    assignee: "engineer",
    status: "TODO",
  });
  const claimed = await taker.claim(task);
  const run = (await admin.runs(task))[0].id;
  const begin = { run, digests: [], hosts: [] };
  const { repositoryId, code } = await post("begin", begin, taker.token);
  const clone = temporaryFolder();
  await git(clone, "clone", "-q", remote.url, ".");
  const inClone = (args: string[], input: string) => execFileSync("git", args, { cwd: clone, input });
  /** Hands in the clone's head, with the objects of these revisions. */
  const receive = async (revisions: string, more: object = {}) => {
    const head = (await git(clone, "rev-parse", "HEAD")).trim();
    const pack = inClone(["pack-objects", "-q", "--revs", "--stdout"], revisions);
    return post("receive", { run, repositoryId, head, ...more }, taker.token, pack);
  };
  const commit = (message: string) => git(clone, "commit", "-q", "--allow-empty", "-m", message);
  return { taker, remote, team, task, claimed, run, begin, code, clone, inClone, receive, commit };
}

test("only the runner that took a run is answered, and code is sent only while it runs", async () => {
  const { claimed, run, begin, code } = await begun();
  const other = await pairRunner(dugout, admin);
  const tokens = { inputTokens: 7, cachedTokens: 0, outputTokens: 0 };
  const conclusion = { run, token: claimed.token, outcome: { status: "ANSWERED", answer: "Done." } };
  const calls = {
    begin,
    code: { run, want: [code.target], have: [] },
    skills: { run },
    usage: { run, ...tokens },
    conclude: conclusion,
  };
  for (const [name, input] of Object.entries(calls)) {
    expect(await post(name, input, other.token), name).toBe("NOT_FOUND");
    for (const token of [admin.token, claimed.token])
      expect(await post(name, input, token), name).toBe("UNAUTHENTICATED");
  }
  expect(await post("receive", { run, repositoryId: "x" }, other.token, Buffer.alloc(0))).toBe("NOT_FOUND");
  expect(await post("code", { ...calls.code, want: ["--all"] })).toBe("BAD_INPUT");
  expect(await post("code", { ...calls.code, submodule: "../../other" })).toBe("BAD_INPUT");
  expect(await post("conclude", conclusion)).toEqual({});
  for (const name of ["begin", "code"]) expect(await post(name, calls[name])).toBe("CONFLICT");

  await post("usage", calls.usage);
  await post("usage", calls.usage);
  expect(await admin.ask("query ($run: ID!) { run(id: $run) { inputTokens } }", { run })).toEqual({
    inputTokens: 7,
  });
});

test("a pack that builds on unknown commits is asked for again, and a malformed commit is not pushed", async () => {
  const { remote, team, task, code, clone, inClone, receive, commit } = await begun();
  await commit("One");
  await commit("Two");
  expect(await receive("HEAD\n^HEAD~1\n")).toMatchObject({ again: true });
  expect(await remote.branches()).toEqual(["main"]);
  expect(await receive("HEAD\n^origin/main\n", { full: true })).toMatchObject({ problem: null });

  const [tree, parent] = (await git(clone, "rev-parse", "HEAD^{tree}", "HEAD")).split("\n");
  const text = `tree ${tree}\nparent ${parent}\nauthor nobody\ncommitter nobody\n\nBad\n`;
  await git(
    clone,
    "update-ref",
    "HEAD",
    `${inClone(["hash-object", "-w", "-t", "commit", "--literally", "--stdin"], text)}`.trim(),
  );
  expect((await receive("HEAD\n^origin/main\n", { full: true })).problem).toContain("cannot be taken");
  expect(await remote.git("rev-parse", code.branch)).toBe(parent);
  expect(await team.branch(task)).toMatchObject({ unpushed: true });
});

test("a runner with over a thousand folders of open tasks still removes that of a closed one", async () => {
  const own = await pairRunner(dugout, admin);
  await own.connect();
  const { run } = await begun(async () => own);
  const worktrees = new Worktrees(temporaryFolder(), new ServerLink(dugout.url, own.token), () => {});
  const folderOf = async (task: string, run: string) => {
    const worktree = await worktrees.take({ repositoryId: "app", task, key: task, run });
    worktree.use.release();
    return worktree.folder;
  };
  const open = await folderOf("open", run);
  for (let number = 0; number < 1000; number++) await folderOf(`open-${number}`, run);
  const deleted = await folderOf("deleted", randomUUID());
  for (const { work, state } of [open, deleted])
    for (const folder of [work, state]) mkdirSync(folder, { recursive: true });
  await worktrees.tidy(new AbortController().signal);
  expect([open.work, deleted.work].map(existsSync)).toEqual([true, false]);
});

test.each([
  [
    "has lost its agent",
    ({ id, owner }, team) =>
      owner.ask(
        "mutation ($agent: ID!, $runner: ID!) { takeAgentOffRunner(agent: $agent, runner: $runner) { id } }",
        { agent: team.ids.engineer, runner: id },
      ),
  ],
  ["belongs to a former member", ({ owner }, team) => dugout.setRole(team.key, owner.id, "VIEWER")],
])("a runner that %s hands in for a short while only", async (_, part) => {
  const { taker, remote, team, code, receive, commit } = await begun(async (project) => {
    const own = await pairRunner(dugout, await dugout.person(project, "ADMIN"));
    await own.connect();
    return own;
  });
  await part(taker, team);
  await dugout.advance({ minutes: 2 });
  await commit("In time");
  await receive("HEAD\n");
  await dugout.advance({ minutes: 11 });
  await commit("Late");
  expect(await receive("HEAD\n")).toBe("FORBIDDEN");
  expect(await remote.git("log", "-1", "--format=%s", code.branch)).toBe("In time");
});

test("a runner's work on a branch becomes a case, and is replayed on the default credential", async () => {
  const { taker, claimed, run, clone, receive } = await begun(async () => {
    const own = await pairRunner(dugout, admin);
    await own.connect();
    return own;
  });
  writeFileSync(join(clone, "price.txt"), "3 dollars\n");
  await git(clone, "add", "price.txt");
  await git(clone, "commit", "-qm", "Price");
  await receive("HEAD\n");
  await post(
    "conclude",
    { run, token: claimed.token, outcome: { status: "ANSWERED", answer: "Done." } },
    taker.token,
  );
  const made = await checkedCase(dugout, { run, command: "! grep dollars price.txt" });
  expect(made).toMatchObject({ state: "COUNTS", checks: [{ diff: expect.stringContaining("+3 dollars") }] });

  const provider = await new ScriptedProvider().start();
  dugout.onStop(() => provider.stop());
  provider.script({ agent: "engineer" }, shell(commitScript("price.txt", "300 cents")), "Done.");
  await admin.mutate("createCredential", provider.credential(), "id");
  const [id] = await queueReplay(dugout, made.id);
  const replay = () => admin.ask("query ($id: ID!) { replay(id: $id) { outcome diff } }", { id });
  await expect
    .poll(replay)
    .toEqual({ outcome: "PASSED", diff: expect.stringMatching(/@@ -0,0 .*\n\+300 cents/) });
});
