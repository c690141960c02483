import pg from "pg";
import { SetupError } from "../setup-error.ts";
import { oldestMajor } from "./installations.ts";

/** Lends `work` a connection of its own, and explains a database that Dugout cannot use. */
export async function withConnection<T>(url: string, work: (client: pg.Client) => Promise<T>): Promise<T> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 10_000 });
  // A lost connection also fails the statement in flight, which is where it is reported.
  client.on("error", () => {});
  try {
    await client.connect().catch((error: NodeJS.ErrnoException) => {
      throw new SetupError(
        `Dugout cannot connect to PostgreSQL at ${client.host}:${client.port} (${error.message || error.code}): ${adviceFor(error)}.`,
      );
    });
    await refuseUnsuitable(client);
    return await work(client);
  } catch (error) {
    if (!(error instanceof pg.DatabaseError) || error.code !== "42501") throw error;
    throw new SetupError(
      `PostgreSQL refuses the user ${client.user} (${error.message}): make that user the owner of the database ${client.database}.`,
    );
  } finally {
    await client.end();
  }
}

/** Ending the connection rolls back whatever `work` leaves by throwing. */
export function inTransaction<T>(url: string, work: (client: pg.Client) => Promise<T>): Promise<T> {
  return withConnection(url, async (client) => {
    await client.query("BEGIN");
    const result = await work(client);
    await client.query("COMMIT");
    return result;
  });
}

function adviceFor({ code = "", message }: NodeJS.ErrnoException): string {
  if (/CERT|UNABLE_TO_VERIFY/.test(code))
    return "name its authority's certificate with sslrootcert=FILE in DUGOUT_DATABASE_URL, or encrypt without checking it by sslmode=require";
  if (message.includes("does not support SSL"))
    return "turn on TLS in the server, or put sslmode=disable in DUGOUT_DATABASE_URL";
  if (/no encryption|SSL required/.test(message)) return "put sslmode=require in DUGOUT_DATABASE_URL";
  if (code.startsWith("28") || /password|authentication/i.test(message))
    return "check the user and the password in DUGOUT_DATABASE_URL";
  if (code === "3D000") return "make that database, or name another in DUGOUT_DATABASE_URL";
  return "check DUGOUT_DATABASE_URL, and that the server is running";
}

async function refuseUnsuitable(client: pg.Client): Promise<void> {
  const { rows } = await client.query(
    "SELECT current_setting('server_version_num')::int / 10000 AS major, current_setting('server_encoding') AS encoding",
  );
  const { major, encoding } = rows[0] as { major: number; encoding: string };
  if (major < oldestMajor) {
    throw new SetupError(
      `The database server is PostgreSQL ${major}: give Dugout version ${oldestMajor} or later.`,
    );
  }
  if (encoding !== "UTF8") {
    throw new SetupError(
      `The database's encoding is ${encoding}: give Dugout one made with ENCODING 'UTF8'.`,
    );
  }
}
