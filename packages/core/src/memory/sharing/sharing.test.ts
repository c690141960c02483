import { refused } from "@dugout/testkit/client";
import { Coached } from "@dugout/testkit/coach";
import { useDugout } from "@dugout/testkit/dugout";
import { MemoryClient } from "@dugout/testkit/memory";
import { useProvider } from "@dugout/testkit/models";
import { CENTS, dollarsCase, replay } from "@dugout/testkit/replays";
import { toolsOf } from "@dugout/testkit/tools";
import { describe, expect, it } from "vitest";

const dugout = useDugout();
const fresh = async (server = dugout) => new MemoryClient(server.admin, await server.project());
const share = (from: MemoryClient, path: string, to: MemoryClient, agent?: string) =>
  from.client.ask(
    "mutation ($path: String!, $project: String!, $agent: String) { shareMemory(path: $path, project: $project, agent: $agent) { commit { oid } } }",
    { path: from.path(path), project: to.key, agent },
  );
const stop = (client, id: string) => client.ask("mutation ($id: ID!) { stopSharing(share: $id) }", { id });
const sharesOf = async (memory, selection = "id source") =>
  (await memory.project(`shares { ${selection} }`)).shares;
const promptOf = async (memory, handle = "engineer") =>
  (await memory.agent(handle, "systemPrompt")).systemPrompt;
const pointer = (from: MemoryClient, path: string) => `shared/${from.key.toLowerCase()}/${path}`;

it("gives another project a rule, a skill and a document as they are now, and nothing else of their project", async () => {
  const team = await dugout.team();
  const [home, away] = [await fresh(), new MemoryClient(dugout.admin, team.key)];
  await home.write({
    "agents/engineer/rules/a.md": "---\ncost: HIDDEN\n---\nMeasure twice.",
    "skills/deploy/SKILL.md": "Ships it.",
    "skills/deploy/run.sh": "git tag",
    "skills/deploy-secrets/SKILL.md": "HIDDEN",
    "docs/style.md": "Be brief.",
    "docs/plan.md": "HIDDEN",
  });
  await share(home, "agents/engineer/rules/a.md", away, "engineer");
  await share(home, "skills/deploy", away);
  await share(home, "docs/style.md", away);
  await home.write({ "docs/style.md": "Be very brief.", "agents/engineer/rules/a.md": "Measure thrice." });

  const run = await team.engineer.claim(await team.task());
  expect(run.systemPrompt).toContain("# Learned Rules\n\n- Measure thrice.");
  expect(run.systemPrompt).toContain(`- ${pointer(home, "skills/deploy/SKILL.md")}: Ships it.`);
  expect(run.systemPrompt).toContain(`- ${pointer(home, "docs/style.md")}`);
  expect(await promptOf(away, "reviewer")).not.toContain("Measure");
  const tool = await toolsOf(dugout, run.token);
  const read = (path: string) => tool("read_memory", { path });
  expect(await read(pointer(home, "docs/style.md"))).toContain("Be very brief.");
  expect(await read(pointer(home, "skills/deploy"))).toMatch(/Ships it.*shared\/.*run\.sh/s);
  expect(await read(pointer(home, "skills/deploy/run.sh"))).toContain("git tag");
  for (const path of [
    pointer(home, "docs/plan.md"),
    pointer(home, "skills/deploy-secrets"),
    home.path("docs/style.md"),
  ])
    expect(await read(path)).toContain("NOT_FOUND");
  expect(
    await tool("write_memory", { path: pointer(home, "docs/style.md"), content: "Mine", message: "Edit" }),
  ).toContain("is changed there");

  const member = await dugout.person(away.key, "MEMBER");
  expect(await sharesOf(away.as(member), "content viewerCanOpenSource viewerCanStop")).toEqual(
    ["Be very brief.", "Ships it.", "Measure thrice."].map((content) => ({
      content,
      viewerCanOpenSource: false,
      viewerCanStop: false,
    })),
  );
  await refused(home.as(member).history("docs/style.md"), "NOT_FOUND");
});

it("takes an admin of both projects by every way in, and an admin of either ends it", async () => {
  const [home, away] = [await fresh(), await fresh()];
  await home.write({ "docs/a.md": "A" });
  const [lender, taker] = [await dugout.person(home.key, "ADMIN"), await dugout.person(away.key, "ADMIN")];
  const byHand = (path: string) => away.as(taker).write({ [pointer(home, path)]: home.path(path) });
  for (const path of ["docs/a.md", "docs/none.md"]) await refused(byHand(path), "FORBIDDEN");
  await refused(share(home.as(lender), "docs/a.md", away), "NOT_FOUND");
  await dugout.setRole(home.key, taker.id, "MEMBER");
  await refused(share(home.as(taker), "docs/a.md", away), "FORBIDDEN");
  await refused(share(home, "custom-prompt.md", away), "BAD_INPUT");
  await refused(share(home, "docs/a.md", home), "BAD_INPUT");

  await share(home, "docs/a.md", away);
  const [{ id }] = await sharesOf(away);
  const seenBy = (client) => home.as(client).file("docs/a.md", "shareCount sharedWith { id }");
  const member = await dugout.person(home.key, "MEMBER");
  expect(await seenBy(member)).toEqual({ shareCount: 1, sharedWith: [] });
  expect(await seenBy(lender)).toEqual({ shareCount: 1, sharedWith: [{ id }] });
  await refused(stop(member, id), "NOT_FOUND");
  await stop(lender, id);
  expect(await sharesOf(away)).toEqual([]);
  await refused(away.as(taker).revert((await away.history())[0].oid), "FORBIDDEN");
});

