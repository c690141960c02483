import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { MemoryClient } from "@dugout/testkit/memory";
import { describe, expect, it } from "vitest";

const dugout = useDugout();
const fresh = async () => new MemoryClient(dugout.admin, await dugout.project());
const oids = (commits) => commits.map((commit) => commit.oid);
const LINES = "one\ntwo\nthree\nfour\nfive\n";
const DIFF =
  "query ($from: String!, $to: String!, $path: String) { memoryDiff(from: $from, to: $to, path: $path) { path before after } }";

describe("a revert", () => {
  it("is a new commit that keeps later edits", async () => {
    const memory = await fresh();
    await memory.write({ "docs/a.md": LINES });
    const bad = await memory.write(
      { "docs/a.md": LINES.replace("one", "1"), "docs/b.md": "B" },
      { message: "Bad" },
    );
    await memory.write({ "docs/a.md": "1\ntwo\nthree\nfour\n5\n" });
    const revert = await memory.revert(bad.oid);
    expect(revert).toMatchObject({ kind: "REVERT", message: `Revert "Bad"\n\nReverts: ${bad.oid}` });
    expect([await memory.read("docs/a.md"), await memory.read("docs/b.md")]).toEqual([
      LINES.replace("five", "5"),
      null,
    ]);
    expect(await memory.revert(bad.oid)).toBeNull();
    await memory.revert(revert.oid, ["docs/b.md"]);
    expect([await memory.read("docs/a.md"), await memory.read("docs/b.md")]).toEqual([
      LINES.replace("five", "5"),
      "B",
    ]);
  });

  it("is refused on an overlap, for a file that the commit left alone, and for all but admins", async () => {
    const memory = await fresh();
    const first = await memory.write({ "docs/a.md": "A\n", "docs/b.md": "B\n" });
    const head = await memory.write({ "docs/a.md": "Edited\n" });
    await refused(memory.revert(first.oid), "CONFLICT");
    await refused(memory.revert(head.oid, ["docs/b.md"]), "BAD_INPUT");
    await refused(memory.revert(head.oid, []), "BAD_INPUT");
    await refused(memory.as(await dugout.person(memory.key, "MEMBER")).revert(head.oid), "FORBIDDEN");
    await refused(memory.revert((await memory.history()).at(-1).oid), "BAD_INPUT");
    expect(await memory.head()).toBe(head.oid);
  });
});

it("restores one version of a file, deleted or not, as a write on its base", async () => {
  const memory = await fresh();
  const before = await memory.head();
  const first = await memory.write({ "docs/a.md": LINES });
  const second = await memory.write({ "docs/a.md": LINES.replace("one", "1") });
  await memory.write({ "docs/a.md": "1\ntwo\nthree\nfour\n5\n" });
  expect(await memory.restore("docs/a.md", first.oid, second.oid)).toMatchObject({ kind: "RESTORE" });
  expect(await memory.read("docs/a.md")).toBe(LINES.replace("five", "5"));
  await memory.write({ "docs/a.md": null });
  await memory.restore("docs/a.md", first.oid);
  expect(await memory.read("docs/a.md")).toBe(LINES);
  await refused(memory.restore("docs/a.md", before), "NOT_FOUND");
  await refused(
    memory.as(await dugout.person(memory.key, "MEMBER")).restore("custom-prompt.md", before),
    "FORBIDDEN",
  );
});

it("filters history by path, author, task and date, and blames a line on the task that taught it", async () => {
  const team = await dugout.team();
  const memory = new MemoryClient(dugout.admin, team.key);
  await dugout.advance({ minutes: 1 });
  const early = dugout.now.toISOString();
  const one = await memory.write({ "docs/a/one.md": LINES, "docs/a.md": "A" });
  await dugout.advance({ seconds: 5 });
  const task = await team.task();
  const two = await team.engineer.work(task, (run) =>
    memory.as(run).write({ "docs/a/one.md": LINES.replace("three", "3") }),
  );
  const three = await memory.write({ "docs/ab.md": "B" });

  expect(oids(await memory.history("docs"))).toEqual(oids([three, two, one]));
  expect(oids(await memory.history("docs/a/"))).toEqual(oids([two, one]));
  expect(oids(await memory.history("docs/a.md"))).toEqual([one.oid]);
  expect(oids(await memory.history("", { author: team.engineer.id }))).toEqual([two.oid]);
  expect(oids(await memory.history("", { task: task.key.toLowerCase() }))).toEqual([two.oid]);
  expect(oids(await memory.history("", { since: early, until: early }))).toEqual([one.oid]);
  const page = (after = null) =>
    dugout.admin.ask(
      `query ($after: String) { commits(path: "${memory.folder}", first: 3, after: $after) { totalCount nodes { kind } pageInfo { endCursor } } }`,
      { after },
    );
  expect(await page((await page()).pageInfo.endCursor)).toMatchObject({
    totalCount: 4,
    nodes: [{ kind: "SEED" }],
  });

  const moved = await memory.write({ "docs/a/one.md": null, "docs/moved.md": LINES.replace("three", "3") });
  expect(oids(await memory.history("docs/moved.md"))).toEqual(oids([moved, two, one]));
  expect(
    await memory.file(
      "docs/moved.md",
      "commit { oid } blame { startLine endLine commit { oid task { key } } }",
    ),
  ).toEqual({
    commit: { oid: moved.oid },
    blame: [
      { startLine: 1, endLine: 2, commit: { oid: one.oid, task: null } },
      { startLine: 3, endLine: 3, commit: { oid: two.oid, task: { key: task.key } } },
      { startLine: 4, endLine: 5, commit: { oid: one.oid, task: null } },
    ],
  });
});

