import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { Coached } from "@dugout/testkit/coach";
import { removeTemporaryFolders, spawnCommand, temporaryFolder } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { afterAll, expect, it, onTestFinished } from "vitest";

afterAll(removeTemporaryFolders);
const dugout = useDugout();

const TERMINAL =
  "--import=data:text/javascript,Object.assign(process.stdout,{isTTY:true,columns:80,hasColors:()=>false})";
/** Sets the window's title and the clipboard, clears the screen by a C1 code, and rewinds and reverses the line. */
const HOSTILE = "a\x1b]0;owned\x07\x1b]52;c;aGk=\x07\x9b2J\b\u202eb";
const CONTROL = /[^\P{Cc}\t\n]|\u202e/u;

function start(who, args: string[], { terminal = false, url = dugout.url, ...options }: any = {}) {
  const env = { DUGOUT_URL: url, DUGOUT_TOKEN: who.token, NODE_OPTIONS: terminal ? TERMINAL : undefined };
  return spawnCommand(args, { env, ...options });
}

async function run(who, line: string | string[], options = {}) {
  const command = start(who, typeof line === "string" ? line.split(" ") : line, options);
  return { code: await command.exited, output: command.output(), stdout: command.stdout() };
}

const json = async (who, line) => JSON.parse((await run(who, `${line} --json`)).stdout);

it("files, reads, comments on and moves a task, in the one project that a person has", async () => {
  const project = await dugout.project();
  const sam = await dugout.person(project, "MEMBER");
  const input = "Use *cents*.\n\n  Not floats, é.\n";
  const flags = "-a engineer -l bug,money --priority High -s backlog --due 2031-03-14 --reviewer @me -F -";
  const { stdout: address } = await run(sam, `task create -t Totals ${flags}`, { input });
  expect(address).toBe(`${dugout.url}/tasks/${project}-1\n`);
  expect(await json(sam, "task view 1")).toMatchObject({
    title: "Totals",
    description: input,
    status: "BACKLOG",
    priority: "HIGH",
    dueOn: "2031-03-14",
    labels: [{ name: "bug" }, { name: "money" }],
    assignee: { handle: "engineer" },
    reviewer: { handle: sam.handle },
  });

  const commented = await run(sam, [
    "task",
    "comment",
    address.trim(),
    "-b",
    "@reviewer look\n@owner commented",
  ]);
  expect(commented.output).toContain("@reviewer was not woken");
  const { stdout } = await run(sam, `task view ${project.toLowerCase()}-1 --comments`);
  expect(stdout).toMatch(/^key:\t\w+-1\ntitle:\tTotals\nstatus:\tBACKLOG\n.*\n--\nUse \*cents\*/s);
  expect(stdout.match(/^@\S+ commented/gm)).toEqual([`@${sam.handle} commented`]);

  await dugout.admin.createTask({ project, parent: `${project}-1`, status: "BACKLOG" });
  expect(await run(sam, "task move 1 done")).toMatchObject({
    code: 1,
    output: expect.stringContaining("sub-task"),
    stdout: "",
  });
  expect(await json(sam, "task move 1,2 todo")).toMatchObject([{ status: "TODO" }, { status: "TODO" }]);
});

it("lists open tasks as lines in a pipe and as a table on a terminal, by filter and across pages", async () => {
  const project = await dugout.project();
  const many = Array.from({ length: 41 }, (_, at) => `t${at}: createTask(input: $input) { id }`).join(" ");
  for (let batch = 0; batch < 5; batch++)
    await dugout.admin.ask(`mutation ($input: CreateTaskInput!) { ${many} }`, {
      input: { project, title: "Old", status: "BACKLOG" },
    });
  await dugout.admin.createTask({ project, title: "Shipped", status: "DONE" });
  await dugout.admin.createTask({
    project,
    title: `Wide ${"語".repeat(60)}`,
    priority: "URGENT",
    labels: ["bug"],
  });
  const list = (flags, options?) => run(dugout.admin, `task list -p ${project} ${flags}`, options);

  const lines = (await list("-L 204")).stdout.trimEnd().split("\n");
  expect(new Set(lines).size).toBe(204);
  expect(lines[0].split("\t")).toEqual([
    `${project}-207`,
    "TODO",
    "URGENT",
    "captain",
    dugout.now.toISOString(),
    expect.stringMatching(/^Wide/),
    "bug",
  ]);
  expect(lines[1]).toContain("-205\t");
  expect((await list("-s closed --author @me")).stdout).toMatch(/^\w+-206\tDONE[^\n]*\n$/);
  expect(await list("-l bug --priority low")).toEqual({ code: 0, output: "", stdout: "" });

  const table = await list("-L 2", { terminal: true });
  expect(table.stdout.split("\n")).toEqual([
    "KEY     STATUS   PRIORITY  WITH     UPDATED  TITLE",
    expect.stringMatching(/^P\d-207 {2}todo {5}urgent {4}captain {2}.{9}Wide 語{14}…$/),
    expect.stringMatching(/^P\d-205 {2}backlog {2}normal {4}captain {2}.{9}Old$/),
    "",
  ]);
  expect(table.output).toContain("Raise --limit");
});

