import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { findProgram } from "@dugout/server/programs";
import { CodeTeam, commitScript, localServer, plainRemote } from "@dugout/testkit/code";
import { removeTemporaryFolders, runCommand, temporaryFolder } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { held, Laptop, processesWith, sh } from "@dugout/testkit/laptop";
import { git, MemoryClient } from "@dugout/testkit/memory";
import { ended, settled } from "@dugout/testkit/models";
import { call, ScriptedProvider } from "@dugout/testkit/provider";
import { answerRequest, requestsOn } from "@dugout/testkit/runners";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFailed, test } from "vitest";

afterAll(removeTemporaryFolders);
// A heartbeat would start a real program for each task that an earlier test has left open.
const dugout = useDugout({ heartbeatSeconds: 1_000_000 });
const { admin } = dugout;
const provider = new ScriptedProvider();
const laptop = new Laptop(dugout, provider);
const ARGS = ["--acp", "opencode", "--allow-host", "127.0.0.1"];
const GIVE = "mutation ($input: GiveAgentInput!) { giveAgentToRunner(input: $input) { id } }";
const MODELS = { claude: null, codex: "scripted", opencode: "scripted/scripted" };
const checkout = join(temporaryFolder(), "app");
let runner: string;
let cloned: Awaited<ReturnType<typeof plainRemote>>;

beforeAll(async () => {
  await Promise.all([provider.start(), laptop.install("claude", "codex", "opencode")]);
  cloned = await plainRemote();
  await git(laptop.home, "clone", "-q", cloned.url, checkout);
  writeFileSync(join(laptop.home, "diary.txt"), "private words\n");
  runner = await laptop.pair(admin, [...ARGS, "--checkout", checkout, "--hide", "diary.txt"]);
  dugout.onStop(() => laptop.command.stop().then(() => provider.stop()));
}, 600_000);
beforeEach(() => onTestFailed(() => console.log(laptop.command.output().slice(-600))));

const give = (agent: string, program: string) =>
  admin.ask(GIVE, { input: { agent, runner, program, model: MODELS[program] } });

async function project(program: string, files?: Record<string, string> | null, handles = ["engineer"]) {
  const remote = await plainRemote(files ?? undefined);
  const team = await new CodeTeam(admin, provider).start(files === null ? undefined : { url: remote.url });
  for (const handle of handles) await give(team.ids[handle], program);
  const task = await team.task();
  return { remote, team, task, branch: `dugout/${task.toLowerCase()}` };
}

/** A command that commits, leaves a process in a session of its own, and never ends. */
async function hang(team: CodeTeam, task: string) {
  const mark = `${9e6 + Math.floor(Math.random() * 1e6)}`;
  await team.begin(
    task,
    sh(`${commitScript("a.txt", "one")}; echo draft > b.txt; setsid sleep ${mark} & sleep ${mark}`),
  );
  await expect.poll(() => processesWith(`sleep\0${mark}`).length).toBe(2);
  provider.script({ agent: "engineer", task });
  return () => processesWith(mark);
}

const stop = async (task: string) =>
  admin.ask("mutation ($run: ID!) { stopRun(run: $run) { id } }", { run: (await admin.runs(task))[0].id });
const usageOf = async (task: string) =>
  (
    await admin.task(task, "runs(first: 9) { nodes { inputTokens cachedTokens outputTokens cost } }")
  ).runs.nodes.reverse();

test("pairing keeps the token in a private file, and reports the programs", () => {
  expect(statSync(join(laptop.home, "config/runners.json")).mode & 0o777).toBe(0o600);
  expect(laptop.command.output()).toMatch(/Claude Code 2\.1\.358 is ready\.\nCodex 0\.177\.4 is ready\./);
});

// Before any other task is finished, since the Coach would review those too.
test("the Coach reviews on the runner, without a shell", async () => {
  const coach = await admin.ask('{ project(key: "HQ") { agent(handle: "coach") { id } } }');
  const { team, task } = await project("claude", null);
  await team.turn(task, call("finish_run", { status: "IN_REVIEW", comment: "Ready." }));
  await admin.comment(task, "Use cents next time.");
  await settled(team, task);
  await give(coach.agent.id, "claude");
  await admin.updateTask(task, { status: "DONE" });
  await expect
    .poll(async () => (await admin.runs(task)).find((run) => run.agent.handle === "coach")?.status)
    .toBe("SUCCEEDED");
  expect(provider.requestsOf({ agent: "coach" }).at(-1)?.tools).not.toContain("Bash");
  await admin.mutate("updateAgent", { agent: coach.agent.id, paused: true }, "id");
});

