import pg from "pg";

/** Settings are made once a connection is open, since PgBouncer refuses most of them in the opening message. */
export function poolConfig(url: string, max: number, settings: Record<string, string>): pg.PoolConfig {
  return {
    connectionString: url,
    max,
    connectionTimeoutMillis: 30_000,
    onConnect: (client) =>
      client.query("SELECT set_config(key, value, false) FROM json_each_text($1)", [settings]),
  };
}

/** A pool for a library that brings its own SQL. */
export function openPool(url: string, max: number, settings: Record<string, string>): pg.Pool {
  // A broken connection fails the statement that next uses it; the event must not end the process.
  const ignore = (): void => {};
  return new pg.Pool(poolConfig(url, max, settings))
    .on("error", ignore)
    .on("connect", (client) => client.on("error", ignore));
}
