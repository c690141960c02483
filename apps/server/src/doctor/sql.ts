import { sql, statement } from "@dugout/core/sql";

/** SQL, because it reads PostgreSQL's settings and catalogues. It also answers for an empty database. */
export const serverFacts = statement<
  void,
  { version: string; durable: boolean; knowsScripts: boolean; hasTrigrams: boolean }
>(
  () => sql`
    SELECT current_setting('server_version') AS version,
      current_setting('fsync') = 'on' AND current_setting('synchronous_commit') <> 'off' AS durable,
      lower('É') = 'é' AS "knowsScripts",
      EXISTS (SELECT FROM pg_available_extensions WHERE name = 'pg_trgm') AS "hasTrigrams"`,
);
