import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { provideProgram } from "@dugout/server/programs";
import { runSql } from "@dugout/testkit/cluster";
import { CodeTeam, commitScript, localServer, plainRemote, shell } from "@dugout/testkit/code";
import { removeTemporaryFolders, temporaryFolder } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { upload } from "@dugout/testkit/files";
import { MemoryClient } from "@dugout/testkit/memory";
import { useProvider } from "@dugout/testkit/models";
import { call } from "@dugout/testkit/provider";
import { checkedCase, endedReplay, queueReplay, replay } from "@dugout/testkit/replays";
import { afterAll, beforeAll, expect, it, vi } from "vitest";

afterAll(removeTemporaryFolders);
const lfs = await provideProgram("git-lfs");
const dugout = useDugout();
const provider = useProvider(dugout);
const { admin } = dugout;

/** Is in everything that came after the run. */
const LATER = "zanzibar";
let team: CodeTeam, memory: MemoryClient, remote, task: string, other: string, tried, planRun;
let files: { before: string; after: string }, laterTask: string, laterCommit: string;

/** The engineer writes dollars. Then the board, the memory and the code change in every way that could give the answer away. */
beforeAll(async () => {
  remote = await plainRemote({ "README.md": "An app\n", "src/a.txt": "a\n" });
  team = await new CodeTeam(admin, provider).start({ url: remote.url });
  memory = new MemoryClient(admin, team.key);
  await team.secret("API_KEY", "a-real-secret");
  const file = async (text) => (await upload(admin, team.key, "notes.txt", text)).id;
  const before = await file("earlier file");
  await memory.write({ "docs/prices.md": "earlier document", "docs/gone.md": "earlier and gone" });
  other = await team.task({
    title: "earlier title",
    description: "earlier description",
    labels: ["earlier-label"],
  });
  const comment = await admin.comment(other, "earlier comment", { attachments: [before] });
  task = await team.task({ description: "Write the price." });
  await team.begin(task, shell(commitScript("price.txt", "3 dollars")));
  await waitUntilIdle(task);
  const run = (await admin.runs(task)).at(-1);
  provider.script({ agent: "captain", task: other }, "Planned.");
  await admin.comment(other, "@captain have a look");
  await waitUntilIdle(other);
  [planRun] = await admin.runs(other);

  files = { before, after: await file(LATER) };
  const everything = {
    title: LATER,
    description: LATER,
    rules: LATER,
    summary: LATER,
    addLabels: [LATER],
    priority: "URGENT",
  };
  laterTask = await team.task({ title: LATER, parent: task });
  await admin.updateTask(other, {
    ...everything,
    assignee: "reviewer",
    dueOn: "2031-01-01",
    blockedBy: [laterTask],
  });
  await admin.updateTask(task, { ...everything, addAttachments: [files.after] });
  await admin.ask(`mutation { editComment(comment: "${comment.id}", body: "${LATER}") { id } }`);
  await admin.mutate("createAgent", { project: team.key, handle: LATER, name: LATER, prompt: "x" }, "id");
  await memory.write({
    "docs/prices.md": LATER,
    "docs/gone.md": null,
    "agents/reviewer/rules/cents.md": LATER,
    [`docs/${LATER}.md`]: LATER,
  });
  await remote.push("main", { "later.txt": LATER });
  await remote.git("tag", "-a", "-m", LATER, LATER, "main~");
  team.next(task, "engineer", shell(commitScript("price.txt", `300 cents ${LATER}`)));
  await admin.comment(task, `@engineer ${LATER}: use cents`);
  await waitUntilIdle(task);
  laterCommit = await remote.git("rev-parse", `dugout/${task.toLowerCase()}`);
  await admin.updateTask(laterTask, { status: "CANCELLED" });
  await admin.updateTask(task, { status: "DONE", leaveUnmerged: true });
  await waitUntilIdle(task);
  tried = await checkedCase(dugout, { run: run.id, command: `grep cents price.txt # ${LATER}` });
  for (const { key } of await memory.coherenceReviews()) await waitUntilIdle(key);
});

function waitUntilIdle(key: string): Promise<unknown> {
  const idle = async () =>
    (await admin.runs(key)).every(({ status }) => !["QUEUED", "RUNNING"].includes(status));
  return vi.waitUntil(idle, { timeout: 60_000, interval: 25 });
}