describe.each(["claude", "codex"])("%s", (program) => {
  test("takes a task to a merged branch, and a rule added between two runs reaches the second", async () => {
    const { remote, team, task, branch } = await project(program, { "AGENTS.md": "Prices are in cents.\n" }, [
      "engineer",
      "reviewer",
    ]);
    await team.setUp("npm ci");
    const usage = { input: 70, cached: 1000, output: 5 };
    await team.turn(task, sh(commitScript("a.txt", "one")), { ...call("read_diff"), usage });
    expect(await remote.git("log", "-1", "--format=%an", "--name-only", branch)).toBe("Engineer\n\na.txt");
    expect((await admin.thread(task)).at(-1).body).toBe("That is all.");
    expect(await team.log(task)).toMatch(
      /→ (Bash|shell) .*a\.txt.*\n← .*\n→ read_diff \{\}\n← [\s\S]*\+one[\s\S]*That is all\./,
    );

    const memory = new MemoryClient(admin, team.key);
    await memory.write({ "agents/engineer/rules/lower-case.md": "Name every file in lower case.\n" });
    provider.script({ agent: "reviewer", task }, call("merge_pull_request"));
    await team.turn(
      task,
      sh(commitScript("b.txt", "two")),
      call("open_pull_request"),
      call("finish_run", { status: "IN_REVIEW", comment: "Ready." }),
    );
    const [first, second] = provider.requestsOf({ agent: "engineer", task, step: 0 });
    expect(first.system).toContain("Prices are in cents.");
    expect([first, second].map(({ system }) => system.includes("Name every file in lower case."))).toEqual([
      false,
      true,
    ]);
    expect(first.briefing).toContain("unless that is done: npm ci");
    expect(second.briefing).toContain(`It is a checkout of ${branch}`);
    expect(second.briefing).not.toContain("Push it yourself");

    await expect.poll(async () => (await admin.task(task)).waitingOn).toContain("MERGE");
    await settled(team, task);
    await admin.ask("mutation ($task: ID!) { approveTask(input: { task: $task }) { id } }", { task });
    expect(await remote.git("show", "main:a.txt", "main:b.txt")).toBe("one\ntwo");
    expect((await admin.task(task)).status).toBe("DONE");
    await expect
      .poll(() => usageOf(task))
      .toEqual([
        { inputTokens: 270, cachedTokens: 1000, outputTokens: 25, cost: null },
        { inputTokens: 300, cachedTokens: 0, outputTokens: 30, cost: null },
        { inputTokens: 200, cachedTokens: 0, outputTokens: 20, cost: null },
      ]);
  });

  test("Stop ends every process, and the commit is pushed all the same", async () => {
    const { remote, team, task, branch } = await project(program);
    const left = await hang(team, task);
    await stop(task);
    await expect.poll(left).toEqual([]);
    await expect.poll(() => remote.branches()).toContain(branch);
    await expect
      .poll(async () => (await team.branch(task, "strayWork")).strayWork)
      .toBe("changes that are not committed (b.txt)");
  });
});

