import { useDugout } from "@dugout/testkit/dugout";
import { MemoryClient } from "@dugout/testkit/memory";
import { expect, it } from "vitest";

const dugout = useDugout();
const shownLater = (client, run) =>
  client.ask(`{ run(id: "${run.run.id}") { systemPrompt memoryCommit { oid } } }`);

it("holds the Custom Prompt, the instructions, the learned rules and an index, in that order", async () => {
  const team = await dugout.team();
  const memory = new MemoryClient(dugout.admin, team.key);
  await memory.write({
    "custom-prompt.md": "CUSTOM",
    "rules/a.md": "---\ncost: COST\n---\nSHARED",
    "agents/engineer/prompt.md": "OWN",
    "agents/engineer/rules/a.md": "LEARNED\n# not a heading",
    "agents/reviewer/rules/a.md": "OTHERS",
    "skills/deploy/SKILL.md": "---\nname: deploy\ndescription: >\n  WHEN\n  to use it\n---\nBODY",
    "docs/guide.md": "CONTENT",
    ...Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`docs/daily/${n}.md`, "Report"])),
  });
  const { systemPrompt } = await team.engineer.claim(await team.task());
  expect(systemPrompt).toMatch(
    /CUSTOM.*SHARED.*OWN\n\n# Learned Rules\n\n- LEARNED\n {2}# not.*deploy\/SKILL.md: WHEN to use it.*docs\/guide.md.*and \d+ more/s,
  );
  expect(systemPrompt).not.toMatch(/COST|OTHERS|BODY|CONTENT/);
  expect(await memory.agent("engineer", "systemPrompt")).toEqual({ systemPrompt });
});

it("is pinned when the run starts, and a change applies from the next run on", async () => {
  const team = await dugout.team();
  const memory = new MemoryClient(dugout.admin, team.key);
  const task = await team.task();
  const taught = await memory.write({ "agents/engineer/rules/a.md": "Measure twice." });
  await dugout.project();
  const first = await team.engineer.claimRun((await team.engineer.queuedRun(task)).id, "key");
  expect(first.systemPrompt).toContain("Measure twice.");

  await memory.revert(taught.oid);
  await dugout.admin.mutate(
    "updateAgent",
    { agent: team.engineer.id, handle: "builder", name: "Builder" },
    "id",
  );
  await dugout.restart();
  expect((await team.engineer.claimRun(first.run.id, "key")).systemPrompt).toBe(first.systemPrompt);
  expect(await shownLater(dugout.admin, first)).toEqual({
    systemPrompt: first.systemPrompt,
    memoryCommit: { oid: taught.oid },
  });
  expect((await team.engineer.start(await team.task({ assignee: "builder" }))).systemPrompt).not.toContain(
    "Measure twice.",
  );
});

it("keeps the CEO's prompt from those who cannot see HQ", async () => {
  const team = await dugout.team();
  const run = await (await dugout.agent("HQ", "ceo")).claim(await team.task({ assignee: "ceo" }));
  expect(await shownLater(await dugout.person(team.key, "ADMIN"), run)).toEqual({
    systemPrompt: null,
    memoryCommit: null,
  });
  expect((await shownLater(dugout.admin, run)).systemPrompt).toBe(run.systemPrompt);
});

it("gives every agent of every template instructions", async () => {
  const templates = await dugout.admin.ask("{ templates { name handles } }");
  expect(templates.map(({ name }) => name)).toEqual(["software", "blank", "research"]);
  for (const { name, handles } of templates) {
    const memory = new MemoryClient(dugout.admin, await dugout.project({ template: name }));
    const { agents } = await memory.project("agents { handle prompt { content } }");
    expect(agents).toEqual(
      handles.map((handle) => ({ handle, prompt: { content: expect.stringMatching(/\S{3}/) } })),
    );
  }
});
