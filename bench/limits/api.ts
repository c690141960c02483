import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { WebSocket } from "ws";
import { type Capped, MB, spaces } from "../harness/capped.ts";
import { inParallel } from "../harness/measure.ts";

const CREATE = "mutation ($input: CreateTaskInput!) { createTask(input: $input) { id } }";
const UPDATE = "mutation ($input: UpdateTaskInput!) { updateTask(input: $input) { id } }";
const COMMENT = "mutation ($input: AddCommentInput!) { addComment(input: $input) { id } }";
const WRITE = "mutation ($input: WriteMemoryInput!) { writeMemory(input: $input) { commit { oid } } }";
const TASK = { project: "WEB", title: "A task", status: "BACKLOG" };

/** Four bytes to a character. */
const widest = (count: number): string => "😀".repeat(count);
const many = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

/** The request at its limit, and at ten times that. */
async function both(
  server: Capped,
  name: string,
  limit: number,
  request: (size: number) => Promise<() => Promise<string>> | (() => Promise<string>),
): Promise<void> {
  await server.accepts(`${name}, ${limit.toLocaleString("en")}`, await request(limit));
  await server.refuses("ten times that", await request(limit * 10));
}

export async function texts(server: Capped): Promise<void> {
  const { ask, connectAgent } = server.instance;
  await inParallel(201, 8, () => ask(CREATE, { input: TASK }));
  const task = "WEB-201";
  for (const [field, limit] of Object.entries({
    title: 300,
    description: 100_000,
    rules: 20_000,
    summary: 20_000,
  }))
    await both(server, `characters of a task's ${field}`, limit, (size) =>
      server.graphql(UPDATE, { input: { task, [field]: widest(size) } }),
    );
  await both(server, "characters of a comment", 100_000, (size) =>
    server.graphql(COMMENT, { input: { task, body: widest(size) } }),
  );
  await both(server, "characters of a correction", 10_000, (size) =>
    server.graphql("mutation ($input: SubmitCorrectionInput!) { submitCorrection(input: $input) { id } }", {
      input: { project: "WEB", correction: widest(size), context: widest(2 * size) },
    }),
  );
  await both(server, "characters of a search", 500, (size) =>
    server.graphql("query ($text: String!) { search(text: $text) { excerpt } }", {
      text: randomBytes(size / 2).toString("hex"),
    }),
  );
  const keys = (size: number): string[] => many(size, (index) => `WEB-${index + 1}`);
  await both(server, "blockers", 200, (size) =>
    server.graphql(UPDATE, { input: { task, blockedBy: keys(size) } }),
  );
  await both(server, "tasks changed at once", 200, (size) =>
    server.graphql("mutation ($input: UpdateTasksInput!) { updateTasks(input: $input) { id } }", {
      input: { tasks: keys(size), priority: "HIGH" },
    }),
  );

  const write = async (files: object[]): Promise<() => Promise<string>> =>
    server.graphql(WRITE, { input: { base: await ask("{ memoryHead }"), message: "Large", files } });
  const file = (path: string, content: string): object => ({ path: `projects/web/${path}`, content });
  await both(server, "characters of a rule", 500, (size) => write([file("rules/long.md", widest(size))]));
  await both(server, "characters of instructions", 40_000, (size) =>
    write([file("agents/engineer/prompt.md", widest(size))]),
  );
  await both(server, "bytes of a document", MB, (size) => write([file("docs/long.md", "x".repeat(size))]));
  await both(server, "files of a commit", 500, (size) =>
    write(many(size, (index) => file(`docs/${index}.md`, randomBytes(700).toString("hex")))),
  );
  await server.accepts(
    "a commit of 8 MB",
    await write(many(8, (index) => file(`docs/large-${index}.md`, randomBytes(520_000).toString("hex")))),
  );

  const agent = await connectAgent("WEB", "engineer");
  const { id } = await ask<{ id: string }>(CREATE, {
    input: { ...TASK, status: "TODO", assignee: "engineer" },
  });
  const { token } = await ask<{ token: string }>(`mutation { startRun(task: "${id}") { token } }`, {}, agent);
  await both(server, "lines of a run's report", 10_000, (size) =>
    server.graphql(
      "mutation ($input: ReportRunInput!) { reportRun(input: $input) { id } }",
      { input: { log: many(size, () => "x".repeat(8_000_000 / size)) } },
      token,
    ),
  );
}

