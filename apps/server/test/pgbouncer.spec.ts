import { once } from "node:events";
import { chmodSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { isRoot, provideProgram } from "@dugout/server/programs";
import { emptyDatabase, runSql } from "@dugout/testkit/cluster";
import { runCommand, temporaryFolder } from "@dugout/testkit/command";
import { NODE_SECRET_KEY } from "@dugout/testkit/nodes";
import { freePort, selfSigned, serve } from "@dugout/testkit/services";
import pg from "pg";
import { afterAll, beforeAll, expect, inject, it } from "vitest";
import { settleSslMode } from "../src/postgres/ssl-mode.ts";
import { expectQuiet, startTeam } from "./team.ts";

let url, certificate, stop;

// PgBouncer as it comes, in session mode, and with a certificate that no authority has signed.
beforeAll(async () => {
  const behind = new pg.Client(await emptyDatabase(inject("clusterUrl")));
  const [folder, port] = [temporaryFolder(), await freePort()];
  const tls = selfSigned(folder);
  chmodSync(tls.key, 0o644);
  certificate = tls.certificate;
  writeFileSync(join(folder, "users"), '"dugout" "sesame"\n');
  const relay = await relayTo(join(behind.host, `.s.PGSQL.${behind.port}`));
  writeFileSync(
    join(folder, "pgbouncer.ini"),
    `[databases]
board = host=127.0.0.1 port=${relay.address().port} dbname=${behind.database}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
pool_mode = session
auth_type = scram-sha-256
auth_file = ${folder}/users
client_tls_sslmode = require
client_tls_key_file = ${tls.key}
client_tls_cert_file = ${certificate}
`,
  );
  const args = ["--quiet", ...(isRoot ? ["--user", "nobody"] : []), join(folder, "pgbouncer.ini")];
  const kill = await serve(await provideProgram("pgbouncer"), args, port);
  stop = () => kill().then(() => relay.close());
  url = `postgresql://dugout:sesame@127.0.0.1:${port}/board`;
});
afterAll(() => stop?.());

/** PgBouncer gives up root, and then cannot reach the cluster's private socket. */
async function relayTo(socket) {
  const relay = createServer((client) => pipeline(client, connect(socket), client, () => {}));
  await once(relay.listen(0, "127.0.0.1"), "listening");
  return relay;
}

it("works behind PgBouncer, encrypted as psql takes sslmode=require", async () => {
  const { node, work } = await startTeam({ DUGOUT_DATABASE_URL: `${url}?sslmode=require` });
  await work("Through the pooler");
  expectQuiet(node);
});

it.each(["?sslmode=prefer", "?sslmode=allow", ""])(
  "encrypts for a server that demands it, with a URL that ends in '%s'",
  async (ending) => {
    expect(await runSql(await settleSslMode(url + ending), "SELECT 1 AS one")).toEqual([{ one: 1 }]);
  },
);

it("does not give up encryption under sslmode=prefer for a wrong password", async () => {
  expect(await settleSslMode(`${url.replace("sesame", "wrong")}?sslmode=prefer`)).toContain("sslmode=prefer");
});

it.each([
  [
    "a certificate that nobody vouches for",
    () => `${url}?sslmode=verify-full`,
    /^FAIL Post.*sslrootcert=FILE/m,
  ],
  ["a server that demands TLS", () => `${url}?sslmode=disable`, /^FAIL Post.*put sslmode=require/m],
  [
    "a wrong password",
    () => `${url.replace("sesame", "wrong")}?sslmode=require`,
    /^FAIL Post.*the password/m,
  ],
  ["a named authority", () => `${url}?sslmode=verify-ca&sslrootcert=${certificate}`, /^ok +PostgreSQL/m],
])("tells the truth about %s", async (_, address, verdict) => {
  const env = { DUGOUT_DATABASE_URL: address(), DUGOUT_SECRET_KEY: NODE_SECRET_KEY };
  const { output } = await runCommand(["doctor", "--data-dir", temporaryFolder()], { env });
  expect(output).toMatch(verdict);
});