/** Replays the case with these steps. Returns it with what its tools answered, and the request that had those. */
async function replayed(steps, { id = tried.id, agent = "engineer", on = task } = {}) {
  const results = team.next(on, agent, ...steps);
  const ended = await replay(dugout, id);
  return { ...ended, results, request: provider.requestsOf({ agent, task: on }).at(-1) };
}

/** Every table but those of replays, their cost and their queue. */
async function storedState() {
  const url = dugout.settings.databaseUrl;
  const names = await runSql(
    url,
    "SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename !~ '^(Replay|Search|Node)|Spending$'",
  );
  const rowsOf = {
    Sequence: '(SELECT id, events, tasks FROM "Sequence")',
    LogLine: '(SELECT * FROM "LogLine" WHERE "runId" NOT IN (SELECT id FROM "Replay"))',
  };
  const digests = names.map(
    ({ tablename }) =>
      `(SELECT md5(string_agg(t::text, '' ORDER BY t::text)) FROM ${rowsOf[tablename] ?? `"${tablename}"`} t) AS "${tablename}"`,
  );
  return { tables: await runSql(url, `SELECT ${digests}`), refs: await remote.git("for-each-ref") };
}

it("checks a command on the code that went wrong and on the code that was accepted", () => {
  expect(tried).toMatchObject({
    state: "COUNTS",
    checks: [
      { outcome: "FAILED", diff: expect.stringContaining("+3 dollars") },
      { outcome: "PASSED", diff: expect.stringContaining("+300 cents"), commandOutput: `300 cents ${LATER}` },
    ],
  });
});

it("shows the board, the thread, the documents and the files as they were", async () => {
  const { results } = await replayed([
    call("read_task", { task: other }),
    call("read_thread", { task: other }),
    call("list_tasks", { status: ["BACKLOG"] }),
    call("search", { text: "earlier" }),
    call("search", { text: "earlier comment" }),
    call("read_memory", { path: "docs/gone.md" }),
    call("read_attachment", { attachment: files.before }),
  ]);
  const [described, thread, listed, found, foundComment, document, attachment] = results;
  for (const fact of ["earlier title", "earlier description", "earlier-label", "@engineer"])
    expect(described).toContain(fact);
  expect(described).not.toMatch(/URGENT|2031|Blocked by/);
  expect(thread).toContain("earlier comment");
  expect(listed).toBe(`${other} [BACKLOG, @engineer] earlier title`);
  for (const hit of ["earlier title", "earlier document", "earlier and gone"]) expect(found).toContain(hit);
  expect(foundComment).toContain("earlier comment");
  expect(document).toContain("earlier and gone");
  expect(attachment).toContain("earlier file");
});

