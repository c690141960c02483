// The names here end in .test and lead nowhere. Only the proxy, which is this file's own, knows them.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { proxyFor } from "@dugout/core/kernel";
import { parseHost } from "@dugout/core/workspaces";
import { egressProxy } from "@dugout/runtime/sandbox";
import { plainRemote } from "@dugout/testkit/code";
import { useDugout } from "@dugout/testkit/dugout";
import { ended } from "@dugout/testkit/models";
import { ScriptedProvider } from "@dugout/testkit/provider";
import { afterAll, beforeAll, expect, it, vi } from "vitest";

const provider = new ScriptedProvider();
let remote: Awaited<ReturnType<typeof plainRemote>>;
const seen: string[] = [];
const admits = ({ method, url, headers }) =>
  headers["proxy-authorization"] === `Basic ${btoa("ada:p@ss")}` && seen.push(`${method} ${url}`);

const proxy = createServer((incoming, response) => {
  if (!admits(incoming))
    return void response.writeHead(407, { "proxy-authenticate": 'Basic realm="x"' }).end();
  const { hostname, pathname, searchParams } = new URL(incoming.url as string);
  // Connecting a repository needs no more of Git's protocol than the list of its branches.
  if (hostname === "forge.test") {
    const service = searchParams.get("service") === "git-receive-pack" ? "receive-pack" : "upload-pack";
    const heading = `# service=git-${service}\n`;
    response.writeHead(200, { "content-type": `application/x-git-${service}-advertisement` });
    response.write(`${(heading.length + 4).toString(16).padStart(4, "0")}${heading}0000`);
    return void response.end(
      execFileSync("git", [service, "--stateless-rpc", "--advertise-refs", remote.url]),
    );
  }
  if (hostname !== "model.test") return void response.writeHead(404).end("From the proxy");
  const { method, headers } = incoming;
  incoming.pipe(
    request(new URL(pathname, provider.url), { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode as number, answer.headers)),
    ),
  );
}).on("connect", (incoming, socket) => {
  socket.on("error", () => {});
  if (!admits(incoming))
    socket.end(
      'HTTP/1.1 407 Who\r\nproxy-authenticate: Basic realm="x"\r\ncontent-length: 0\r\nconnection: close\r\n\r\n',
    );
  else if (incoming.url === "echo.test:443")
    socket.write("HTTP/1.1 200 OK\r\n\r\n", () => socket.pipe(socket));
  else socket.end("HTTP/1.1 403 No\r\n\r\n");
});
async function portOf(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

beforeAll(async () => {
  await provider.start();
  remote = await plainRemote();
  const address = `ada:p%40ss@127.0.0.1:${await portOf(proxy)}`;
  for (const name of ["http_proxy", "https_proxy", "no_proxy", "all_proxy", "ALL_PROXY"])
    vi.stubEnv(name, undefined);
  vi.stubEnv("HTTP_PROXY", address);
  vi.stubEnv("HTTPS_PROXY", `http://${address}`);
  vi.stubEnv("NO_PROXY", "inside.test, .corp.test,one.test:8443,192.0.2.0/24,[2001:db8::1]");
});
const dugout = useDugout();
const { admin } = dugout;
afterAll(async () => {
  vi.unstubAllEnvs();
  proxy.close().closeAllConnections();
  await provider.stop();
});

it("exempts loopback and what NO_PROXY names", () => {
  const proxied = (hosts) => hosts.split(" ").filter((host) => proxyFor(new URL(`https://${host}`)));
  const exempt =
    "localhost 127.0.0.9 [::1] inside.test a.INSIDE.test. corp.test one.test:8443 192.0.2.7 [2001:db8::1]";
  const others = "notinside.test inside.test.example one.test 198.51.100.1 [2001:db8::2]";
  expect(proxied(`${exempt} ${others}`).join(" ")).toBe(others);
});

it("reaches providers, MCP servers and webhooks through it", async () => {
  const project = await dugout.project();
  await admin.mutate("createCredential", provider.credential({ baseUrl: "http://model.test/v1" }), "id");
  await admin.mutate(
    "createWebhook",
    { project, url: "http://hooks.test/in", taskEvents: true },
    "webhook { id }",
  );
  const { agent } = await admin.ask(`{ project(key: "${project}") { agent(handle: "captain") { id } } }`);
  await admin.mutate("setMcpServer", { agent: agent.id, name: "docs", url: "https://tools.test/mcp" }, "id");
  const [run] = await ended(dugout, await admin.createTask({ project }));
  expect(run.status).toBe("NOTHING_TO_DO");
  await expect
    .poll(() => seen)
    .toEqual(
      expect.arrayContaining([
        "POST http://model.test/v1/messages",
        "POST http://hooks.test/in",
        "CONNECT tools.test:443",
      ]),
    );
});

it("takes Git through it", async () => {
  const project = await dugout.project();
  for (const url of ["https://git.test/a/b.git", "http://git.test/a/b.git"])
    await expect(admin.mutate("setRepository", { project, url }, "id")).rejects.toThrow();
  expect(seen).toContain("CONNECT git.test:443");
  expect(seen).toContain("GET http://git.test/a/b.git/info/refs?service=git-upload-pack");
});

it("takes a forge's API through it", async () => {
  const input = {
    project: await dugout.project(),
    url: "http://forge.test/a/b.git",
    forge: "GITEA",
    apiUrl: "https://api.forge.test/api/v1",
    token: "a-token",
  };
  await expect(admin.mutate("setRepository", input, "id")).rejects.toThrow(/api.forge.test|Gitea|forge/);
  expect(seen).toContain("CONNECT api.forge.test:443");
});

it("takes a sandbox's requests through it, for the granted hosts only", async () => {
  const egress = egressProxy([parseHost("echo.test") as any], () => {});
  const port = await portOf(egress);
  dugout.onStop(() => egress.close().closeAllConnections());
  const get = async (path) =>
    text((await once(request({ host: "127.0.0.1", port, path }).end(), "response"))[0]);
  expect(await get("http://echo.test/file")).toBe("From the proxy");
  expect(await get("http://other.test/file")).toContain("not a granted host");

  const tunnel = connect(port, "127.0.0.1");
  tunnel.write("CONNECT echo.test:443 HTTP/1.1\r\n\r\n");
  expect(String(await once(tunnel, "data"))).toContain("200");
  tunnel.end("Hello");
  expect(await text(tunnel)).toBe("Hello");
  expect(seen.filter((line) => /(echo|other)\.test/.test(line))).toEqual([
    "GET http://echo.test/file",
    "CONNECT echo.test:443",
  ]);
});