it("diffs any two commits, either way round", async () => {
  const memory = await fresh();
  const { oid: from } = await memory.write({ "docs/a.md": "A", "docs/same.md": "S" });
  await memory.write({ "docs/a.md": "B", "docs/same.md": "T", "rules/r.md": "R" });
  const { oid: to } = await memory.write({ "docs/a.md": "C", "docs/same.md": "S" });
  expect(await dugout.admin.ask(DIFF, { from, to })).toEqual([
    { path: memory.path("docs/a.md"), before: "A", after: "C" },
    { path: memory.path("rules/r.md"), before: null, after: "R" },
  ]);
  expect(await dugout.admin.ask(DIFF, { from: to, to: from, path: memory.path("docs") })).toEqual([
    { path: memory.path("docs/a.md"), before: "C", after: "A" },
  ]);
});

it("lists folders, documents and skills", async () => {
  const memory = new MemoryClient(dugout.admin, await dugout.project({ template: "blank" }));
  await memory.write({
    "docs/b.md": "B",
    "docs/z/c.md": "C",
    "docs/z/d.md": "D",
    "skills/s/SKILL.md": "# S\n\nDoes\nthings.",
    "skills/s/x.txt": "X",
  });
  expect(
    await dugout.admin.ask(
      `{ memoryFolder(path: "${memory.path("docs")}") { name fileCount file { size } } }`,
    ),
  ).toEqual([
    { name: "z", fileCount: 2, file: null },
    { name: "b.md", fileCount: 1, file: { size: 1 } },
  ]);
  const { documents, skills } = await memory.project(
    `documents(first: 1, after: "${memory.path("docs/b.md")}") { totalCount nodes { content } pageInfo { hasNextPage } } skills { nodes { description } }`,
  );
  expect(documents).toEqual({ totalCount: 3, nodes: [{ content: "C" }], pageInfo: { hasNextPage: true } });
  expect(skills.nodes).toEqual([{ description: "Does things." }]);
});

it("shows nothing of a project in which one holds no role", async () => {
  const [open, hidden] = [await fresh(), await fresh()];
  const person = await dugout.person(open.key, "ADMIN");
  const from = await open.head();
  const commits = person.subscribe(
    `subscription { memoryCommits(project: "${open.key}", after: "${from}") { oid } }`,
  );
  const task = await dugout.admin.createTask({ project: hidden.key });
  const own = await open.write({ "rules/a.md": `---\ntasks: [${task.key}]\n---\nA` });
  const secret = await hidden.write({ "docs/secret.md": "Secret" });

  expect(await open.as(person).head()).toBe(own.oid);
  expect(await commits.next()).toEqual({ oid: own.oid });
  expect((await person.ask("{ commits { nodes { project { key } } } }")).nodes).toEqual(
    Array(2).fill({ project: { key: open.key } }),
  );
  expect(await person.ask(DIFF, { from, to: secret.oid })).toMatchObject([{ path: open.path("rules/a.md") }]);
  expect(await person.ask('{ memoryFolder(path: "") { path } }')).toEqual([{ path: open.folder }]);
  expect(await open.as(person).project("learnedRules { learnedFrom { key } }")).toEqual({
    learnedRules: [{ learnedFrom: [] }],
  });
  expect(await open.as(person).agent("coach", "prompt { path } learnedRules { id } systemPrompt")).toEqual({
    prompt: null,
    learnedRules: null,
    systemPrompt: null,
  });
  for (const attempt of [
    () => hidden.as(person).read("docs/secret.md"),
    () => hidden.as(person).history(),
    () => hidden.as(person).revert(secret.oid),
    () => hidden.as(person).restore("docs/secret.md", secret.oid),
    () => person.ask(`{ commit(oid: "${secret.oid}") { oid } }`),
    () => person.ask(DIFF, { from, to: secret.oid, path: hidden.folder }),
    () => person.subscribe(`subscription { memoryCommits(project: "${hidden.key}") { oid } }`).next(),
  ]) {
    await refused(attempt(), "NOT_FOUND");
  }
  const later = await open.write({ "docs/later.md": "Later" });
  expect(await commits.next()).toEqual({ oid: later.oid });
});
