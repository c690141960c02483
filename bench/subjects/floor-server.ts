// The least that each workload can cost: one durable statement behind bare node:http and pg,
// with no authentication, lock, event log or Git. Forked with the folder for its cluster.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { startPrivateCluster } from "@dugout/server/postgres";
import pg from "pg";
import { WebSocketServer } from "ws";

const statements: Record<string, string> = {
  create:
    "INSERT INTO task (board, title, description, parent) VALUES ($1, $2, $3, $4) RETURNING id::text, title",
  comment: "INSERT INTO comment (task, body) VALUES ($1, $2) RETURNING id, body",
  page: "SELECT id, title, status, assignee FROM task WHERE board = $1 ORDER BY id DESC LIMIT 50",
  open: `SELECT task.*,
      (SELECT json_agg(c) FROM (SELECT * FROM comment WHERE task = $1 ORDER BY id LIMIT 200) c) AS comments,
      (SELECT json_agg(s) FROM (SELECT id, title, status FROM task WHERE parent = $1) s) AS subtasks
    FROM task WHERE id = $1`,
  search:
    "SELECT id, title FROM task WHERE board + 0 = $1 AND (title || ' ' || description) ILIKE $2 LIMIT 20",
  save: "INSERT INTO revision (board, content) VALUES ($1, $2)",
  revisions: "SELECT id, at FROM revision WHERE board = $1 ORDER BY id DESC LIMIT 200",
};

const cluster = await startPrivateCluster(process.argv[2] as string);
const pool = new pg.Pool({ connectionString: cluster.url, max: 8, options: "-c enable_seqscan=off" });
// The cluster may stop before a closing connection has gone.
pool.on("error", () => {});
await pool.query(`
  CREATE EXTENSION pg_trgm;
  CREATE TABLE task (id serial PRIMARY KEY, board int, title text, description text, parent int,
    status text DEFAULT 'TODO', assignee text DEFAULT 'engineer');
  CREATE TABLE comment (id serial PRIMARY KEY, task int, body text, at timestamptz DEFAULT now());
  CREATE TABLE revision (id serial PRIMARY KEY, board int, content text, at timestamptz DEFAULT now());
  CREATE INDEX ON task (board, id);
  CREATE INDEX ON task (parent);
  CREATE INDEX ON task USING gin ((title || ' ' || description) gin_trgm_ops) WITH (gin_pending_list_limit = 64);
  CREATE INDEX ON comment (task, id);
  CREATE INDEX ON revision (board, id)`);

const server = createServer(async (request, response) => {
  const name = request.url?.slice(1) as string;
  const values = (await json(request)) as unknown[];
  const answer = JSON.stringify((await pool.query({ name, text: statements[name] as string, values })).rows);
  if (name === "comment") for (const socket of sockets.clients) socket.send(answer);
  response.end(answer);
});
const sockets = new WebSocketServer({ server });
server.listen(0, "127.0.0.1", () => process.send?.((server.address() as AddressInfo).port));
process.on("disconnect", async () => {
  await pool.end();
  await cluster.stop();
  process.exit();
});