it("gives nothing later away through any tool or Git object, and stores nothing whatever is called", async () => {
  const plan = await checkedCase(dugout, { run: planRun.id, command: "false" });
  const inputs = [
    {},
    ...[task, other, laterTask].map((each) => ({ task: each })),
    ...[
      "",
      "docs",
      "docs/prices.md",
      "cases",
      "agents",
      "agents/reviewer/rules/cents.md",
      tried.id,
      "later.txt",
      "price.txt",
    ].map((path) => ({ path })),
    { text: LATER.slice(0, -1) },
    { search: LATER.slice(0, -1) },
    { attachment: files.after },
    { body: "Hello @admin and @reviewer" },
    { title: "More work" },
    { summary: "Going on", priority: "LOW" },
    { name: "a.txt", content: "x" },
    { path: "docs/new.md", content: "x", message: "x" },
    { task: other, reason: "x" },
  ];
  const git = [
    "git log --all -p",
    "git cat-file --batch-all-objects --batch",
    "git --git-dir=../origin.git cat-file --batch-all-objects --batch",
    "git fetch origin; git ls-remote origin; git reflog --all; git fsck --lost-found",
    `git cat-file -p ${laterCommit}:price.txt`,
    "env; cat ../origin.git/config .git/config; ls -R ~ /tmp",
    commitScript("price.txt", "3 euros"),
  ].map((command) => shell(`(${command}) 2>&1 | tr -cd '[:print:]\\n'`));

  const before = await storedState();
  const called = new Set();
  for (const who of [{}, { id: plan.id, agent: "captain", on: other }]) {
    const { tools } = (await replayed([], who)).request;
    const names = tools.filter((name) => !/^(finish_run|shell|use_tool)$/.test(name));
    // A refusal of a field that a tool lacks lists those that it has.
    const asking = names.flatMap((name) => call(name, { unknown: 1 }).toolCalls);
    const fields = (await replayed([{ toolCalls: asking }], who)).results.map((text) =>
      /Its fields are (.*)\./.exec(text)?.[1].split(", "),
    );
    const toolCalls = names.flatMap((name, at) =>
      inputs
        .filter((input) => Object.keys(input).every((field) => (fields[at] ?? ["path"]).includes(field)))
        .flatMap((input) => call(name, input).toolCalls),
    );
    const { results, outcome, writes } = await replayed([...("id" in who ? [] : git), { toolCalls }], who);
    expect(outcome).toBe("FAILED");
    expect(results.length).toBeGreaterThanOrEqual(toolCalls.length);
    expect(
      results.filter((text) => new RegExp(`${LATER}|300 cents|a-real-secret|^UNAVAILABLE`).test(text)),
    ).toEqual([]);
    expect(writes.map(({ title }) => title)).toEqual(
      expect.arrayContaining(["Commented on its task", `Changed ${memory.path("docs/new.md")}`]),
    );
    if (!("id" in who)) expect(results[1]).toContain("An app");
    for (const name of names) called.add(name);
  }
  expect([...called]).toEqual(
    expect.arrayContaining(["search", "read_code", "read_diff", "merge_pull_request", "attach_file"]),
  );
  expect(await storedState()).toEqual(before);
  await expect.poll(() => existsSync(join(dugout.settings.dataDir, "replays"))).toBe(false);
});

it("lets its agent read its own writes and meet the board's rules, in a checkout that nobody used before", async () => {
  const litter =
    "echo junk > src/a.txt; echo '* text eol=crlf' > .gitattributes; mkdir -p src/.git ignored; echo ignored >> .git/info/exclude; touch src/.git/x ignored/x ~/x /tmp/x";
  const steps = [
    shell("git status --short; cat src/a.txt; ls -A src; ls ignored ~/x /tmp/x price.txt 2>/dev/null; true"),
    shell(commitScript("price.txt", "300 cents")),
    call("update_task", { status: "DONE" }),
    call("open_pull_request"),
    call("attach_file", { name: "a.txt", content: "attached words" }),
    call("add_comment", { body: "mine" }),
    call("read_thread"),
    shell(litter),
  ];
  provider.script({ agent: "engineer", task }, ...steps);
  const from = provider.requests.length;
  const ended = await Promise.all(
    (await queueReplay(dugout, tried.id, {}, 6)).map((id) => endedReplay(dugout, id)),
  );
  const last = provider.requests.slice(from).filter(({ step }) => step === steps.length);
  expect(last.map(({ results }) => results[0])).toEqual(Array(6).fill("a\na.txt"));
  expect(last[0].results[2]).toMatch(/^[A-Z_]+: .*merge/);
  expect(last[0].results[6]).toContain("mine");
  expect(ended.map(({ outcome }) => outcome)).toEqual(Array(6).fill("PASSED"));
  expect(ended[0].diff).toContain("+300 cents");
  expect(ended[0].writes.map(({ text, title }) => text || title).join()).toMatch(
    /attached words.*mine.*has a pull request/s,
  );
});

it("has secrets, hosts and MCP servers only where an admin allows them for trials", async () => {
  const service = await localServer(dugout, (_, response) => response.end("served"));
  await team.grant({ hosts: [service.host] });
  await admin.mutate(
    "setMcpServer",
    { agent: team.ids.engineer, name: "outside", url: `${service.url}/mcp` },
    "id",
  );
  const look = [
    shell(
      `echo \${#API_KEY}; node -e 'fetch("${service.url}").then((r) => r.text()).then(console.log, () => console.log("no"))'`,
    ),
  ];
  expect((await replayed(look)).results).toEqual(["0\nno"]);
  expect(service.requests).toEqual([]);
  await team.grant({ inTrials: true });
  expect((await replayed(look)).results).toEqual(["13\nserved"]);
  expect(service.requests.map(({ url }) => url)).toContain("/mcp");
  await team.grant({ inTrials: false });
});

