import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { MemoryClient } from "@dugout/testkit/memory";
import { describe, expect, it } from "vitest";

const dugout = useDugout();
const update = (agent, fields: object, selection = "id", client = dugout.admin) =>
  client.mutate("updateAgent", { agent: agent.id, ...fields }, selection);
const retire = (agent, client = dugout.admin) =>
  client.ask(`mutation { retireAgent(agent: "${agent.id}") { retiredAt connected } }`);
const hire = (project: string, fields: object = {}, client = dugout.admin) =>
  client.mutate(
    "createAgent",
    { project, handle: "qa", name: "QA", prompt: "Test it.\n", ...fields },
    "id handle manager { handle } prompt { content commit { kind subject } }",
  );

async function fresh() {
  const team = await dugout.team();
  return { team, memory: new MemoryClient(dugout.admin, team.key) };
}

describe("hiring", () => {
  it("commits the instructions, under the Captain unless told otherwise", async () => {
    const key = await dugout.project();
    expect(await hire(key, { handle: " @QA " })).toMatchObject({
      handle: "qa",
      manager: { handle: "captain" },
      prompt: { content: "Test it.\n", commit: { kind: "ROSTER", subject: "Hire @qa" } },
    });
    expect((await hire(key, { handle: "junior", manager: "QA" })).manager).toEqual({ handle: "qa" });
  });

  it("is refused whole for a taken or reserved handle, in HQ, and for a member", async () => {
    const { team, memory } = await fresh();
    const head = await memory.head();
    await refused(hire(team.key, { handle: "engineer" }), "CONFLICT");
    await refused(hire(team.key, { handle: "coach" }), "BAD_INPUT");
    await refused(hire(team.key, { handle: "../x" }), "BAD_INPUT");
    await refused(hire(team.key, { handle: "aux" }), "BAD_INPUT");
    await refused(hire(team.key, { manager: "nobody" }), "NOT_FOUND");
    await refused(hire(team.key, { prompt: "x".repeat(40_001) }), "TOO_LARGE");
    await refused(hire("HQ"), "BAD_INPUT");
    await refused(hire(team.key, {}, await dugout.person(team.key, "MEMBER")), "FORBIDDEN");
    await refused(dugout.project({ key: "con" }), "BAD_INPUT");
    expect([await memory.head(), (await memory.project("agents { id }")).agents.length]).toEqual([head, 3]);
  });
});

describe("an update", () => {
  it("keeps the command line and the credential for global admins", async () => {
    const { team } = await fresh();
    const admin = await dugout.person(team.key, "ADMIN");
    await refused(update(team.engineer, { command: ["sh"] }, "id", admin), "FORBIDDEN");
    await refused(update(team.engineer, { credential: "any" }, "id", admin), "FORBIDDEN");
    await refused(update(team.engineer, { credential: "any" }), "NOT_FOUND");
    expect(await update(team.engineer, { command: ["agent", "--acp"], model: "m" }, "command model")).toEqual(
      { command: ["agent", "--acp"], model: "m" },
    );
    expect(
      await update(team.engineer, { model: null, paused: true }, "command model connected", admin),
    ).toEqual({ command: null, model: null, connected: false });
  });

  it("refuses a circle of managers, and a new handle for the Captain", async () => {
    const { team } = await fresh();
    await update(team.engineer, { manager: "reviewer" });
    await refused(update(team.reviewer, { manager: "engineer" }), "BAD_INPUT");
    await refused(update(team.captain, { manager: "engineer" }), "BAD_INPUT");
    await refused(update(team.captain, { handle: "boss" }), "BAD_INPUT");
    expect(await update(team.engineer, { manager: null }, "manager { handle }")).toEqual({
      manager: { handle: "captain" },
    });
  });

  it("of the handle takes the agent's files along, with their history, blame, reverts and restores", async () => {
    const { team, memory } = await fresh();
    const first = await memory.write({
      "agents/engineer/prompt.md": "First.\n",
      "agents/engineer/rules/a.md": "A",
      "agents/engineer/rules/b.md": "B",
    });
    const removal = await memory.write({
      "agents/engineer/rules/b.md": null,
      "agents/engineer/prompt.md": "Second.\n",
    });
    const renamed = await update(
      team.engineer,
      { handle: "builder" },
      "prompt { blame { commit { oid } } } learnedRules { id }",
    );
    expect(renamed).toEqual({
      prompt: { blame: [{ commit: { oid: removal.oid } }] },
      learnedRules: [{ id: memory.path("agents/builder/rules/a.md") }],
    });
    expect(await memory.read("agents/engineer/prompt.md")).toBeNull();
    for (const path of ["agents/builder", "agents/builder/prompt.md"]) {
      expect((await memory.history(path)).map(({ kind }) => kind)).toEqual([
        "ROSTER",
        "EDIT",
        "EDIT",
        "SEED",
      ]);
    }
    await refused(memory.revert(await memory.head()), "BAD_INPUT");
    await memory.restore("agents/builder/prompt.md", first.oid);
    await memory.revert(removal.oid);
    expect([
      await memory.read("agents/builder/prompt.md"),
      await memory.read("agents/builder/rules/b.md"),
    ]).toEqual(["First.\n", "B"]);
  });
});