it("lets nobody's text drive the terminal, and keeps it whole in JSON", async () => {
  const c = await Coached.start(dugout);
  const sam = await dugout.person(c.team.key, "ADMIN");
  const task = await c.team.task({ title: `${HOSTILE}\tx`, description: `${HOSTILE}\rc`, labels: [HOSTILE] });
  await c.memory.write({ "rules/odd.md": `Say ${HOSTILE}.` });
  const working = await c.team.engineer.claim(task);
  await working.mutate("reportRun", { log: [HOSTILE] }, "id");
  await working.comment(task, `@admin ${HOSTILE}\nmore`);
  await working.finish("SUCCEEDED", HOSTILE);

  const lines = [
    "task list",
    "task view 1 -c",
    "inbox",
    `run watch ${task.key}`,
    "rules",
    "task view 1 --json",
  ];
  const outputs = await Promise.all([
    ...lines.map((line) => run(sam, line)),
    ...lines.slice(0, 2).map((line) => run(sam, line, { terminal: true })),
    run(sam, ["task", "view", HOSTILE]),
  ]);
  for (const { output } of outputs) {
    expect(output).toContain("]0;owned");
    expect(output).not.toMatch(CONTROL);
  }
  expect(outputs[0].stdout.trimEnd().split("\n").at(-1).split("\t")).toHaveLength(7);
  expect(JSON.parse(outputs[5].stdout).description).toBe(`${HOSTILE}\rc`);
});

it("lists the inbox by project and kind, and marks it read", async () => {
  const [first, second] = [await dugout.project(), await dugout.project()];
  const sam = await dugout.person(first, "MEMBER");
  await dugout.setRole(second, sam.id, "MEMBER");
  for (const project of [first, second])
    await dugout.admin.comment(await dugout.admin.createTask({ project }), `@${sam.handle} see ${project}`);
  expect((await run(sam, `inbox -p ${first} -k mention --mark-read`)).stdout).toMatch(
    new RegExp(`^MENTION\t${first}-1\t\\S+\tunread\t@owner wrote to you. @\\S+ see ${first}\n$`),
  );
  expect(await json(sam, "inbox --all")).toMatchObject([{ read: false }, { read: true }]);
  expect(await run(sam, "task create -t Where")).toMatchObject({
    code: 1,
    output: expect.stringContaining(`--project: ${first}, ${second}`),
  });
});

it("follows a run across a restart, each line once, and exits as the run did", async () => {
  const team = await dugout.team();
  const working = await team.engineer.claim(await team.task());
  const log = (...lines) => working.mutate("reportRun", { log: lines }, "id");
  await log("one", "two");
  const watching = start(dugout.admin, ["run", "watch", "-p", team.key, "--exit-status", "--json"]);
  await watching.printed(/two/);
  await dugout.restart();
  await log("three");
  await working.finish("FAILED", "No disk left.");
  expect(await watching.exited).toBe(1);
  expect(
    watching
      .stdout()
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { text: "one" },
    { text: "two" },
    { text: "three" },
    { run: { status: "FAILED", error: "No disk left." } },
  ]);
  expect((await run(dugout.admin, `run list -p ${team.key} -s failed`)).stdout).toContain(
    "\tFAILED\tengineer\t",
  );
});

it("files a task once when the first answer is lost", async () => {
  let requests = 0;
  const proxy = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    const headers = { authorization: request.headers.authorization, "content-type": "application/json" };
    const answer = await (await fetch(`${dugout.url}/graphql`, { method: "POST", headers, body })).text();
    if (requests++ > 0) response.end(answer);
    else response.destroy();
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  onTestFinished(() => void proxy.close().closeAllConnections());
  const project = await dugout.project();
  const url = `http://127.0.0.1:${(proxy.address() as any).port}`;
  const { stdout } = await run(dugout.admin, `task create -p ${project} -t Once`, { url });
  expect([stdout, requests]).toEqual([`${url}/tasks/${project}-1\n`, 2]);
});

it.each([
  ["task list -s nearly", "Choose from open, closed, all, backlog"],
  ["task list -p NOWHERE", "NOWHERE"],
  ["task view HQ-1 -p WEB", "not in the project WEB"],
  ["task view https://elsewhere.example/tasks/HQ-1", "That address is on https://elsewhere.example"],
  ["task comment HQ-1 -F absent.md", "absent.md does not exist"],
  ["task comment HQ-1 -F /dev/zero", "more than 1 MB"],
  ["inbox -k gossip", "Choose from"],
])("refuses `%s` in one sentence", async (line, words) => {
  const { code, output, stdout } = await run(dugout.admin, line);
  expect([code, stdout]).toEqual([1, ""]);
  expect(output).toContain(words);
  expect(output).toMatch(/^[^\n]+\n$/);
});

it("takes a correction to a rule in AGENTS.md, which --check holds current", async () => {
  const c = await Coached.start(dugout);
  const sam = await dugout.person(c.team.key, "MEMBER");
  const cwd = temporaryFolder();
  const file = join(cwd, "AGENTS.md");
  writeFileSync(file, "# Ours\n");
  expect(await run(sam, "rules --write AGENTS.md", { cwd })).toMatchObject({ code: 0 });
  expect(await run(sam, "rules --check AGENTS.md", { cwd })).toMatchObject({ code: 0 });

  const task = JSON.parse(
    (await run(sam, "correct -a engineer -F - --json", { input: "Never floats for money." })).stdout,
  );
  const [comment] = await sam.thread(task);
  const add = { agent: "engineer", text: "Keep money in cents.", addsCheck: false, evidence: [comment.id] };
  await (await c.coach.claim(task)).mutate("submitReview", { summary: "Taught.", rules: [{ add }] }, "id");

  expect(await run(sam, "rules --check AGENTS.md", { cwd })).toMatchObject({ code: 1 });
  expect(readFileSync(file, "utf8")).toContain("No rules yet.");
  await run(sam, "rules --write AGENTS.md", { cwd });
  expect(readFileSync(file, "utf8")).toMatch(
    /^# Ours\n\n<!-- .* begin -->\n\n## [^\n]*\n\n### [^\n]*engineer\n\n- Keep money in cents.\n/,
  );
  expect(await json(sam, "rules -a engineer")).toMatchObject([{ agent: "engineer", text: add.text }]);
});
