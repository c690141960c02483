import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { runSql } from "@dugout/testkit/cluster";
import { removeTemporaryFolders, runCommand, startCommand, temporaryFolder } from "@dugout/testkit/command";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { startPrivateCluster } from "../postgres/private-cluster.ts";

const dataDir = join(temporaryFolder(), "new", "data");
const postgresRuns = () => existsSync(join(dataDir, "postgres/postmaster.pid"));
const projectKeys = async () => (await dugout.graphql("{ projects { key } }")).projects.map(({ key }) => key);
const createProject = (key) =>
  dugout.graphql("mutation ($key: String!) { createProject(input: { key: $key, name: $key }) { key } }", {
    key,
  });
let dugout;

beforeAll(async () => {
  dugout = await startCommand({ dataDir });
});
afterAll(async () => {
  await dugout.stop();
  removeTemporaryFolders();
});

async function expectOneSentence(args, sentence, env = {}) {
  const { code, output } = await runCommand(args, { env });
  expect(output).toMatch(sentence);
  expect(output.trim().split("\n")).toHaveLength(1);
  expect(code).toBe(1);
  return output;
}

describe("dugout start", () => {
  it("listens on loopback, and keeps its folder and its secret key to itself", async () => {
    expect(dugout.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    expect(statSync(dataDir).mode & 0o777).toBe(0o700);
    // The operator may give a data directory that others can enter.
    await expect.poll(() => existsSync(join(dataDir, "memory.git"))).toBe(true);
    const open = readdirSync(dataDir).filter((name) => statSync(join(dataDir, name)).mode & 0o077);
    expect(open.filter((name) => !name.endsWith(".lock"))).toEqual([]);
    expect(statSync(join(dataDir, "secret.key")).mode & 0o777).toBe(0o600);
  });

  it("refuses a data directory that another Dugout holds, and leaves that one serving", async () => {
    const sentence = `Another Dugout (process ${dugout.pid}, ${dugout.url}) holds`;
    await expectOneSentence(["start", "--data-dir", dataDir, "--port", "0"], sentence);
    expect(await projectKeys()).toEqual(["HQ"]);
  });

  it("prints a link until the admin has a password, and `dugout link` prints more", async () => {
    const post = (path, body, cookie = "") =>
      fetch(dugout.url + path, { method: "POST", headers: { cookie }, body: JSON.stringify(body) });
    const open = (link) => post("/auth/link", { token: link.split(`${dugout.url}/sign-in#token=`)[1] });
    const [cookie] = (await open(dugout.link)).headers.getSetCookie()[0].split(";");
    expect((await post("/auth/password", { password: "long enough" }, cookie)).status).toBe(200);

    await dugout.stop("SIGTERM");
    dugout = await startCommand({ dataDir });
    expect(dugout.link).toBeUndefined();
    const { output } = await runCommand(["link", "@Owner", "--data-dir", dataDir]);
    expect((await open(output)).status).toBe(200);
    const { auditLog } = await dugout.graphql("{ auditLog(first: 3) { nodes { text } } }");
    expect(auditLog.nodes.slice(1).map(({ text }) => text)).toEqual([
      "Made a sign-in link for @owner, on the server's command line.",
      "Set their password.",
    ]);
    await expectOneSentence(["link", "stranger", "--data-dir", dataDir], 'handle or email "stranger"');
  });

  it("stops everything at Ctrl-C, and has it all after a restart", async () => {
    await createProject("KEPT");
    const key = readFileSync(join(dataDir, "secret.key"), "utf8");
    expect(await dugout.stop("SIGINT")).toBe(0);
    expect(postgresRuns()).toBe(false);
    expect(readdirSync(dataDir).filter((name) => name.endsWith(".lock"))).toEqual([]);

    dugout = await startCommand({ dataDir });
    expect(await projectKeys()).toContain("KEPT");
    expect(readFileSync(join(dataDir, "secret.key"), "utf8")).toBe(key);
  });

  it("starts again straight after being killed, with the last write", async () => {
    await createProject("LAST");
    await dugout.kill();
    dugout = await startCommand({ dataDir });
    expect(await projectKeys()).toContain("LAST");
  });

  it("is healthy to the doctor, who names a fault and fails", async () => {
    const healthy = await runCommand(["doctor", "--data-dir", dataDir]);
    expect(healthy.output).toMatch(/^ok +PostgreSQL +version .*up to date$/m);
    expect(healthy.code).toBe(0);

    const env = { DUGOUT_DATABASE_URL: `postgresql://localhost/dugout?host=${temporaryFolder()}` };
    const faulty = await runCommand(["doctor", "--data-dir", dataDir], { env });
    expect(faulty.output).toMatch(/^FAIL PostgreSQL .*check DUGOUT_DATABASE_URL/m);
    expect(faulty.code).toBe(1);
  });

  it("leaves no PostgreSQL behind when it is killed", async () => {
    await dugout.kill();
    await expect.poll(postgresRuns, { timeout: 30_000 }).toBe(false);
  });

  it("names a port in use, and lets go of its data", async () => {
    const squatter = createServer().listen(0, "127.0.0.1");
    await once(squatter, "listening");
    const { port } = squatter.address();
    await expectOneSentence(["start", "--data-dir", dataDir, "--port", `${port}`], `Port ${port} is in use`);
    squatter.close();
    expect(postgresRuns()).toBe(false);
  });

  it("refuses data that a newer Dugout has written", async () => {
    const { url, stop } = await startPrivateCluster(join(dataDir, "postgres"));
    await runSql(url, `INSERT INTO "_Migration" VALUES ('9999_future')`).finally(stop);
    await expectOneSentence(["start", "--data-dir", dataDir, "--port", "0"], /newer Dugout.*upgrade/);
  });
});

describe("bad input to the command", () => {
  const start = (...args) => ["start", "--data-dir", temporaryFolder(), "--port", "0", ...args];

  it("names a data directory that cannot be written", async () => {
    const file = join(temporaryFolder(), "file");
    writeFileSync(file, "");
    await expectOneSentence(
      start("--data-dir", join(file, "data")),
      /cannot write to the data directory .*--data-dir/,
    );
  });

  it("names a wrong flag or variable", async () => {
    await expectOneSentence(start("--port", "http"), '--port is "http"');
    await expectOneSentence(start(), 'DUGOUT_LEASE_SECONDS is "-1"', { DUGOUT_LEASE_SECONDS: "-1" });
    await expectOneSentence(start(), "DUGOUT_DATABASE_URL is not a usable URL", {
      DUGOUT_DATABASE_URL: "db:5432",
    });
  });

  it("names a database that does not answer, without its password", async () => {
    const env = { DUGOUT_DATABASE_URL: `postgresql://me:hunter2@localhost/dugout?host=${temporaryFolder()}` };
    expect(await expectOneSentence(start(), "cannot connect to PostgreSQL", env)).not.toContain("hunter2");
  });

  it("names too old a Node", async () => {
    const pretend = join(temporaryFolder(), "old.cjs");
    writeFileSync(pretend, `Object.defineProperty(process.versions, "node", { value: "20.18.3" });`);
    await expectOneSentence(start(), "needs Node 20.19 or later, and this is 20.18.3", {
      NODE_OPTIONS: `-r ${pretend}`,
    });
  });

  it("does not make up data for a link or a backup", async () => {
    const empty = temporaryFolder();
    await expectOneSentence(["link", "--data-dir", empty], "no Dugout data");
    await expectOneSentence(["backup", join(empty, "backup"), "--data-dir", empty], "no Dugout data");
    expect(readdirSync(empty)).toEqual([]);
  });
});
