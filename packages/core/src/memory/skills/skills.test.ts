import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { Clone, MemoryClient } from "@dugout/testkit/memory";
import { toolsOf } from "@dugout/testkit/tools";
import { describe, expect, it } from "vitest";

const dugout = useDugout();
const file = (fields: string, body = "Steps.\n") => `---\n${fields}\n---\n${body}`;
const fresh = async () => new MemoryClient(dugout.admin, await dugout.project());
const promptOf = async (memory, handle = "engineer") =>
  (await memory.agent(handle, "systemPrompt")).systemPrompt;
const choose = async (memory, skills) =>
  memory.client.ask(
    "mutation ($agent: ID!, $skills: [String!]) { setAgentSkills(agent: $agent, skills: $skills) { skills { choice } } }",
    { agent: (await memory.as(dugout.admin).agent("engineer", "id")).id, skills },
  );

describe("files as people publish them", () => {
  it("are taken, and the prompt holds what their own tools would show", async () => {
    const memory = await fresh();
    await memory.write({
      "skills/forms/SKILL.md": file("name: acme-forms\ndescription: Builds forms."),
      "skills/Long_One/SKILL.md": file(`description: ${"Sorts the post. ".repeat(80)}END`),
      "skills/tag/SKILL.md": file("description: Use when: a release is due.\nargument-hint: [tag] [note]"),
      "skills/fix/SKILL.md": file("name: fix # a comment\ndescription: For ticket #12 and\n  later ones."),
      "skills/quote/SKILL.md": file('description: "Deck" or "slides"\nwhen_to_use: For talks.'),
      "skills/bare/SKILL.md": file("name: bare", "# Bare\n\nOpens like this.\n\nMore."),
      "skills/office/pdf/SKILL.md": file("description: Reads PDFs.\ndescription: Reads any PDF."),
      "skills/ship/SKILL.md": file("description: Ships to customers.\ndisable-model-invocation: true"),
      "rules/tabs.md": file("description: Tabs\nglobs: **/*", "Indent with tabs.\n"),
      "rules/types.mdc": file("globs: *.{ts,tsx},src/**\nalwaysApply: false", "No any.\n"),
      "agents/engineer/prompt.md": file(
        'name: builder\ndescription: Builds. Examples:\\n<example>\nuser: "Go"\n</example>\ntools: Read, Grep',
        "You build things.\n",
      ),
      "agents/reviewer/prompt.md": "---\nNote: this opens with a ruled line.\n---\nReview.\n",
    });
    const prompt = await promptOf(memory);
    for (const line of [
      "- skills/forms/SKILL.md: Builds forms.",
      "- skills/tag/SKILL.md: Use when: a release is due.",
      "- skills/fix/SKILL.md: For ticket #12 and later ones.",
      '- skills/quote/SKILL.md: "Deck" or "slides" For talks.',
      "- skills/bare/SKILL.md: Opens like this.",
      "- skills/office/pdf/SKILL.md: Reads any PDF.",
      "- Indent with tabs.",
      "- No any. (Only for *.{ts,tsx}, src/**)",
      "You build things.",
    ])
      expect(prompt.split("\n")).toContain(line);
    expect(prompt).toMatch(/Long_One\/SKILL.md: Sorts the post.{1000,1010}…\n/);
    expect(prompt).not.toMatch(/Ships to customers|Grep|builder|<example>/);
    expect(await promptOf(memory, "reviewer")).toContain("Note: this opens with a ruled line.");
  });

  it("have all their faults named at once, in a write and across the commits of a push", async () => {
    const memory = await fresh();
    const bad = {
      "skills/a/SKILL.md": "---\nnever closed\n",
      "rules/long.md": file("globs: *.ts", "x".repeat(501)),
      "docs/a.txt": "A",
    };
    const causes = [/never closed/, /makes a skill of it/, /outside the memory's layout/];
    const { message } = await refused(memory.write({ ...bad, "docs/good.md": "Good" }), "BAD_INPUT");
    expect(message.split("\n")).toEqual([
      "BAD_INPUT: There are 3 faults.",
      ...causes.map((cause) => expect.stringMatching(cause)),
    ]);

    const clone = await Clone.of(dugout);
    for (const [path, content] of Object.entries(bad)) await clone.commit({ [memory.path(path)]: content });
    await clone.commit({ [memory.path("skills/a/big.bin")]: Buffer.alloc(2 ** 20 + 1) });
    const printed = (await clone.push()).split("\n").filter((line) => line.startsWith("remote: Commit"));
    expect(printed).toHaveLength(4);
    for (const cause of [...causes, /1 MB/]) expect(printed.join("\n")).toMatch(cause);
  });
});

describe("an agent's skills", () => {
  it("are chosen by name or folder, without a coherence review, and the choice can be undone to the byte", async () => {
    const memory = await fresh();
    const names = ["deploy", "office/pdf", "office/xlsx", "tax/vat"];
    await memory.write({
      ...Object.fromEntries(names.map((name) => [`skills/${name}/SKILL.md`, "Does it."])),
      "skills/office/send/SKILL.md": file("description: Sends.\ndisable-model-invocation: true"),
    });
    const listed = async (handle?: string) =>
      (await promptOf(memory, handle)).match(/(?<=skills\/).*(?=\/SKILL)/g);
    const original = await memory.read("agents/engineer/prompt.md");

    expect((await choose(memory, ["office", "vat"])).skills.choice).toEqual(["office", "vat"]);
    expect(await listed()).toEqual(["office/pdf", "office/xlsx", "tax/vat"]);
    expect(await listed("reviewer")).toEqual(names);
    await choose(memory, ["office/send"]);
    expect(await listed()).toEqual(["office/send"]);
    await memory.write({ "skills/pdf/SKILL.md": "Another." });
    await choose(memory, ["pdf"]);
    expect(await listed()).toEqual(["pdf"]);
    await choose(memory, []);
    expect(await listed()).toBeNull();
    expect((await refused(choose(memory, ["pdf", "nope"]), "NOT_FOUND")).message).toMatch(/named "nope"\./);
    await refused(choose(memory.as(await dugout.person(memory.key, "MEMBER")), null), "FORBIDDEN");

    await choose(memory, null);
    expect(await memory.read("agents/engineer/prompt.md")).toBe(original);
    expect(await memory.coherenceReviews()).toEqual([]);
  });

  it("can all be found from a prompt of bounded size, however many there are", async () => {
    const team = await dugout.team();
    const memory = new MemoryClient(dugout.admin, team.key);
    const empty = (await promptOf(memory)).length;
    const name = (n: number) => `group-${n % 3}/a-skill-with-a-name-that-is-rather-long-${n}`;
    const grow = async (from: number, to: number) => {
      const numbers = Array.from({ length: to - from }, (_, n) => from + n);
      const text = (n: number) => file(`description: Use ${n}. ${"Words. ".repeat(100)}`);
      await memory.write(Object.fromEntries(numbers.map((n) => [`skills/${name(n)}/SKILL.md`, text(n)])));
      const prompt = await promptOf(memory);
      expect(prompt.length - empty).toBeLessThan(16_500);
      return prompt;
    };
    expect((await grow(0, 60)).match(/SKILL.md: Use \d+\./g)).toHaveLength(60);
    expect((await grow(60, 300)).match(/rather-long-\d+/g)).toHaveLength(300);
    expect(await grow(300, 420)).toMatch(/You have 420\. read_memory.*\n- skills\/group-0\/: 140 skills/);

    const tool = await toolsOf(dugout, (await team.engineer.claim(await team.task())).token);
    const read = (input: object) => tool("read_memory", input);
    const pages = await Promise.all([0, 200, 400].map((offset) => read({ path: "skills", offset })));
    expect(new Set(pages.join("\n").match(/SKILL.md: Use \d+\./g)).size).toBe(420);
    expect((await read({ path: "skills/group-1" })).split("\n")).toHaveLength(140);
    expect(await read({ path: `skills/${name(7)}` })).toContain("Steps.");
  });
});