it("follows moves and renames, and ends with the file, so that its successor is not shared", async () => {
  const [home, away] = [await fresh(), await fresh()];
  await home.write({ "docs/a.md": "A", "agents/engineer/rules/a.md": "Measure twice." });
  await share(home, "docs/a.md", away);
  await share(home, "agents/engineer/rules/a.md", away, "reviewer");
  const rename = async (memory, from: string, handle: string) =>
    dugout.admin.mutate("updateAgent", { agent: (await memory.agent(from, "id")).id, handle }, "id");
  await home.move("docs/a.md", "docs/b.md");
  await rename(home, "engineer", "builder");
  await rename(away, "reviewer", "checker");
  expect(await sharesOf(away, "source handle")).toEqual([
    { source: home.path("docs/b.md"), handle: null },
    { source: home.path("agents/builder/rules/a.md"), handle: "checker" },
  ]);
  await home.write({ "docs/b.md": null });
  await home.write({ "docs/a.md": "Secret", "docs/b.md": "Secret" });
  expect(await sharesOf(away, "kind")).toEqual([{ kind: "RULE" }]);
});

it("is proposed by the CEO, and approved by an admin of both", async () => {
  const [home, away] = [await fresh(), await fresh()];
  await home.write({ "rules/a.md": "Measure twice." });
  const ceo = await dugout.agent("HQ", "ceo");
  const run = await ceo.claim(await dugout.admin.createTask({ project: "HQ", assignee: "ceo" }));
  const tool = await toolsOf(dugout, run.token);
  expect(
    await tool("share_memory", { path: home.path("rules/a.md"), project: away.key, reason: "Same mistake." }),
  ).toContain("Proposed");
  expect(await promptOf(away)).not.toContain("Measure twice.");
  const [proposal] = (await away.project("proposals { id }")).proposals;
  await refused(away.as(await dugout.person(away.key, "ADMIN")).decide(proposal, true), "FORBIDDEN");
  expect((await away.decide(proposal, true)).commit.author.handle).toBe("ceo");
  expect(await promptOf(away)).toContain("- Measure twice.");
  expect(await away.coherenceReviews()).toHaveLength(1);
});

it("keeps one record of a rule: the Coach credits it anywhere, and changes it only at home with approval", async () => {
  const [home, away] = [await Coached.start(dugout), await Coached.start(dugout)];
  const text = "Run the migration against a copy of real data.";
  const { rule } = await home.teach(text);
  await share(home.memory, rule.slice(home.memory.folder.length + 1), away.memory, "engineer");
  await home.review(() => [{ credit: rule }]);

  const reviewing = await away.reviewing();
  expect(reviewing.run.briefing).toContain(`${rule}, for @engineer`);
  await refused(reviewing.submit([reviewing.reword(rule, "Never migrate.")]), "FORBIDDEN");
  await refused(reviewing.submit([{ mark: rule }]), "FORBIDDEN");
  await refused(reviewing.submit([reviewing.add(text)]), "DUPLICATE_RULE");
  expect((await reviewing.submit([{ credit: rule }])).commit).toBeNull();
  await away.review((each) => [each.miss(rule)]);
  expect(await home.rules("engineer", "catches misses")).toEqual([{ catches: 2, misses: 1 }]);
  expect(await sharesOf(away.memory, "catches misses")).toEqual([{ catches: 2, misses: 1 }]);

  expect((await home.review(() => [{ remove: rule }])).proposal.status).toBe("WAITING");
});

describe("in a replay", () => {
  const hosted = useDugout();
  const provider = useProvider(hosted);

  it("a shared rule is given, can be left out, and cannot be had by asking for its pointer", async () => {
    const [home, away] = [await fresh(hosted), await fresh(hosted)];
    const tried = (await dollarsCase(hosted, provider, away.key)).case.id;
    await home.write({ "rules/cents.md": CENTS });
    const path = away.path(pointer(home, "rules/cents.md"));
    await expect(
      replay(hosted, tried, { files: [{ path, content: home.path("rules/cents.md") }] }),
    ).rejects.toThrow(/shared first/);
    await share(home, "rules/cents.md", away);
    expect((await replay(hosted, tried)).outcome).toBe("PASSED");
    expect((await replay(hosted, tried, { without: [path] })).outcome).toBe("FAILED");
  });
});
