import { refused } from "@dugout/testkit/client";
import { Coached } from "@dugout/testkit/coach";
import { useDugout } from "@dugout/testkit/dugout";
import { MemoryClient } from "@dugout/testkit/memory";
import fc from "fast-check";
import { describe, expect, it } from "vitest";

const dugout = useDugout();
const { admin } = dugout;
const fresh = async () => new MemoryClient(admin, await dugout.project());
const oids = (commits) => commits.map(({ oid }) => oid);
const documents = async (memory) => {
  const entries = await admin.ask(
    `{ memoryFolder(path: "${memory.path("docs")}") { name file { content } } }`,
  );
  return Object.fromEntries(entries.map(({ name, file }) => [name, file.content]));
};

const rename = (agent, handle: string) => admin.mutate("updateAgent", { agent: agent.id, handle }, "id");
const retire = (agent) => admin.ask(`mutation { retireAgent(agent: "${agent.id}") { id } }`);
const rehire = (agent, handle: string) =>
  admin.ask(`mutation { rehireAgent(agent: "${agent.id}", handle: "${handle}") { id } }`);
const hire = (project: string, handle: string, prompt = "New here.\n") =>
  admin.mutate("createAgent", { project, handle, name: "Newcomer", prompt }, "id");

const PROMPT = "agents/engineer/prompt.md";
const EUROS = "Give every price in euros, with VAT included.";

describe("a moved document", () => {
  it.each([[undefined], [["docs/a.md"]], [["docs/b.md"]]])(
    "is moved back whole by a revert of %j, with its later edits",
    async (paths) => {
      const memory = await fresh();
      await memory.write({ "docs/a.md": "One\n" });
      const move = await memory.move("docs/a.md", "docs/b.md");
      await memory.write({ "docs/b.md": "Two\n" });
      const revert = await memory.revert(move.oid, paths);
      expect([revert.subject, await documents(memory)]).toEqual(['Revert "Move"', { "a.md": "Two\n" }]);
      expect(await memory.revert(move.oid, paths)).toBeNull();
      expect(await memory.history("docs/a.md")).toHaveLength(4);
      await memory.revert(revert.oid);
      expect(await documents(memory)).toEqual({ "b.md": "Two\n" });
    },
  );

  it("is restored where it lies now, by either path", async () => {
    const memory = await fresh();
    const first = await memory.write({ "docs/a.md": "One\n" });
    const second = await memory.write({ "docs/a.md": "Two\n" });
    await memory.move("docs/a.md", "docs/b.md");
    await memory.restore("docs/a.md", first.oid);
    expect(await documents(memory)).toEqual({ "b.md": "One\n" });
    await memory.restore("docs/b.md", second.oid);
    expect(await documents(memory)).toEqual({ "b.md": "Two\n" });
    const base = await memory.head();
    await memory.move("docs/b.md", "docs/c.md");
    await memory.restore("docs/a.md", first.oid, base);
    expect(await documents(memory)).toEqual({ "c.md": "One\n" });
  });

  it("has nothing to do with a file that takes its path", async () => {
    const memory = await fresh();
    const first = await memory.write({ "docs/a.md": "One\n" });
    const move = await memory.move("docs/a.md", "docs/b.md");
    const other = await memory.write({ "docs/a.md": "Other\n" });
    expect(oids(await memory.history("docs/a.md"))).toEqual([other.oid]);
    expect(oids(await memory.history("docs/b.md"))).toEqual([move.oid, first.oid]);
    await refused(memory.revert(move.oid), "CONFLICT");
    await memory.write({ "docs/a.md": "Edited\n" }, { base: first.oid });
    expect(await documents(memory)).toEqual({ "a.md": "Other\n", "b.md": "Edited\n" });
  });

  it("is moved once by the same request twice, and takes no member's edit into the rules", async () => {
    const memory = await fresh();
    const { oid: base } = await memory.write({ "docs/a.md": "One\n", "docs/c.md": "Be brief.\n" });
    const move = () => memory.write({ "docs/a.md": null, "docs/b.md": "One\n" }, { base });
    await move();
    expect(await move()).toBeNull();
    await memory.move("docs/c.md", "rules/c.md");
    const member = memory.as(await dugout.person(memory.key, "MEMBER"));
    await refused(member.write({ "docs/c.md": "Be long.\n" }, { base }), "CONFLICT");
    expect(await memory.read("rules/c.md")).toBe("Be brief.\n");
  });

  it("keeps its own history, however files are edited, moved and put in each other's places", async () => {
    const name = fc.constantFrom("docs/a.md", "docs/b.md", "docs/c.md");
    const property = fc.asyncProperty(
      fc.array(fc.tuple(name, name), { minLength: 8, maxLength: 12 }),
      async (steps) => {
        const memory = await fresh();
        const histories = new Map<string, string[]>();
        for (const [n, [path, other]] of steps.entries()) {
          const earlier = histories.get(path) ?? [];
          const moves = histories.has(path) && !histories.has(other);
          const { oid } = await (moves ? memory.move(path, other) : memory.write({ [path]: `${n}\n` }));
          histories.delete(path);
          histories.set(moves ? other : path, [oid, ...earlier]);
        }
        for (const [path, history] of histories) expect(oids(await memory.history(path))).toEqual(history);
      },
    );
    await fc.assert(property, { seed: 20300107, numRuns: 8 });
  });
});

