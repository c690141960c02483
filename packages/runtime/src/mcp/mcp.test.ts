import { useDugout } from "@dugout/testkit/dugout";
import { upload } from "@dugout/testkit/files";
import { MemoryClient } from "@dugout/testkit/memory";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, it } from "vitest";

const dugout = useDugout();

async function connect({ token }, options = {}) {
  const client = new Client({ name: "test", version: "1" }, options);
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", dugout.url), { requestInit }));
  dugout.onStop(() => client.close());
  const raw = (name, input = {}): Promise<any> => client.callTool({ name, arguments: input });
  return {
    client,
    raw,
    names: async () => (await client.listTools()).tools.map((tool) => tool.name),
    async call(name, input = {}) {
      const { content, isError } = await raw(name, input);
      if (isError) throw new Error(content[0].text);
      return content[0].text as string;
    },
  };
}

it.each(["legacy", "auto"])(
  "lets the official client work a task with a run token (%s protocol)",
  async (mode) => {
    const team = await dugout.team();
    const task = await team.task({ description: "Add a footer" });
    const mcp = await connect(await team.engineer.claim(task), { versionNegotiation: { mode } });
    expect(await mcp.names()).toEqual([
      "read_task",
      "list_tasks",
      "read_thread",
      "search",
      "read_memory",
      "read_attachment",
      "add_comment",
      "attach_file",
      "create_task",
      "update_task",
      "wake_later",
      "request_cancellation",
      "write_memory",
      "finish_run",
    ]);
    expect(await mcp.call("read_task")).toContain("Add a footer");
    await mcp.call("write_memory", {
      path: "docs/footer.md",
      content: "Links: imprint.\n",
      message: "Plan the footer",
    });
    expect(await mcp.call("read_memory", { path: "docs/footer.md" })).toContain("Links: imprint.");
    expect(await mcp.call("search", { text: "imprint" })).toContain("docs/footer.md");
    await mcp.call("attach_file", { name: "footer.html", content: "<footer/>" });
    await mcp.call("create_task", { title: "Write the imprint", status: "BACKLOG" });
    expect(await mcp.call("list_tasks", { status: ["BACKLOG"] })).toBe(
      `${team.key}-2 [BACKLOG, @captain] Write the imprint`,
    );
    await mcp.call("add_comment", { body: "The footer is in." });
    await mcp.call("update_task", { status: "IN_REVIEW" });
    await mcp.call("finish_run", { outcome: "SUCCEEDED" });

    expect(await dugout.admin.task(task, "status attachments { name }")).toEqual({
      status: "IN_REVIEW",
      attachments: [{ name: "footer.html" }],
    });
    expect(await dugout.admin.runs(task)).toMatchObject([
      { agent: { handle: "reviewer" } },
      { status: "SUCCEEDED" },
    ]);
    await expect(mcp.call("read_task")).rejects.toThrow(/run has ended|401|Unauthorized/);
  },
);

it("lets a person's own agent work the board as that person", async () => {
  const project = await dugout.project();
  const hidden = await dugout.admin.createTask({ project: await dugout.project() });
  const member = await dugout.person(project, "MEMBER");
  const mcp = await connect(member);
  expect(await mcp.call("list_projects")).toMatch(new RegExp(`^${project}: [^\n]*@engineer[^\n]*$`));
  await mcp.call("create_task", { project, title: "Parent" });
  await mcp.call("create_task", { project, title: "Child", parent: `${project}-1` });
  await expect(mcp.call("update_task", { task: `${project}-1`, status: "DONE" })).rejects.toThrow(
    "OPEN_SUBTASKS",
  );
  await mcp.call("update_task", { task: `${project}-2`, parent: "" });
  expect((await dugout.admin.task(`${project}-2`)).parent).toBeNull();
  expect((await dugout.admin.thread(`${project}-2`)).at(-1).author.handle).toBe(member.handle);
  await expect(mcp.call("read_task", { task: hidden.key })).rejects.toThrow("NOT_FOUND");
  await expect(mcp.call("read_task")).rejects.toThrow(/BAD_INPUT.*`task`/);
});