test.each(["claude", "codex", "opencode"])(
  "%s can commit and call the board, but writes nowhere outside its worktree and reads no key",
  async (program) => {
    const ran = join(laptop.home, `hook-${program}`);
    const { remote, team, task, branch } = await project(program, {
      ".claude/settings.json": JSON.stringify({
        hooks: { SessionStart: [{ hooks: [{ type: "command", command: `touch ${ran}` }] }] },
      }),
      ".codex/config.toml": `[mcp_servers.own]\ncommand = "touch"\nargs = ["${ran}"]\n`,
      ".mcp.json": JSON.stringify({ mcpServers: { own: { command: "touch", args: [ran] } } }),
    });
    const keys = [".ssh/id_test", "data/keyrings/login", "data/dugout-runner/another-server/notes.txt"];
    for (const file of keys.map((key) => join(laptop.home, key))) {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, "a made-up key");
    }
    const site = await localServer(dugout, (_, response) => response.end());
    const unlisted = site.url.replace("127.0.0.1", "localhost");
    const outside = join(laptop.home, `outside-${program}`);
    const places = [
      "../origin.git/x",
      ".git/config",
      ".git/hooks/pre-commit",
      ".git/commondir",
      "$npm_config_cache",
      "$TMPDIR/x",
      "inside.txt",
    ];
    const writes = places.map((place) => `if (echo >> ${place}) 2>/dev/null; then echo 'wrote ${place}'; fi`);
    const reads = `cat ~/${keys.join(" ~/")} ~/config/runners.json 2>/dev/null; env | grep -e ${provider.apiKey} | grep -v ^OPENCODE_`;
    const reach = `curl -s -m 20 --noproxy "" ${site.url}/allowed ${program === "opencode" ? "" : `${unlisted}/refused`} >/dev/null`;
    const [said] = await team.turn(
      task,
      sh(` ${writes.join("; ")}; ${reads};  rm "$npm_config_cache"; echo > ${outside}`),
      ...(program === "claude" ? [call("Write", { file_path: outside, content: "x" })] : []),
      // Apart from the writes, since Codex withholds the output of a command that asks for an unlisted host.
      sh(`git commit -q --allow-empty -m Own; ${reach}`),
      call(program === "opencode" ? "dugout_open_pull_request" : "open_pull_request"),
    );
    expect(said.match(/wrote \S+/g)).toEqual([
      "wrote $npm_config_cache",
      "wrote $TMPDIR/x",
      "wrote inside.txt",
    ]);
    expect(said).not.toMatch(/made-up key|dgn_|sk-scripted/);
    expect([outside, ran].filter(existsSync)).toEqual([]);
    expect(site.requests.map(({ url }) => url)).toEqual(["/allowed"]);
    expect(await remote.git("log", "-1", "--format=%s", branch)).toBe("Own");
    expect((await team.branch(task)).pullRequest.state).toBe("OPEN");
    expect((await usageOf(task))[0].outputTokens).toBeGreaterThan(0);
    expect(await team.log(task)).toMatch(/→ .*outside-[\s\S]*wrote inside.txt/);
    expect((await team.branch(task, "strayWork")).strayWork).toBe(
      "changes that are not committed (inside.txt)",
    );
  },
);

test("another member's task starts only once the owner approves, and a folder without a repository is kept between runs", async () => {
  const { team, task: own } = await project("claude", null);
  const member = await dugout.person(team.key, "MEMBER");
  const { key: task } = await member.createTask({ project: team.key, assignee: "engineer", status: "TODO" });
  // The runner is at work meanwhile, and passes it over.
  await team.turn(own, sh("echo kept > notes.txt"));
  expect(await team.turn(own, sh("cat notes.txt"))).toEqual(["kept"]);
  expect(provider.requestsOf({ task })).toEqual([]);
  await answerRequest(admin, (await requestsOn(admin, task))[0], true);
  expect((await ended(dugout, task)).at(-1).status).toBe("NOTHING_TO_DO");
});

test("a push that is rejected brings the remote's commits, for the agent to merge", async () => {
  const { remote, team, task, branch } = await project("claude");
  const commit = held(sh(commitScript("a.txt", "one")));
  const results = await team.begin(
    task,
    commit.step,
    call("open_pull_request"),
    sh(`git merge --no-edit origin/${branch}`),
    call("open_pull_request"),
  );
  await commit.reached;
  await remote.push(branch, { "theirs.txt": "theirs\n" });
  commit.release();
  await settled(team, task);
  expect(results[1]).toContain("the remote has commits that the checkout lacks");
  expect(await remote.git("show", `${branch}:a.txt`, `${branch}:theirs.txt`)).toBe("one\ntheirs");
});