describe("an agent with a new handle", () => {
  it("gets the edits and restores that were begun under the old one, also when another has taken that", async () => {
    const { team, memory } = await Coached.start(dugout);
    const { oid: base } = await memory.write({ [PROMPT]: "One\nTwo\n" });
    await rename(team.engineer, "builder");
    await hire(team.key, "engineer");
    await memory.write({ "agents/builder/prompt.md": "One\n2\n" });
    await memory.write({ [PROMPT]: "1\nTwo\n", "agents/engineer/rules/new.md": "New." }, { base });
    expect(await memory.read("agents/builder/prompt.md")).toBe("1\n2\n");
    expect(await memory.read("agents/builder/rules/new.md")).toBe("New.");
    expect(await admin.ask(`{ presentPath(path: "${memory.path(PROMPT)}", at: "${base}") }`)).toBe(
      memory.path("agents/builder/prompt.md"),
    );
    await memory.restore(PROMPT, base);
    expect([await memory.read("agents/builder/prompt.md"), await memory.read(PROMPT)]).toEqual([
      "One\nTwo\n",
      "New here.\n",
    ]);
  });

  it("keeps its rejected rules, and a new rule does not inherit the record of one", async () => {
    const c = await Coached.start(dugout);
    const { rule, commit } = await c.teach(EUROS);
    await c.memory.revert(commit.oid);
    await rename(c.team.engineer, "builder");
    const renamed = rule.replace("/engineer/", "/builder/");
    expect(await c.memory.project("rejectedRules { id retiredAgent { id } }")).toEqual({
      rejectedRules: [{ id: renamed, retiredAgent: null }],
    });

    const text =
      "Give every price in euros with VAT included exclusively on invoices for Belgian shops, and round nothing until the total has been summed.";
    const { changes } = await c.review((r) => [r.add(text, { agent: "builder", distinctFrom: [renamed] })], {
      assignee: "builder",
    });
    expect(changes[0].rule).toBe(renamed.replace(".md", "-2.md"));
  });

  it("keeps the evidence of a rule that was proposed before and approved after", async () => {
    const c = await Coached.start(dugout, { approveCoachChanges: true });
    const { proposal } = await c.teach(EUROS);
    await rename(c.team.engineer, "builder");
    await c.memory.decide(proposal, true);
    expect(await c.rules("builder", "text evidence { entry { id } }")).toEqual([
      { text: EUROS, evidence: [{ entry: { id: expect.any(String) } }] },
    ]);
  });
});

describe("a new agent with a retired one's handle", () => {
  it("inherits no history, rule record or rejected rule, which come back with the retired one", async () => {
    const c = await Coached.start(dugout);
    const { team, memory } = c;
    const written = await memory.write({ [PROMPT]: "Old hand.\n" });
    const { rule } = await c.teach(EUROS);
    await memory.revert((await c.teach("Open the page on a phone before you hand it over.")).commit.oid);
    await team.engineer.work(await team.task());
    await retire(team.engineer);
    await dugout.advance({ minutes: 1 });
    await hire(team.key, "engineer");
    await memory.write({ [rule.slice(memory.folder.length + 1)]: "Another rule." });

    const record = "evidence { entry { id } } runs { totalCount }";
    const subjects = async (path) => (await memory.history(path)).map(({ subject }) => subject);
    expect(await subjects("agents/engineer")).toEqual(["Edit", "Hire @engineer"]);
    expect(await c.rules("engineer", record)).toEqual([{ evidence: [], runs: { totalCount: 0 } }]);
    expect(
      (await memory.agent("engineer", "coaching(weeks: 1) { ruleCommits { subject } }")).coaching,
    ).toEqual([{ ruleCommits: [{ subject: "Edit" }] }]);
    expect((await memory.project("rejectedRules { retiredAgent { id } }")).rejectedRules).toEqual([
      { retiredAgent: { id: team.engineer.id } },
    ]);
    await refused(memory.revert(written.oid), "BAD_INPUT");
    await refused(memory.restore(PROMPT, written.oid), "BAD_INPUT");
    await refused(memory.write({ [PROMPT]: "Edited.\n" }, { base: written.oid }), "BAD_INPUT");

    await rehire(team.engineer, "veteran");
    expect(await subjects("agents/veteran/prompt.md")).toEqual([
      "Rehire @veteran",
      "Retire @engineer",
      "Edit",
      expect.any(String),
    ]);
    expect((await memory.file("agents/veteran/prompt.md", "blame { commit { oid } }")).blame).toEqual([
      { commit: { oid: written.oid } },
    ]);
    expect(await c.rules("veteran", record)).toEqual([
      { evidence: [expect.anything()], runs: { totalCount: 2 } },
    ]);
    expect((await memory.project("rejectedRules { id }")).rejectedRules[0].id).toContain("/veteran/");
  });

  it("is not given what was proposed for the retired one", async () => {
    const c = await Coached.start(dugout, { approveCoachChanges: true });
    const { proposal } = await c.teach(EUROS);
    await retire(c.team.engineer);
    await hire(c.team.key, "engineer");
    expect((await refused(c.memory.decide(proposal, true), "BAD_INPUT")).message).toContain("retired");
    // Nor does that proposal stand in the way of its own.
    const retired = c.team.engineer;
    c.team.engineer = await dugout.agent(c.team.key, "engineer");
    await c.teach(EUROS);
    await rehire(retired, "veteran");
    await c.memory.decide(proposal, true);
    expect([await c.rules("engineer", "text"), await c.rules("veteran", "text")]).toEqual([
      [],
      [{ text: EUROS }],
    ]);
  });
});