it("offers only reading tools to a viewer and to an agent outside a run", async () => {
  const team = await dugout.team();
  for (const reader of [await dugout.person(team.key, "VIEWER"), team.engineer]) {
    const names = await (await connect(reader)).names();
    expect(names).toContain("read_task");
    expect(names.filter((name) => !/^(read_|list_|count_|search)/.test(name))).toEqual([]);
  }
});

const list = (headers) =>
  fetch(`${dugout.url}/mcp`, {
    method: "POST",
    headers: {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      ...headers,
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" }),
  });

it.each([
  [{}, 'Bearer realm="Dugout"'],
  [{ authorization: "Bearer dgt_unknown" }, 'Bearer realm="Dugout", error="invalid_token"'],
])("refuses a request with the headers %j, and says how to authenticate", async (sent, challenge) => {
  const { status, headers } = await list(sent);
  expect([status, headers.get("www-authenticate")]).toEqual([401, challenge]);
});

it("refuses a page of another origin, even with a token", async () => {
  const from = async (origin) =>
    (await list({ origin, authorization: `Bearer ${dugout.admin.token}` })).status;
  for (const origin of ["https://elsewhere.example", "http://localhost.example", "null"])
    expect(await from(origin), origin).toBe(403);
  expect(await from(dugout.url)).toBe(200);
});

it("renews a run's lease with each request", async () => {
  const team = await dugout.team();
  const task = await team.task();
  const mcp = await connect(await team.engineer.claim(task));
  for (let step = 0; step < 3; step++) {
    await dugout.advance({ seconds: 50 });
    await mcp.call("read_task");
  }
  expect(await dugout.admin.runs(task)).toMatchObject([{ status: "RUNNING" }]);
});

it("offers answer_cancellation once the task is handed back", async () => {
  const team = await dugout.team();
  const task = await team.task();
  const mcp = await connect(await team.engineer.claim(task));
  await (await connect(dugout.admin)).call("request_cancellation", { task: task.key, reason: "Not needed." });
  await mcp.call("answer_cancellation", { answer: "WOUND_DOWN", note: "Cleared up." });
  expect((await dugout.admin.task(task)).status).toBe("CANCELLED");
});

it("pages through a long thread and a long file without losing anything", async () => {
  const project = await dugout.project();
  const text = "é漢😀 ".repeat(11_001).replace(/^/, "abc");
  const { id } = await upload(dugout.admin, project, "notes.txt", text);
  const task = await dugout.admin.createTask({ project, attachments: [id] });
  const bodies = Array.from({ length: 45 }, (_, n) => `<${n}>${"x".repeat(n === 20 ? 30_000 : 900)}`);
  for (const body of bodies) await dugout.admin.comment(task, body);
  const mcp = await connect(dugout.admin);

  const pages = async (tool, input, cursor) => {
    const page = await mcp.call(tool, input);
    const next = new RegExp(`pass ${cursor}: (\\d+)`).exec(page)?.[1];
    return [page, ...(next ? await pages(tool, { ...input, [cursor]: Number(next) }, cursor) : [])];
  };
  const thread = await pages("read_thread", { task: task.key }, "before");
  expect(
    thread
      .reverse()
      .join("")
      .match(/<\d+>x+/g),
  ).toEqual(bodies);
  const file = await pages("read_attachment", { attachment: id }, "offset");
  expect(file.map((page) => /notes\.txt\n(.*)/.exec(page)?.[1]).join("")).toBe(text);
});

it("lets an agent label and date tasks, and list them by those", async () => {
  const team = await dugout.team();
  const task = await team.task({ title: "First" });
  const mcp = await connect(await team.engineer.claim(task));
  await mcp.call("create_task", { title: "Second", status: "BACKLOG", labels: ["Bug"], dueOn: "2031-04-01" });
  await mcp.call("create_task", { title: "Third", status: "BACKLOG" });
  await mcp.call("update_task", { addLabels: ["bug"], dueOn: "2031-03-01" });
  expect((await mcp.call("list_tasks", { labels: ["BUG"], orderBy: "DUE" })).split("\n")).toEqual([
    `${task.key} [IN_PROGRESS, @engineer, due 2031-03-01] First`,
    `${team.key}-2 [BACKLOG, @captain, due 2031-04-01] Second`,
  ]);
  await mcp.call("update_task", { dueOn: "" });
  expect(await mcp.call("read_task")).toMatch(/Labels: Bug\n(?!Due)/);
});

it("lets a person edit and erase their own comment, and nobody else's", async () => {
  const project = await dugout.project();
  const task = await dugout.admin.createTask({ project, status: "BACKLOG" });
  const theirs = await dugout.admin.comment(task, "Mine.");
  const mcp = await connect(await dugout.person(project, "MEMBER"));
  const [, comment] = /Posted as (\S+)\./.exec(
    await mcp.call("add_comment", { task: task.key, body: "Frist" }),
  );
  await mcp.call("edit_comment", { comment, body: "First" });
  expect(await dugout.admin.thread(task)).toMatchObject([{ body: "Mine." }, { id: comment, body: "First" }]);
  await expect(mcp.call("edit_comment", { comment: theirs.id, body: "No." })).rejects.toThrow("FORBIDDEN");
  await expect(mcp.call("delete_comment", { comment: theirs.id })).rejects.toThrow("FORBIDDEN");
  await mcp.call("delete_comment", { comment });
  expect(await dugout.admin.thread(task)).toMatchObject([{ body: "Mine." }, { __typename: "Notice" }]);
  expect(await mcp.call("read_thread", { task: task.key })).not.toMatch(/Frist|First/);
});

it.each(["legacy", "auto"])(
  "gives a person's session instructions, and their own projects' prompts and rules (%s protocol)",
  async (mode) => {
    const [project, hidden] = [await dugout.project(), await dugout.project()];
    await new MemoryClient(dugout.admin, project).write({
      "rules/plain.md": "Write plainly.",
      "agents/engineer/rules/cents.md": "Keep money in cents.",
      "agents/reviewer/rules/twice.md": "Try a second account.",
    });
    const mcp = await connect(await dugout.person(project, "MEMBER"), { versionNegotiation: { mode } });
    const { client } = mcp;
    const names = await mcp.names();
    for (const tool of ["read_rules", "submit_correction"]) {
      expect(client.getInstructions()).toContain(tool);
      expect(names).toContain(tool);
    }

    const named = (handle, key = project) => ({ name: `${key.toLowerCase()}-${handle}` });
    expect((await client.listPrompts()).prompts).toMatchObject(
      ["captain", "engineer", "reviewer"].map((each) => named(each)),
    );
    const { text }: any = (await client.getPrompt(named("engineer"))).messages[0].content;
    expect(text).toMatch(/^In this session.*- Write plainly\..*@engineer.*- Keep money in cents\./s);
    expect(text).not.toContain("second account");

    const rules = await mcp.call("read_rules", { project, agents: ["@Reviewer"] });
    expect(rules.match(/^- .*/gm)).toEqual(["- Write plainly.", "- Try a second account."]);
    const { resources } = await client.listResources();
    expect(resources).toMatchObject([{ uri: `dugout://projects/${project}/rules` }]);
    expect((await client.readResource({ uri: resources[0].uri })).contents).toMatchObject([
      { text: expect.stringMatching(/plainly.*cents.*second account/s) },
    ]);
    for (const name of [named("engineer", hidden), named("coach", "HQ"), named("coach"), { name: "x" }])
      await expect(client.getPrompt(name)).rejects.toThrow("NOT_FOUND");
    await expect(client.readResource({ uri: `dugout://projects/${hidden}/rules` })).rejects.toThrow(
      "NOT_FOUND",
    );

    const answer = await mcp.call("submit_correction", {
      project,
      correction: "Never floats.",
      title: "Floats",
    });
    expect(await dugout.admin.task(/as (\S+)\./.exec(answer)[1], "kind title")).toEqual({
      kind: "CORRECTION",
      title: "Floats",
    });
  },
);

it("tells a run nothing that is meant for a person's session", async () => {
  const team = await dugout.team();
  const { client } = await connect(await team.engineer.claim(await team.task()));
  expect(client.getInstructions()).toBeUndefined();
  expect(Object.keys(client.getServerCapabilities())).toEqual(["tools"]);
});