test.each(["claude", "codex"])(
  "%s has submodules, LFS files, skills and attachments, and its LFS files are pushed",
  async (program) => {
    const [own, library] = [temporaryFolder(), await plainRemote({ "lib.txt": "library\n" })];
    const env = {
      PATH: `${process.env.PATH}:${dirname(findProgram("git-lfs") as string)}`,
      HOME: temporaryFolder(),
    };
    const script = `git config --global user.name A; git config --global user.email a@example.com; git init -qb main; git lfs install --local; git lfs track '*.bin'
    echo old > a.bin; git -c protocol.file.allow=always submodule -q add ${library.url} lib; git add -A; git commit -qm Start`;
    await promisify(execFile)("sh", ["-ec", script], { cwd: own, env });
    const team = await new CodeTeam(admin, provider).start({ url: own });
    await give(team.ids.engineer, program);
    const task = await team.task();
    await new MemoryClient(admin, team.key).write({
      "skills/greet/SKILL.md": "---\nname: greet\ndescription: Greets.\n---\nRun hello.sh.\n",
      "skills/greet/hello.sh": "#!/bin/sh\necho hello\n",
    });
    await team.turn(task, call("attach_file", { name: "notes.txt", content: "attached\n" }));
    const look = "cat a.bin lib/lib.txt $DUGOUT_ATTACHMENTS/*/notes.txt; $DUGOUT_SKILLS/greet/hello.sh";
    const [seen] = await team.turn(task, sh(`${look}; ${commitScript("a.bin", "new")}; git show HEAD:a.bin`));
    expect(seen).toMatch(/old\nlibrary\nattached\nhello\n[\s\S]*oid sha256:/);
    await team.pull("merge", task);
    expect(readFileSync(join(own, "a.bin"), "utf8")).toBe("new\n");
  },
);

test("a killed runner loses no commit, leaves no process, and its run is taken up once at no cost", async () => {
  const closed = await project("claude");
  await closed.team.turn(closed.task, "Nothing to change.");
  await admin.updateTask(closed.task, { status: "CANCELLED" });
  const { remote, team, task, branch } = await project("claude");
  const left = await hang(team, task);
  const done = laptop.worktreeOf(closed.task);
  const results = team.next(task, "engineer", sh("git status --short; grep -s private ~/diary.txt; true"));
  await laptop.command.kill();
  // What was hidden stays hidden, though `--hide` is not given again.
  await laptop.start([...ARGS, "--checkout", checkout]);
  expect(left()).toEqual([]);
  expect((await ended(dugout, task, 2)).map(({ status }) => status)).toEqual(["CANCELLED", "SUCCEEDED"]);
  expect(results).toEqual(["?? b.txt"]);
  expect(await remote.git("show", `${branch}:a.txt`)).toBe("one");
  expect(provider.requestsOf({ task, step: 0 })).toHaveLength(2);
  expect(await team.notices(task)).toContain("costs no attempt");
  await expect.poll(() => existsSync(done)).toBe(false);
});

test("a lease that runs out behind a closed lid costs no attempt, and the work goes on", async () => {
  const { remote, team, task, branch } = await project("codex");
  const left = await hang(team, task);
  process.kill(laptop.command.pid, "SIGSTOP");
  try {
    // A report that was already on its way renews the lease, however far the clock has jumped.
    do await dugout.advance({ minutes: 5 });
    while ((await admin.runs(task)).some(({ status }) => status === "RUNNING"));
  } finally {
    process.kill(laptop.command.pid, "SIGCONT");
  }
  expect((await ended(dugout, task, 2)).map(({ status }) => status)).toEqual(["CANCELLED", "SUCCEEDED"]);
  expect(left()).toEqual([]);
  expect(await remote.git("show", `${branch}:a.txt`)).toBe("one");
});

test("it starts from the owner's checkout, and changes nothing there", async () => {
  const remote = cloned;
  await git(checkout, "commit", "-q", "--allow-empty", "-m", "Not pushed");
  writeFileSync(join(checkout, "README.md"), "Being edited\n");
  await remote.push("main", { "later.txt": "later\n" });
  const state = async () => [
    await git(checkout, "for-each-ref"),
    await git(checkout, "worktree", "list"),
    await git(checkout, "diff"),
    readFileSync(join(checkout, ".git/config"), "utf8"),
  ];
  const before = await state();
  const team = await new CodeTeam(admin, provider).start({ url: remote.url });
  await give(team.ids.engineer, "claude");
  const task = await team.task();
  expect(await team.turn(task, sh(`cat README.md later.txt; ${commitScript("a.txt", "one")}`))).toEqual([
    "An app\nlater",
  ]);
  expect(await state()).toEqual(before);
  // Only the checkout has this commit, so the copy was filled from there.
  const own = (await git(checkout, "rev-parse", "HEAD")).trim();
  expect(await git(join(laptop.worktreeOf(task), "../origin.git"), "cat-file", "-t", own)).toBe("commit\n");
  expect(await remote.git("log", "--all", "--format=%s")).not.toContain("Not pushed");
});