describe("retiring", () => {
  it("ends the agent's runs and tokens, passes its work on, and keeps its history", async () => {
    const { team, memory } = await fresh();
    const [running, queued] = [await team.task(), await team.task()];
    const mentioned = await team.task({ assignee: "reviewer" });
    await dugout.admin.comment(mentioned, "@engineer look");
    const run = await team.engineer.claim(running);
    const commit = await memory.as(run).write({ "docs/a.md": "A" });

    expect(await retire(team.engineer)).toEqual({ retiredAt: dugout.now.toISOString(), connected: false });
    await refused(run.comment(running, "Still here"), "UNAUTHENTICATED");
    await refused(team.engineer.task(running), "UNAUTHENTICATED");
    for (const task of [running, queued]) {
      expect(await dugout.admin.task(task)).toMatchObject({
        assignee: { handle: "captain" },
        runState: { badge: "QUEUED" },
      });
    }
    expect((await dugout.admin.runs(mentioned))[0]).toMatchObject({
      agent: { handle: "engineer" },
      status: "CANCELLED",
    });
    expect(await memory.history("docs/a.md")).toEqual([commit]);
    expect((await memory.history("agents/engineer")).map(({ kind }) => kind)).toEqual(["ROSTER", "SEED"]);
    expect(await memory.project("retiredAgents { handle }")).toEqual({
      retiredAgents: [{ handle: "engineer" }],
    });
    await refused(team.task(), "NOT_FOUND");
    await refused(memory.write({ "agents/engineer/rules/a.md": "A" }), "BAD_INPUT");
  });

  it("gives the reviews that waited for it to the admin", async () => {
    const { team } = await fresh();
    const task = await team.task({ status: "IN_REVIEW" });
    await retire(team.reviewer);
    expect(await dugout.admin.inbox(task)).toMatchObject([{ kind: "REVIEW" }]);
  });

  it("spares the Captain, the CEO and the Coach", async () => {
    const { memory } = await fresh();
    for (const handle of ["captain", "ceo", "coach"])
      await refused(retire(await memory.agent(handle, "id")), "FORBIDDEN");
  });

  it("is undone by rehiring, also after the handle has gone to another", async () => {
    const { team, memory } = await fresh();
    await memory.write({
      "agents/engineer/prompt.md": "The first.",
      "agents/engineer/rules/a.md": "Learned.",
    });
    await retire(team.engineer);
    await retire(await hire(team.key, { handle: "engineer" }));
    await hire(team.key, { handle: "engineer" });
    const rehire = (handle?: string) =>
      dugout.admin.ask(
        `mutation ($handle: String) { rehireAgent(agent: "${team.engineer.id}", handle: $handle) { retiredAt prompt { content } learnedRules { text } } }`,
        { handle },
      );
    await refused(rehire(), "CONFLICT");
    expect(await rehire("veteran")).toEqual({
      retiredAt: null,
      prompt: { content: "The first." },
      learnedRules: [{ text: "Learned." }],
    });
  });
});
