import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { refused } from "@dugout/testkit/client";
import { CodeTeam, localServer, plainRemote, shell } from "@dugout/testkit/code";
import { removeTemporaryFolders, temporaryFolder } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { useProvider } from "@dugout/testkit/models";
import { call } from "@dugout/testkit/provider";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { pino } from "pino";
import { afterAll, expect, test } from "vitest";
import { z } from "zod";
import { serveMcp } from "../mcp/serve-mcp.ts";
import { callTool } from "../tools/call-tool.ts";
import { defineTool } from "../tools/tool.ts";

afterAll(removeTemporaryFolders);
const dugout = useDugout();
const provider = useProvider(dugout);
const { admin } = dugout;
const having = (...words: string[]) => words.map((each) => expect.stringContaining(each));

async function project(repository?: object) {
  const team = await new CodeTeam(admin, provider).start(repository);
  return { team, task: await team.task() };
}

test("files are written, edited and read in pages, and kept between runs", async () => {
  const { team, task } = await project();
  const path = "-a folder/$(naïve) 'name'.txt";
  const results = await team.turn(
    task,
    call("write_file", { path, content: "один\r\ntwo\r\ntwo\r\n" }),
    call("edit_file", { path, old: "two", new: "2" }),
    call("edit_file", { path, old: "three", new: "3" }),
    call("edit_file", { path, old: "один\ntwo", new: "$& 1\n2" }),
    shell("seq 20000 > long.txt; mkfifo pipe; printf 'caf\\xe9 old' > latin.txt"),
    call("edit_file", { path: "latin.txt", old: "old", new: "new" }),
    call("read_file", { path: "pipe" }),
    call("read_file", { path: "long.txt" }),
  );
  expect(results.slice(0, 7)).toEqual(
    having("Written", "occurs 2 times", "not in the file", "Edited", "No output", "Edited", "no such file"),
  );
  const [, last, next] = /(\d+)\n\[Go on with line (\d+)\.\]$/.exec(results[7]) ?? [];
  expect(Number(next)).toBe(Number(last) + 1);
  const later = await team.turn(
    task,
    call("read_file", { path }),
    call("read_file", { path: "long.txt", line: 19_999 }),
    shell("printf 'caf\\xe9 new' | cmp - latin.txt && echo same > /dev/stderr"),
  );
  expect(later).toEqual(["$& 1\r\n2\r\ntwo\r\n", "19999\n20000\n", "same"]);

  await admin.updateTask(task, { status: "DONE" });
  await dugout.advance({ seconds: 1 });
  await expect.poll(() => team.notices(task)).toContain("holds files that are in no repository");
});

test("endless output and a command that never returns are cut off, and the next command works", async () => {
  const { team, task } = await project();
  const results = await team.turn(
    task,
    shell("yes"),
    shell("echo begun; sleep 600", 1),
    shell("cat; exit 3"),
    shell("kill -9 $PPID; sleep 600"),
    shell("echo still here"),
  );
  expect(results).toEqual(
    having(
      "Cut off after 50 MB",
      "begun\n[Cut off after 1 seconds",
      "Exit code 3",
      "The sandbox ended",
      "still here",
    ),
  );
  expect(results[0].length).toBeLessThan(25_000);
});

test("a server that an agent starts lives from one command to the next", async () => {
  const { team, task } = await project();
  const serve = `node -e 'require("http").createServer((_, r) => r.end("mine")).listen(3000)' &`;
  const results = await team.turn(
    task,
    shell(serve),
    shell("curl -s --retry 20 --retry-delay 1 --retry-connrefused http://localhost:3000"),
  );
  expect(results[1]).toBe("mine");
});