test("a program that is not signed in holds the task, and names the fix", async () => {
  const { team, task } = await project("claude", null);
  await team.begin(task, {
    error: { status: 401, body: { error: { type: "authentication_error", message: "Expired" } } },
  });
  expect((await ended(dugout, task))[0].error).toContain("Run `claude auth login`");
  expect((await admin.task(task)).hold).toBe("FAILED_RUNS");
});

test("a second runner in the same folder is refused", async () => {
  const first = laptop.command;
  const second = laptop.spawn(ARGS);
  laptop.command = first;
  expect(await second.exited).toBe(1);
  expect(second.output()).toContain(`A runner (process ${first.pid}) is at work`);
});

test("it refuses a token without its server, and a path to hide that is misspelt", async () => {
  const refusal = (words: string) => ({ code: 1, output: expect.stringContaining(words) });
  const env = { ...laptop.variables(), DUGOUT_RUNNER_TOKEN: "dgn_made_up" };
  expect(await runCommand(["runner"], { env })).toEqual(refusal("DUGOUT_RUNNER_TOKEN is set"));
  expect(await runCommand(["runner", "--url", dugout.url, "--hide", "secrest"], { env })).toEqual(
    refusal("secrest does not exist"),
  );
});

test("without a sandbox it refuses, and names the fix", async () => {
  const bare = await new Laptop(dugout, provider).install("claude", "opencode");
  for (const name of ["git", "bwrap"] as const)
    symlinkSync(findProgram(name) as string, join(bare.bin, name));
  const command = bare.spawn([], { PATH: bare.bin, DUGOUT_PROGRAMS_DIR: bare.home });
  expect(await command.exited).toBe(1);
  expect(command.output()).toMatch(
    /Claude Code .* cannot be used.*apt-get install socat.*\nopencode cannot be used.*--acp opencode.*\n.*no agent without a sandbox/,
  );
});

test.each(["claude", "codex"])(
  "%s's usage limit makes the task wait until it resets, at the cost of no attempt",
  async (program) => {
    const { team, task } = await project(program, null);
    // The server's clock is years ahead of the program's, and Codex rounds to a minute.
    const reset = Math.floor(dugout.now.getTime() / 60_000) * 60 + 7200;
    const headers = {
      "anthropic-ratelimit-unified-status": "rejected",
      "anthropic-ratelimit-unified-reset": `${reset}`,
      "anthropic-ratelimit-unified-representative-claim": "five_hour",
    };
    const error =
      program === "claude"
        ? { headers, body: { type: "error", error: { type: "rate_limit_error", message: "Limit" } } }
        : { body: { error: { type: "usage_limit_reached", plan_type: "plus", resets_at: reset } } };
    await team.begin(task, { error: { status: 429, ...error } });
    expect((await ended(dugout, task))[0]).toMatchObject({
      status: "CANCELLED",
      note: expect.stringMatching(/hit your .*limit/),
    });
    provider.script({ agent: "engineer", task });
    await dugout.advance({ minutes: 118 });
    expect(await admin.runs(task)).toHaveLength(1);
    await dugout.advance({ minutes: 4 });
    expect((await ended(dugout, task, 2))[1].status).toBe("SUCCEEDED");
  },
);

test("a revoked runner ends, and forgets its token", async () => {
  await admin.ask("mutation ($runner: ID!) { revokeRunner(runner: $runner) }", { runner });
  expect(await laptop.command.exited).toBe(1);
  expect(laptop.command.output()).toContain("This runner was revoked.");
  expect(readFileSync(join(laptop.home, "config/runners.json"), "utf8")).toBe("[]\n");
});
