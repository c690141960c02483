import { refused } from "@dugout/testkit/client";
import { Coached } from "@dugout/testkit/coach";
import { crawl } from "@dugout/testkit/crawl";
import { useDugout } from "@dugout/testkit/dugout";
import { Clone, MemoryClient } from "@dugout/testkit/memory";
import { useProvider } from "@dugout/testkit/models";
import { CASE, checkedCase, judgeBy, settledCase } from "@dugout/testkit/replays";
import { buildClientSchema, getIntrospectionQuery, isObjectType, isRequiredArgument } from "graphql";
import { describe, expect, it } from "vitest";
import { parseCase, printCase } from "../../memory/index.ts";

const dugout = useDugout();
const provider = useProvider(dugout);
const { admin } = dugout;
const casesOf = async (memory) => (await memory.project(`cases { ${CASE} originalRun { id } }`)).cases;

/** An external engineer says "3 dollars" and is sent back. */
async function sentBack() {
  provider.judge = judgeBy(/300 cents/);
  const team = await dugout.team();
  const task = await team.task();
  const wrong = await team.engineer.claim(task);
  await wrong.comment(task, "It is 3 dollars.");
  await wrong.updateTask(task, { status: "IN_REVIEW" });
  await wrong.finish();
  await (await team.reviewer.claim(task)).finish();
  await admin.comment(task, "Cents, please.", { status: "IN_PROGRESS" });
  const mend = async (words = "It is 300 cents.") => {
    const right = await team.engineer.claim(task);
    await right.comment(task, words);
    await right.finish();
    await admin.updateTask(task, { status: "DONE" });
  };
  return { team, task, run: wrong.run.id, mend, memory: new MemoryClient(admin, team.key) };
}

