import { columnsOf, sql, statement } from "../kernel/store/sql.ts";

/** `project` is its row as JSON. Of nodes that start together, one inserts it. */
export const insertHq = statement<{ project: string }>(
  ({ project }) => sql`
    WITH project AS (
      INSERT INTO "Project" (${columnsOf("Project")})
      SELECT ${columnsOf("Project")} FROM json_populate_record(NULL::"Project", ${project})
      ON CONFLICT DO NOTHING RETURNING id),
    sequence AS (INSERT INTO "Sequence" (id, writes, events, tasks) SELECT id, 0, 0, 0 FROM project)
    UPDATE "Instance" SET "directoryVersion" = "directoryVersion" + 1`,
);

// Signing in takes no project's turn, so these delete what is there when the write applies, not what it read.

export const deleteSessions = statement<{ personId: string }>(
  ({ personId }) => sql`DELETE FROM "SignInSession" WHERE "userId" = ${personId}`,
);

export const deleteSignInLinks = statement<{ personId: string }>(
  ({ personId }) => sql`DELETE FROM "SignInLink" WHERE "personId" = ${personId}`,
);
