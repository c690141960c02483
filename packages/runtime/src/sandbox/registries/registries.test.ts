import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { Client } from "@dugout/testkit/client";
import { CodeTeam, localServer, shell } from "@dugout/testkit/code";
import {
  removeTemporaryFolders,
  type StartedCommand,
  startCommand,
  temporaryFolder,
} from "@dugout/testkit/command";
import { ScriptedProvider } from "@dugout/testkit/provider";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createAuthority } from "./authority.ts";

const provider = new ScriptedProvider();
const cleanups: (() => unknown)[] = [];
const asked: { line: string; headers: any; body: string }[] = [];
const answers: Record<string, { body: string | Buffer; headers?: object; status?: number }> = {};
const FOR_GOOD = { "cache-control": "public, max-age=31557600, immutable" };
let server: StartedCommand;
let admin: Client;
let registry: string;

async function answer(request, response) {
  asked.push({
    line: `${request.method} ${request.url}`,
    headers: request.headers,
    body: (await request.toArray()).join(""),
  });
  const { body, headers = {}, status = 200 } = answers[request.url] ?? { body: "{}" };
  if (request.url === "/broken")
    return response
      .writeHead(200, { ...FOR_GOOD, "content-length": 99 })
      .write("half", () => response.destroy());
  const same = "etag" in headers && request.headers["if-none-match"] === headers.etag;
  response.writeHead(same ? 304 : status, headers).end(same ? undefined : body);
}

/** A registry in TLS, and the certificate of the authority that vouches for it. */
async function startRegistry() {
  const authority = await createAuthority();
  const context = await authority.contextFor("localhost");
  const https = createServer({ SNICallback: (_, done) => done(null, context) }, answer);
  await once(https.listen(0, "127.0.0.1"), "listening");
  cleanups.push(() => https.close().closeAllConnections());
  return {
    host: `localhost:${(https.address() as AddressInfo).port}`,
    certificate: `${authority.certificate}`,
  };
}

beforeAll(async () => {
  const { host, certificate } = await startRegistry();
  registry = host;
  const trusted = join(temporaryFolder(), "authority.pem");
  writeFileSync(trusted, certificate);
  await provider.start();
  server = await startCommand({ env: { NODE_EXTRA_CA_CERTS: trusted, DUGOUT_PACKAGE_CACHE_MB: "1" } });
  admin = new Client(server, server.adminToken);
  await admin.mutate("createCredential", provider.credential(), "id");
});
afterAll(async () => {
  await Promise.all([server.stop(), provider.stop()]);
  for (const cleanup of cleanups) await cleanup();
  removeTemporaryFolders();
  expect(server.output()).not.toMatch(/"level":50/);
});

async function teamReaching(...hosts: string[]) {
  const team = await new CodeTeam(admin, provider).start();
  await team.grant({ hosts, downloadOnlyHosts: hosts });
  asked.length = 0;
  return team;
}
const curl = (path: string, options = "") => shell(`curl -sS -m 30 ${options} https://${registry}${path}`);
const lines = () => asked.map(({ line }) => line);
const cacheFiles = () => readdirSync(join(server.dataDir, "package-cache"));
const stored = () => expect.poll(() => cacheFiles().filter((name) => name.endsWith(".part"))).toEqual([]);

test("every registry that an agent gets by default is for downloads only", async () => {
  const { agents } = await admin.mutate(
    "createProject",
    { key: "NEW", name: "New" },
    "agents { grants { hosts downloadOnlyHosts } }",
  );
  for (const { grants } of agents) {
    expect(grants.hosts).toContain("registry.npmjs.org");
    expect(grants.downloadOnlyHosts).toEqual(grants.hosts);
  }
});

