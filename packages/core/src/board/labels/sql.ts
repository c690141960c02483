import { sql, statement } from "../../kernel/store/sql.ts";

export const takeLabelOff = statement<{ id: string }>(
  ({ id }) => sql`
    UPDATE "Task" SET "labelIds" = array_remove("labelIds", ${id}::text)
    WHERE "labelIds" && ARRAY[${id}::text] AND "labelIds" <> '{}'`,
);
