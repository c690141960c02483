import { CodeTeam, commitScript, plainRemote, shell } from "@dugout/testkit/code";
import { removeTemporaryFolders } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { MemoryClient } from "@dugout/testkit/memory";
import { settled, useProvider } from "@dugout/testkit/models";
import { call } from "@dugout/testkit/provider";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { afterAll, expect, it } from "vitest";

afterAll(removeTemporaryFolders);
const dugout = useDugout();
const provider = useProvider(dugout);
const { admin } = dugout;

/** Whatever is spelled like a tool in a request's prompt, briefing or tools' descriptions, and is not offered in it. */
function lacking({ system, briefing, tools, body = { tools: [] as any[] } }) {
  // A review quotes the instructions of other agents.
  const own = briefing.replace(/## \[\w+\] what \S+ is told.*?(?=## \[)/gs, "");
  const descriptions = JSON.stringify(body.tools).match(/"description":"(\\.|[^"])*"/g) ?? [];
  const named = new Set(
    `${system}\n${own}\n${descriptions.join("\n").replaceAll("\\n", " ")}`.match(/\b[a-z]+(_[a-z]+)+\b/g),
  );
  expect(named.size).toBeGreaterThan(0);
  return [...named].filter((name) => !tools.includes(name)).sort();
}

async function lastRequest(task, agent) {
  await settled(dugout, task);
  return provider.requestsOf({ task: task.key ?? task, agent }).at(-1);
}

async function lackingByRole(project) {
  const { agents } = await admin.ask(`{ project(key: "${project}") { agents { handle } } }`);
  const found = {};
  for (const { handle } of agents.filter(({ handle }) => handle !== "coach")) {
    const task = await admin.createTask({ project, assignee: handle });
    const names = lacking(await lastRequest(task, handle));
    if (names.length > 0) found[handle] = names;
  }
  return found;
}

it("offers each role of each starter team the tools that it is told of", async () => {
  const team = await new CodeTeam(admin, provider).start({ url: (await plainRemote()).url });
  const others = [
    await dugout.project({ template: "research" }),
    await dugout.project({ template: "blank" }),
  ];
  for (const project of [team.key, ...others, "HQ"]) expect(await lackingByRole(project)).toEqual({});
});

it("tells the software team of no tool that it lacks without a repository", async () => {
  expect(await lackingByRole(await dugout.project({ template: "software" }))).toEqual({});
});

it.each(["a workspace", "no workspace", "an external runtime"])(
  "offers them in review and after a send-back, to a reviewer and a Captain with %s",
  async (setting) => {
    const team = await new CodeTeam(admin, provider).start({ url: (await plainRemote()).url });
    const outside = {};
    for (const handle of ["reviewer", "captain"]) {
      if (setting === "an external runtime") outside[handle] = await dugout.agent(team.key, handle);
      else await team.grant({ workspace: setting === "a workspace" }, handle);
    }
    const task = await team.task();
    const requestOf = async (handle: string) => {
      if (!outside[handle]) return lastRequest(task, handle);
      const live = async () =>
        (await admin.runs(task)).filter(({ status }) => ["QUEUED", "RUNNING"].includes(status));
      await expect
        .poll(async () => (await live()).map((run) => `${run.agent.handle} ${run.status}`))
        .toEqual([`${handle} QUEUED`]);
      return outside[handle].work(task, async ({ token, systemPrompt, briefing }) => {
        const client = new Client({ name: "test", version: "1" });
        const requestInit = { headers: { authorization: `Bearer ${token}` } };
        await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", dugout.url), { requestInit }));
        const body = await client.listTools().finally(() => client.close());
        return { system: systemPrompt, briefing, body, tools: body.tools.map(({ name }) => name) };
      });
    };
    await team.begin(
      task,
      shell(commitScript("a.txt", "a")),
      call("open_pull_request"),
      call("update_task", { status: "IN_REVIEW" }),
    );
    const review = await requestOf("reviewer");
    expect(review.tools).toEqual(expect.arrayContaining(["read_diff", "merge_pull_request"]));
    expect(review.tools.includes("read_code")).toBe(setting !== "a workspace");
    await admin.mutate("addComment", { task, body: "@captain see to this.", status: "TODO" }, "id");
    for (const request of [review, await requestOf("captain"), await requestOf("engineer")])
      expect(lacking(request)).toEqual([]);
  },
);

it("offers them in a coherence review and after a hand-back", async () => {
  const project = await dugout.project({ template: "research" });
  const memory = new MemoryClient(admin, project);
  await memory.write({ "custom-prompt.md": "Be brief.\n" });
  const [coherence] = await memory.coherenceReviews();
  expect(lacking(await lastRequest(coherence, "captain"))).toEqual([]);

  const task = await admin.createTask({ project, assignee: "researcher" });
  await settled(dugout, task);
  await admin.ask(`mutation { requestCancellation(task: "${task.key}", reason: "Not needed.") { id } }`);
  const handedBack = await lastRequest(task, "researcher");
  expect(handedBack.briefing).toContain("answer_cancellation");
  expect(lacking(handedBack)).toEqual([]);
});

it.each([true, false])(
  "tells the Coach of its own run alone, in each kind (repository: %s)",
  async (code) => {
    const team = await new CodeTeam(admin, provider).start(
      code ? { url: (await plainRemote()).url } : undefined,
    );
    const task = await team.task();
    await team.turn(task, ...(code ? [shell(commitScript("a.txt", "a"))] : [call("read_task")]));
    await admin.comment(task, "@coach what do you make of this?");
    const conversation = await lastRequest(task, "coach");

    for (let times = 0; times < 3; times++)
      for (const status of ["IN_REVIEW", "TODO"]) await admin.updateTask(task, { status });
    await settled(dugout, task);
    await admin.ask(`mutation { runRetrospective(project: "${team.key}") { id } }`);
    const judging = () =>
      provider.requests.find(({ briefing }) => briefing.includes(`retrospective of ${team.key}`));
    await expect.poll(judging).toBeDefined();

    if (code) await team.pull("merge", task);
    await admin.updateTask(task, { status: "DONE" });
    const review = await lastRequest(task, "coach");
    expect(review.briefing.includes("read_agents_md")).toBe(code);

    for (const [kind, request] of Object.entries({ conversation, retrospective: judging(), review })) {
      expect(lacking(request)).toEqual([]);
      expect(request.system.match(/This run is a \w+/g)).toEqual([`This run is a ${kind}`]);
      expect(request.system).not.toMatch(/IN_REVIEW|cadence/);
    }
  },
);
