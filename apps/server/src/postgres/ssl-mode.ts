const MODE = /(?<=[?&]sslmode=)[\w-]+/;

/** The modes that leave it to the server: what psql tries first, and what it does if the server will not have that. */
const CHOICES: Record<string, [first: string, otherwise: string]> = {
  prefer: ["prefer", "disable"],
  allow: ["disable", "prefer"],
};

/** The URL with which node-postgres connects as psql would with this one. The server is asked once, for all connections. */
export async function settleSslMode(given: string): Promise<string> {
  const url = withDefaultMode(given);
  const choice = CHOICES[MODE.exec(url)?.[0] ?? ""];
  if (!choice) return asInLibpq(url);
  const [first, otherwise] = choice;
  const using = (mode: string): string => asInLibpq(url.replace(MODE, mode));
  return using((await isTurnedAway(using(first))) ? otherwise : first);
}

/** node-postgres would not encrypt at all. Any of its own parameters, such as `ssl` or `sslrootcert`, decides instead. */
function withDefaultMode(url: string): string {
  if (/[?&]ssl\w*=/.test(url)) return url;
  return `${url}${url.includes("?") ? "&" : "?"}sslmode=${process.env.PGSSLMODE || "prefer"}`;
}

/** Left to itself, node-postgres takes every mode that encrypts for `verify-full`. */
function asInLibpq(url: string): string {
  const mode = MODE.exec(url)?.[0];
  const byAuthority = mode === "verify-ca" && /[?&]sslrootcert=/.test(url);
  return mode === "require" || mode === "prefer" || byAuthority ? `${url}&uselibpqcompat=true` : url;
}

/** For being encrypted, or for not being. Any other failure, such as a server that is down, gives no reason to change. */
async function isTurnedAway(url: string): Promise<boolean> {
  // Not before it is needed, so that a private cluster starts while the code loads.
  const { default: pg } = await import("pg");
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 10_000 });
  try {
    await client.on("error", () => {}).connect();
    return false;
  } catch (error) {
    return /does not support SSL|pg_hba\.conf.*encryption|SSL required/.test((error as Error).message);
  } finally {
    await client.end();
  }
}