export async function bodies(server: Capped): Promise<void> {
  const { ask, url, adminToken } = server.instance;
  await ask(CREATE, { input: TASK });
  const padded = (json: object, megabytes: number): string => JSON.stringify(json).padEnd(megabytes * MB);
  const viewer = { query: "{ viewer { id } }" };
  await server.accepts("a body of 8 MB", () => server.send("/graphql", padded(viewer, 8)));
  await server.refuses("80 MB, announced", () =>
    server.send("/graphql", spaces(80), { "content-length": 80 * MB }),
  );
  await server.refuses("80 MB, not announced", () => server.send("/graphql", spaces(80)));

  // What costs the most memory for each byte once it is parsed.
  const dense = (value: string, megabytes = 8): string =>
    `[${`${value},`.repeat((megabytes * MB - 400) / (value.length + 1))}${value}]`;
  const asking = (query: string, list: string): string =>
    `{"query":${JSON.stringify(query)},"variables":{"list":${list}}}`;
  const byIds = asking("query ($list: [ID!]!) { tasksById(ids: $list) { id } }", dense("1"));
  await server.refuses("8 MB of ids in one list", () => server.send("/graphql", byIds));
  const objects = asking(
    'mutation ($list: [LineCommentInput!]) { addComment(input: { task: "WEB-1", body: "x", lines: $list }) { id } }',
    dense("{}"),
  );
  await server.refuses(
    "8 MB of empty objects",
    () => server.send("/graphql", objects),
    /TOO_LARGE|BAD_INPUT/,
  );
  const nested = asking(viewer.query, "[".repeat(4 * MB - 100) + "]".repeat(4 * MB - 100));
  await server.refuses("8 MB of nested lists", () => server.send("/graphql", nested), /TOO_LARGE|BAD_INPUT/);

  const overSocket = (payload: string) => async (): Promise<string> => {
    const socket = new WebSocket(`${url.replace("http", "ws")}/graphql`, "graphql-transport-ws");
    await once(socket, "open");
    socket.send(
      JSON.stringify({ type: "connection_init", payload: { authorization: `Bearer ${adminToken}` } }),
    );
    await once(socket, "message");
    socket.send(`{"id":"1","type":"subscribe","payload":${payload}}`);
    const [answer] = await Promise.race([once(socket, "message"), once(socket, "close")]);
    socket.terminate();
    return String(answer);
  };
  await server.accepts("a socket's message of 8 MB", overSocket(padded(viewer, 8)), /"viewer"/);
  await server.refuses("80 MB", overSocket(padded(viewer, 80)), /^1009$/);
  await server.refuses(
    "16 MB of empty objects",
    overSocket(asking(viewer.query, dense("{}", 16))),
    /TOO_LARGE|^1009$/,
  );

  const call = {
    jsonrpc: "2.0",
    id: 1,
    method: "tools/call",
    params: { name: "add_comment", arguments: { task: "WEB-1", body: widest(100_000) } },
  };
  await server.accepts(
    "an MCP call of 4 MB",
    () => server.send("/mcp", JSON.stringify(call).padEnd(4 * MB - 200_000)),
    /Posted as/,
  );
  await server.refuses("40 MB", () => server.send("/mcp", spaces(40)));
  const crowded = JSON.stringify({
    ...call,
    params: { name: "list_tasks", arguments: { project: "WEB", labels: "LIST" } },
  }).replace('"LIST"', dense("{}", 4));
  await server.refuses("4 MB of empty objects", () => server.send("/mcp", crowded), /TOO_LARGE|BAD_INPUT/);
  for (const path of ["/auth/sign-in", "/auth/pair"])
    await server.refuses(`80 MB at ${path}`, () => server.send(path, spaces(80), { origin: url }));
}

export async function queries(server: Capped): Promise<void> {
  await server.instance.ask(CREATE, { input: TASK });
  const ofTask = (selection: string): (() => Promise<string>) =>
    server.graphql(`{ task(id: "WEB-1") { ${selection} } }`);
  await both(server, "tokens of a query", 10_000, (size) =>
    ofTask(many(Math.floor((size - 12) / 3), (index) => `a${index}: title`).join(" ")),
  );
  await both(server, "repeats of a field", 500, (size) => ofTask("title ".repeat(size)));
  await both(server, "depth", 20, (size) =>
    ofTask(`${"parent {".repeat(size - 2)} id ${"}".repeat(size - 2)}`),
  );
  await both(server, "items of a page", 200, (size) => ofTask(`thread(first: ${size}) { nodes { id } }`));
  await both(server, "fields under two full pages", 20, (size) =>
    ofTask(
      `subtasks(first: 200) { nodes { subtasks(first: 200) { nodes { ${many(size, (index) => `a${index}: id`).join(" ")} } } } }`,
    ),
  );
}

export async function answers(server: Capped): Promise<void> {
  const { ask, sql } = server.instance;
  // Copies that PostgreSQL compresses: ten threads of the longest comments, and 200 threads of short ones.
  await inParallel(211, 1, async (index) => {
    const { id } = await ask<{ id: string }>(CREATE, {
      input: { ...TASK, priority: index < 10 ? "HIGH" : index < 210 ? "LOW" : "URGENT" },
    });
    await ask(COMMENT, {
      input: {
        task: id,
        body: index < 10 ? `${"x".repeat(99_999)}語` : index < 210 ? "Short." : widest(100_000),
      },
    });
  });
  await sql(`CREATE TEMPORARY TABLE copies AS SELECT entry.*, copy FROM "Entry" entry, generate_series(1, 199) copy WHERE kind = 'COMMENT';
    UPDATE copies SET id = gen_random_uuid(), seq = seq + copy * 1000;
    ALTER TABLE copies DROP copy;
    INSERT INTO "Entry" SELECT * FROM copies; ANALYZE`);
  const thread = "thread(first: 200) { nodes { id createdAt ... on Comment { body } } }";
  const threads = (priority: string): string =>
    `tasks(first: 200, filter: { priority: [${priority}] }) { nodes { ${thread} } }`;
  const full = server.graphql(`{ task(id: "WEB-1") { ${thread} } }`);
  await server.accepts("an answer of 20 MB", full);
  await server.refuses("one of 200 MB", server.graphql(`{ ${threads("HIGH")} }`));
  await server.refuses("a page of 80 MB in emoji", server.graphql(`{ task(id: "WEB-211") { ${thread} } }`));
  const atOnce = async (): Promise<string> =>
    (await Promise.all(many(8, full))).map((answer) => answer.slice(0, 300)).join("\n");
  await server.accepts("eight of 20 MB at once, of which some must ask again", atOnce, /^200 \{"data"/m);
  await server.accepts(
    "an answer of 80,000 items",
    server.graphql(`{ a: ${threads("LOW")} b: ${threads("LOW")} }`),
  );
  await server.refuses(
    "one of 1,000,000",
    server.graphql(`{ ${many(25, (index) => `a${index}: ${threads("LOW")}`).join(" ")} }`),
  );
}