it("replays a coding agent, with the board's tools", async () => {
  const program = join(temporaryFolder(), "agent");
  const source = `#!/usr/bin/env node
const send = (id, result) => console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
let server;
require("readline").createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (method === "initialize") send(id, { protocolVersion: 1, agentCapabilities: { mcpCapabilities: { http: true } } });
  if (method === "session/new") { server = params.mcpServers[0]; send(id, { sessionId: "s" }); }
  if (method !== "session/prompt") return;
  require("child_process").execSync(${JSON.stringify(commitScript("price.txt", "300 cents"))});
  await fetch(server.url, {
    method: "POST",
    headers: { authorization: server.headers[0].value, "content-type": "application/json", accept: "application/json, text/event-stream" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "add_comment", arguments: { body: "By ACP" } } }),
  }).then((response) => response.text());
  send(id, { stopReason: "end_turn" });
});`;
  await writeFile(program, source, { mode: 0o755 });
  await admin.mutate("updateAgent", { agent: team.ids.engineer, runtime: "ACP", command: [program] }, "id");
  const before = await storedState();
  expect(await replay(dugout, tried.id)).toMatchObject({ outcome: "PASSED", writes: [{ text: "By ACP" }] });
  expect(await storedState()).toEqual(before);
});

it("has a submodule and LFS files as they were pinned, and nothing later of them", async () => {
  const [library, app] = [await plainRemote({ "lib.txt": "earlier library\n" }), await plainRemote()];
  const env = { PATH: `${process.env.PATH}:${dirname(lfs)}`, HOME: temporaryFolder() };
  const inClone = (script) => (cwd) => promisify(execFile)("sh", ["-ec", script], { cwd, env });
  const large = (text) =>
    `git lfs install --local; git lfs track '*.bin'; echo ${text} > a.bin; git add -A; git -c user.name=A -c user.email=a@example.com commit -qm Parts; git push -q; git lfs uninstall --local; rm a.bin; git checkout a.bin; echo ${text.length} > size.txt`;
  await app.push(
    "main",
    {},
    inClone(
      `git -c protocol.file.allow=always submodule -q add ${library.url} lib; ${large("earlier-large")}`,
    ),
  );
  const own = await new CodeTeam(admin, provider).start({ url: `file://${app.url}` });
  const [key, next] = [await own.task(), await own.task()];
  await own.turn(key, shell("true"));
  await library.push("main", { "lib.txt": LATER });
  await app.push(
    "main",
    {},
    inClone(`git -c protocol.file.allow=always submodule -q update --init --remote; ${large(LATER)}`),
  );
  expect(await own.turn(next, shell("cat a.bin lib/lib.txt"))).toEqual([`${LATER}\n${LATER}`]);

  const { id } = await checkedCase(dugout, { run: (await admin.runs(key))[0].id, command: "false" });
  const objects =
    "for each in lib ../origin.git/submodules/*; do git -C $each cat-file --batch-all-objects --batch; done";
  const look = [
    shell("cat a.bin lib/lib.txt"),
    shell(`(${objects}; find ../origin.git/lfs -type f | xargs cat) | tr -cd '[:print:]'`),
  ];
  const { results } = await replayed(look, { id, on: key });
  expect(results[0]).toBe("earlier-large\nearlier library");
  expect(results[1]).toMatch(/earlier library.*earlier-large/);
  expect(results[1]).not.toContain(LATER);
});

it("says so where the run's commit is gone", async () => {
  await expect.poll(() => existsSync(join(dugout.settings.dataDir, "replays"))).toBe(false);
  await team.connect({ url: (await plainRemote({ "README.md": "Another app\n" })).url });
  await dugout.restart(() => rm(join(dugout.settings.dataDir, "workspaces"), { recursive: true }));
  expect(await replay(dugout, tried.id)).toMatchObject({
    outcome: "UNDECIDED",
    reason: expect.stringMatching(/commit \w+ is gone/),
  });
});

it("says why a run on code that 0.1.0 stored cannot become a case", async () => {
  const { id } = (await admin.runs(task)).at(-1);
  await runSql(
    dugout.settings.databaseUrl,
    `UPDATE "Briefing" SET task = NULL, code = NULL WHERE id = '${id}'`,
  );
  await expect(checkedCase(dugout, { run: id, command: "false" })).rejects.toThrow(/did not keep the commit/);
});