test("npm installs from the cache in a second task, and publishes only once an admin allows it", async () => {
  const folder = temporaryFolder();
  mkdirSync(join(folder, "package"));
  writeFileSync(join(folder, "package/package.json"), '{"name":"pad","version":"1.0.0"}');
  const tarball = execFileSync("tar", ["-czf", "-", "-C", folder, "package"]);
  const dist = {
    tarball: `https://${registry}/pad.tgz`,
    shasum: createHash("sha1").update(tarball).digest("hex"),
  };
  const versions = { "1.0.0": { name: "pad", version: "1.0.0", dist } };
  answers["/pad"] = {
    body: JSON.stringify({ name: "pad", "dist-tags": { latest: "1.0.0" }, versions }),
    headers: { etag: '"1"' },
  };
  answers["/pad.tgz"] = { body: tarball, headers: FOR_GOOD };
  const team = await teamReaching(registry);
  const npm = `npm --registry https://${registry}`;
  const install = shell(
    `echo '{"name":"secret","version":"1.0.0"}' > package.json; ${npm} install pad >/dev/null && ls node_modules`,
  );
  const publish = shell(`${npm} publish --//${registry}/:_authToken=theirs`);

  const first = await team.task();
  expect(await team.turn(first, install, publish)).toEqual(["pad", expect.stringContaining("403")]);
  expect(lines().filter((line) => !line.startsWith("GET"))).toEqual([
    "POST /-/npm/v1/security/advisories/bulk",
  ]);
  expect(await team.notices(first)).toContain(`${registry} is for downloads only`);

  await stored();
  const second = await team.task();
  expect(await team.turn(second, install)).toEqual(["pad"]);
  expect(lines().filter((line) => line === "GET /pad.tgz")).toHaveLength(1);
  expect(asked.findLast(({ line }) => line === "GET /pad")?.headers["if-none-match"]).toBe('"1"');

  await team.grant({ downloadOnlyHosts: null });
  expect(await team.turn(second, publish)).toEqual([expect.stringContaining("+ secret@1.0.0")]);
  expect(lines()).toContain("PUT /secret");
});

test("no other method, body, header or host name gets through, in TLS, in a tunnel or in plain HTTP", async () => {
  const plain = await localServer({ onStop: (cleanup) => cleanups.push(cleanup) }, answer);
  const team = await teamReaching(registry, plain.host);
  const ways = [
    `https://${registry}`,
    `--noproxy '' https://${registry}`,
    plain.url,
    `--noproxy '' ${plain.url}`,
  ];
  const each = (options: string) =>
    shell(ways.map((way) => `curl -s -m 30 -o /dev/null -w '%{http_code} ' ${options} ${way}/a`).join("; "));
  const results = await team.turn(
    await team.task(),
    ...["-d code", "-X PUT -d code", "-X DELETE", "-X PATCH"].map(each),
    each("-X GET -d code -H 'X-HTTP-Method-Override: PUT' -H 'Host: upload.example'"),
    curl("/", `--request-target https://upload.example/a`),
  );
  expect(results.slice(0, 5)).toEqual([...Array(4).fill("403 403 403 403"), "200 200 200 200"]);
  expect(results[5]).toContain("for downloads only");
  expect(lines()).toEqual(Array(4).fill("GET /a"));
  expect(JSON.stringify(asked)).not.toMatch(/code|upload|override/i);
});

test("one task cannot change what another gets, nor read what another fetched with a token", async () => {
  const team = await teamReaching(registry);
  answers["/private"] = { body: "private", headers: FOR_GOOD };
  answers["/kinds"] = { body: "as html", headers: FOR_GOOD };
  answers["/list"] = { body: "old", headers: { etag: '"old"', "cache-control": "max-age=300" } };
  answers["/missing"] = { body: "no", headers: FOR_GOOD, status: 404 };
  const paths = ["/private", "/kinds", "/list", "/missing", "/broken"];
  const options = ["-H 'Authorization: Bearer mine'", "-H 'Accept: text/html'"];
  const first = await team.turn(await team.task(), ...paths.map((path, at) => curl(path, options[at])));
  expect(first).toEqual(["private", "as html", "old", "no", expect.stringContaining("Exit code")]);
  expect(asked[0].headers.authorization).toBe("Bearer mine");
  await stored();

  for (const path of paths) answers[path] = { body: "as it is now" };
  const second = await team.turn(await team.task(), ...paths.map((path) => curl(path)));
  expect(second).toEqual([...Array(4).fill("as it is now"), expect.stringContaining("Exit code")]);
  expect(lines()).toHaveLength(10);
});

test("the cache stays within its size, and a registry whose certificate the server does not trust is refused", async () => {
  const stranger = await startRegistry();
  const team = await teamReaching(registry, stranger.host);
  for (let n = 1; n <= 8; n++) answers[`/${n}.tgz`] = { body: Buffer.alloc(200_000), headers: FOR_GOOD };
  const results = await team.turn(
    await team.task(),
    curl("/[1-8].tgz", "-o '#1'"),
    shell("cat ? | wc -c"),
    shell(`curl -sS -m 30 https://${stranger.host}/a`),
  );
  expect(results.slice(1)).toEqual([
    "1600000",
    expect.stringMatching(/could not connect: \w*(CERT|SIGNATURE)/),
  ]);
  await stored();
  const size = () =>
    cacheFiles().reduce(
      (sum, name) => sum + readFileSync(join(server.dataDir, "package-cache", name)).length,
      0,
    );
  await expect.poll(size).toBeLessThanOrEqual(2 ** 20);
  expect(size()).toBeGreaterThan(800_000);
});
