import { sql, statement } from "../../kernel/store/sql.ts";

/** A log's lines have no id by which a draft could delete them. */
export const deleteLogs = statement<{ ids: string[] }>(
  ({ ids }) => sql`DELETE FROM "LogLine" WHERE "runId" = ANY(${ids})`,
);

export const deletePackedLogs = statement<{ ids: string[] }>(
  ({ ids }) => sql`DELETE FROM "LogPack" WHERE "runId" = ANY(${ids})`,
);