test("the set-up command installs a package from a granted registry with a secret, once", async () => {
  const folder = temporaryFolder();
  writeFileSync(join(folder, "package.json"), '{ "name": "greeting", "version": "1.0.0" }');
  writeFileSync(join(folder, "index.js"), 'module.exports = "hello from a package"');
  execFileSync("tar", ["-czf", "greeting.tgz", "./package.json", "./index.js"], { cwd: folder });
  const registry = await localServer(dugout, ({ url, headers }, response) => {
    if (headers.authorization !== "Bearer registry-secret") return void response.writeHead(401).end();
    if (url?.endsWith(".tgz")) return void response.end(readFileSync(join(folder, "greeting.tgz")));
    const version = { name: "greeting", version: "1.0.0", dist: { tarball: `${registry.url}/greeting.tgz` } };
    response.end(
      JSON.stringify({ name: "greeting", "dist-tags": { latest: "1.0.0" }, versions: { "1.0.0": version } }),
    );
  });
  const { team, task } = await project({
    url: (await plainRemote({ "package.json": '{ "dependencies": { "greeting": "1" } }' })).url,
  });
  await team.grant({ hosts: [registry.url] });
  await team.setUp(
    `echo ran >> ~/count\r\nnpm install --no-audit --registry ${registry.url} --//${registry.host}/:_authToken="$NPM_TOKEN"`,
  );
  const use = shell(`node -p 'require("greeting")' 2>/dev/null; wc -l < ~/count`);

  expect(await team.turn(task, use)).toEqual(["1"]);
  expect(await team.notices(task)).toMatch(/set-up command failed.*401/s);
  await team.secret("NPM_TOKEN", "registry-secret");
  expect(await team.turn(task, use)).toEqual(["hello from a package\n2"]);
  expect(await team.turn(task, use)).toEqual(["hello from a package\n2"]);
});

test("outside MCP servers become tools, over HTTP and from a command, and one that fails is named", async () => {
  const lookUp = defineTool({
    name: "look.up",
    description: "Looks up.",
    input: z.object({ word: z.string() }),
    call: async ({ word }) => `found ${word}`,
  });
  const wiki = await localServer(dugout, (request, response) =>
    serveMcp(
      [lookUp],
      (name, input) => callTool({ log: pino({ level: "silent" }) } as any, [lookUp], name, input),
      request,
      response,
    ),
  );
  const program = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const { id, method, params } = JSON.parse(line);
    const result = {
      initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "local", version: "1" } },
      "tools/list": { tools: [{ name: "where", inputSchema: { type: "object" } }] },
      "tools/call": { content: [{ type: "text", text: require("os").hostname() + " " + process.env.SERVICE_KEY }] },
    }[method];
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...(result ? { result } : { error: { code: -32601, message: "No" } }) }));
  })`;
  const { team, task } = await project();
  await team.secret("SERVICE_KEY", "service-secret");
  const add = (input: object) =>
    admin.mutate(
      "setMcpServer",
      { agent: team.ids.engineer, ...input },
      "grants { mcpServers { name hasToken } }",
    );
  await add({ name: "Wiki", url: wiki.url, token: "wiki-token-1" });
  await add({ name: "local", command: ["node", "-e", program] });
  await add({ name: "broken", command: ["node", "-e", "console.error('No licence'); process.exit(1)"] });

  expect(await team.turn(task, call("wiki_look_up", { word: "dugout" }), call("local_where"))).toEqual([
    "found dugout",
    "sandbox [secret]",
  ]);
  expect(wiki.requests.at(-1)?.headers.authorization).toBe("Bearer wiki-token-1");
  expect(await team.notices(task)).toContain('The MCP server "broken" gave no tools: No licence');
  const moved = await add({ name: "wiki", url: "http://127.0.0.1:1/elsewhere" });
  expect(moved.grants.mcpServers.at(-1)).toEqual({ name: "wiki", hasToken: false });
});

test("an MCP server that speaks only 2026-07-28 gives its tools too, over HTTP and from a command", async () => {
  const modern = () => {
    const server = new McpServer({ name: "modern", version: "1" });
    server.registerTool("greet", {}, () => ({ content: [{ type: "text", text: "over HTTP" }] }));
    return server;
  };
  const { url } = await localServer(dugout, toNodeHandler(createMcpHandler(modern, { legacy: "reject" })));
  const program = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const { id, method, params } = JSON.parse(line);
    const cache = { ttlMs: 0, cacheScope: "private" };
    const result = params?._meta?.["io.modelcontextprotocol/protocolVersion"] === "2026-07-28" && {
      "server/discover": { supportedVersions: ["2026-07-28"], capabilities: { tools: {} }, ...cache },
      "tools/list": { tools: [{ name: "greet", inputSchema: { type: "object" } }], ...cache },
      "tools/call": { content: [{ type: "text", text: "from a command" }] },
    }[method];
    const error = { code: -32022, message: "Unsupported protocol version", data: { supported: ["2026-07-28"] } };
    console.log(JSON.stringify({ jsonrpc: "2.0", id, ...(result ? { result: { resultType: "complete", ...result } } : { error }) }));
  })`;
  const { team, task } = await project();
  for (const server of [
    { name: "remote", url },
    { name: "local", command: ["node", "-e", program] },
  ])
    await admin.mutate("setMcpServer", { agent: team.ids.engineer, ...server }, "id");
  expect(await team.turn(task, call("remote_greet"), call("local_greet"))).toEqual([
    "over HTTP",
    "from a command",
  ]);
});