describe("a person's case", () => {
  it("is made from a send-back, and counts once it fails on that work and passes on the accepted work", async () => {
    const { task, run, mend, memory } = await sentBack();
    const { thread } = await admin.task(
      task,
      "thread(last: 2) { nodes { correctedRun { id caseProblem } } }",
    );
    expect(thread.nodes).toEqual(Array(2).fill({ correctedRun: { id: run, caseProblem: null } }));

    const made = await checkedCase(dugout, { run, criterion: "The amount is in cents." });
    expect(made).toMatchObject({ id: memory.path(`cases/${task.key.toLowerCase()}.md`), state: "COUNTS" });
    await mend();
    const asked = provider.requests.length;
    expect(await casesOf(memory)).toMatchObject([{ state: "UNCHECKED" }]);
    await dugout.advance({ seconds: 5 });
    expect(provider.requests.slice(asked).filter(({ system }) => /You are the judge/.test(system))).toEqual(
      [],
    );

    await admin.ask(`mutation { checkCase(case: "${made.id}") { id } }`);
    expect(await settledCase(admin, made.id)).toMatchObject({
      state: "COUNTS",
      checks: [
        {
          kind: "ORIGINAL",
          outcome: "FAILED",
          writes: [{ text: "It is 3 dollars." }, { text: "IN_REVIEW" }],
        },
        { kind: "ACCEPTED", outcome: "PASSED", writes: [{ text: "It is 300 cents." }] },
      ],
    });
  });

  it("does not count where the wrong work passes or the accepted work fails, until it is mended", async () => {
    const { run, mend, memory } = await sentBack();
    await mend("It is three hundred cents.");
    const { id, ...strict } = await checkedCase(dugout, { run, criterion: "In cents." });
    expect(strict).toMatchObject({ state: "UNSOUND", problem: expect.stringMatching(/accepted fails it/) });

    const update = async (input) =>
      settledCase(admin, (await admin.mutate("updateCase", { case: id, ...input }, "id")).id);
    const lax = await update({ criterion: null, command: 'grep -q "It is" "$DUGOUT_WORK"' });
    expect(lax).toMatchObject({ state: "UNSOUND", problem: expect.stringMatching(/went wrong passes it/) });
    expect(await update({ command: 'grep -q cents "$DUGOUT_WORK"' })).toMatchObject({ state: "COUNTS" });

    await memory.revert((await memory.history("cases"))[0].oid);
    expect(await casesOf(memory)).toMatchObject([{ state: "UNSOUND", command: lax.command }]);
    await admin.ask(`mutation { deleteCase(case: "${id}") { key } }`);
    expect(await casesOf(memory)).toEqual([]);
  });

  it("is refused with the cause, as a file or through the API", async () => {
    const { team, task, run, memory } = await sentBack();
    const file = (text) => refused(memory.write({ "cases/a.md": text }), "BAD_INPUT");
    expect((await file("In cents.")).message).toMatch(/needs the id of the run/);
    expect((await file(`---\nrun: ${run}\n---\n`)).message).toMatch(/checks nothing/);
    expect((await file(`---\nrun: ${run}\ncomand: x\n---\nx`)).message).toMatch(/"comand"/);
    expect((await file(`---\nrun: ${run}\nseconds: 0\n---\nx`)).message).toMatch(/`seconds`/);
    await refused(admin.mutate("createCase", { run, criterion: " " }, "id"), "BAD_INPUT");
    const live = await team.engineer.claim(task);
    const early = await refused(
      admin.mutate("createCase", { run: live.run.id, criterion: "x" }, "id"),
      "CONFLICT",
    );
    expect(early.message).toMatch(/not ended/);
    await refused(live.mutate("createCase", { run, criterion: "x" }, "id"), "FORBIDDEN");
    expect(await casesOf(memory)).toEqual([]);
  });

  it("is broken, alone, where its run or its agent is gone or was another project's", async () => {
    const [own, other] = [await sentBack(), await sentBack()];
    const sound = await checkedCase(dugout, { run: own.run, criterion: "In cents." });
    await own.memory.write({ "cases/foreign.md": `---\nrun: ${other.run}\n---\nx` });
    const gone = { state: "BROKEN", problem: "Its run no longer exists.", originalRun: null };
    expect(await casesOf(own.memory)).toMatchObject([gone, { id: sound.id, state: "COUNTS" }]);

    const { checks } = await checkedCase(dugout, { run: other.run, criterion: "In cents." });
    const { key } = other.task;
    await admin.ask(`mutation { deleteTask(task: "${key}", confirm: "${key}") { key } }`);
    expect(await casesOf(other.memory)).toMatchObject([gone]);
    expect(await admin.ask(`{ replay(id: "${checks[0].id}") { writes { text } } }`)).toEqual({ writes: [] });

    await admin.ask(`mutation { retireAgent(agent: "${own.team.engineer.id}") { id } }`);
    expect((await casesOf(own.memory))[1]).toMatchObject({
      state: "BROKEN",
      problem: expect.stringMatching(/retired/),
    });
  });
});

it("keeps any criterion and command as they were given", () => {
  const pieces = ["---", "\n", "a: b", "#", '"', "'", "\\", " ", "$x", "null", "[", "é", "|", "\t", "0x1"];
  let seed = 7;
  const pick = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return pieces[seed % pieces.length];
  };
  const words = () =>
    Array.from({ length: 1 + (seed % 6) }, pick)
      .join("")
      .trim() || "x";
  for (let round = 0; round < 1000; round++) {
    const runId = "01900000-0000-7000-8000-000000000000";
    const given = { runId, rule: null, criterion: words(), command: words(), seconds: 9 };
    expect(parseCase("a.md", printCase(given))).toEqual(given);
  }
});