test("outside tools reach the provider with distinct names and no choice at the top of their schemas", async () => {
  const stem = "look_up_".repeat(7);
  const inputSchema = { type: "object", anyOf: [{ properties: { id: {} } }, { properties: { url: {} } }] };
  const tools = ["page", "user"].map((end) => ({
    name: stem + end,
    description: "Looks up.",
    inputSchema,
    call: async () => end,
  }));
  const wiki = await localServer(dugout, (request, response) =>
    serveMcp(tools, (name, input) => callTool({} as any, tools, name, input), request, response),
  );
  const { team, task } = await project();
  await admin.mutate("setMcpServer", { agent: team.ids.engineer, name: "wiki", url: wiki.url }, "id");
  const names = [`wiki_${stem}`.slice(0, 50), `${`wiki_${stem}`.slice(0, 48)}_2`];
  expect(await team.turn(task, ...names.map((name) => call(name)))).toEqual(["page", "user"]);
  expect(provider.requestsOf({ task })[0].body.tools.find(({ name }) => name === names[1])).toMatchObject({
    description: `${stem}user: Looks up.`,
  });
  expect(provider.requestsOf({ task })[0].body.tools.filter((tool) => tool.input_schema.anyOf)).toEqual([]);
});

test("grants are a global admin's, secrets cannot be read back, and the Captain starts with none", async () => {
  const { team, task } = await project();
  const projectAdmin = await dugout.person(team.key, "ADMIN");
  await refused(
    projectAdmin.mutate("updateGrants", { agent: team.ids.captain, workspace: true }, "id"),
    "FORBIDDEN",
  );
  await refused(
    projectAdmin.mutate("setMcpServer", { agent: team.ids.captain, name: "a", command: ["sh"] }, "id"),
    "FORBIDDEN",
  );
  await refused(team.secret("KEY", "a secret value", projectAdmin), "FORBIDDEN");
  const grants = `{ project(key: "${team.key}") { agents { grants { workspace } } } }`;
  expect((await projectAdmin.ask(grants)).agents.map((agent) => agent.grants)).toEqual([null, null, null]);
  expect((await admin.ask(grants)).agents.map((agent) => agent.grants.workspace)).toEqual([
    false,
    true,
    true,
  ]);

  for (const name of ["LD_PRELOAD", "path", "1ST", "A=B"])
    await refused(team.secret(name, "a secret value"), "BAD_INPUT");
  await refused(team.grant({ hosts: ["not a host"] }), "BAD_INPUT");
  await team.secret("KEY", "a secret value");
  expect((await team.secret("OTHER", "another value")).grants.secrets).toEqual(["KEY", "OTHER"]);
  expect((await team.secret("KEY", null)).grants.secrets).toEqual(["OTHER"]);
  expect((await team.grant({ hosts: null, workspace: false })).grants.hosts).toContain("registry.npmjs.org");
  await team.turn(task);
  expect(provider.requestsOf({ task })[0].tools).not.toContain("shell");
});