describe("the Coach's case", () => {
  it("is committed with its rule, on the run before the correction, and follows the rule through a merge", async () => {
    const coached = await Coached.start(dugout);
    const { commit, rule, task } = await coached.teach("Give amounts in cents.", {
      case: { criterion: "In cents." },
    });
    const [run] = (await admin.runs(task)).filter(
      (each) => each.agent.handle === "engineer" && each.status === "SUCCEEDED",
    );
    const [made] = await casesOf(coached.memory);
    expect(made).toMatchObject({
      state: "UNCHECKED",
      checks: [],
      rule: { id: rule },
      originalRun: { id: run.id },
    });
    expect((await coached.memory.history("cases"))[0]).toMatchObject({
      oid: commit.oid,
      paths: [rule, made.id],
    });

    const second = await coached.teach("Never round a price.");
    const merge = {
      rules: [rule, second.rule],
      text: "Give amounts in cents. Never round a price.",
      addsCheck: false,
    };
    const { changes } = await coached.review(() => [{ merge }]);
    expect(await casesOf(coached.memory)).toMatchObject([{ rule: { id: changes[0].rule } }]);

    const reviewing = await coached.reviewing();
    const stray = reviewing.add("Sign every letter.", { case: { criterion: "Signed.", run: run.id } });
    expect((await refused(reviewing.submit([stray]), "BAD_INPUT")).message).toMatch(
      /no run of @engineer on this task/,
    );
    await reviewing.submit();
  });

  it("cannot be reached by an agent through any field, search, tool or clone, while it waits or after", async () => {
    const coached = await Coached.start(dugout, { approveCoachChanges: true });
    const { memory, team } = coached;
    const from = await memory.head();
    const reviewing = await coached.reviewing();
    await reviewing.run.mutate("reportRun", { log: ["xyzzy"] }, "id");
    const { proposal } = await reviewing.submit([
      reviewing.add("Give amounts in cents.", { case: { criterion: "xyzzy" } }),
    ]);
    expect(await casesOf(memory)).toEqual([]);
    const { commit } = await memory.decide(proposal, true);
    const [{ id }] = await casesOf(memory);
    const { checks } = await checkedCase(dugout, {
      run: (await casesOf(memory))[0].originalRun.id,
      criterion: "xyzzy",
    });

    const schema = buildClientSchema((await admin.raw(getIntrospectionQuery())).data);
    const roots = [
      `project(key: "${team.key}")`,
      `commit(oid: "${commit.oid}")`,
      `commits(path: "${memory.path("cases")}")`,
      `proposal(id: "${proposal.id}")`,
      `memoryDiff(from: "${from}", to: "${await memory.head()}")`,
      `memoryFile(path: "${id}", at: "${commit.oid}")`,
      `memoryFolder(path: "projects", deep: true)`,
      `search(text: "xyzz")`,
      `run(id: "${reviewing.run.run.id}")`,
      `case(id: "${id}")`,
      `replay(id: "${checks[0].id}")`,
    ];
    for (const type of Object.values(schema.getTypeMap()).filter(isObjectType)) {
      const fields = type === schema.getQueryType() ? {} : type.getFields();
      for (const { name, args } of Object.values(fields))
        if (args.some(isRequiredArgument)) delete fields[name];
    }
    const leaking = async (client, asked = roots) => {
      const found = [];
      const result = { answers: new Map(), visited: new Set(), seen: new Set() };
      for (const root of asked) {
        const field = schema.getQueryType().getFields()[root.split("(")[0]];
        const ask = async (selection) => {
          const answer = await client.raw(`{ ${root} ${selection} }`);
          if (/xyzzy/.test(JSON.stringify(answer))) found.push(root);
          return answer;
        };
        await crawl(schema, field, ask, result);
      }
      return [...new Set(found)];
    };
    const run = await team.engineer.claim(await team.task());
    const ceo = await dugout.agent("HQ", "ceo");
    expect(await leaking(run)).toEqual([]);
    expect(await ceo.ask(`{ run(id: "${reviewing.run.run.id}") { log { text } } }`)).toEqual({ log: [] });
    expect(await leaking(admin, roots.slice(-2))).toEqual(roots.slice(-2));

    const mcp = (name, input) =>
      fetch(`${dugout.url}/mcp`, {
        method: "POST",
        headers: {
          authorization: `Bearer ${run.token}`,
          "content-type": "application/json",
          accept: "application/json, text/event-stream",
        },
        body: JSON.stringify({
          jsonrpc: "2.0",
          id: 1,
          method: "tools/call",
          params: { name, arguments: input },
        }),
      }).then((response) => response.text());
    expect(await mcp("read_memory", { path: id })).toMatch(/for people only/);
    expect(await mcp("read_memory", { path: "." })).toMatch(/^(?!.*cases).*custom-prompt/s);
    expect(await mcp("write_memory", { path: id, message: "x", replace: { old: "xyzzy", new: "" } })).toMatch(
      /for people only/,
    );
    expect(await mcp("write_memory", { path: id, message: "x", delete: true })).toMatch(/FORBIDDEN/);
    await expect(Clone.of(dugout, run)).rejects.toThrow(/403/);
  });
});
