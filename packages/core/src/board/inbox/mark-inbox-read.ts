import { z } from "zod";
import { type InboxItem, MAX_PAGE, notFound, operation, reference } from "../../kernel/index.ts";
import { sql } from "../../kernel/store/sql.ts";
import { ownItems } from "./read-inbox.ts";

/** Reading decides nothing about a task, so it needs no project's turn. */
export const markInboxRead = operation(
  z.object({ items: z.array(reference).max(MAX_PAGE) }),
  async ({ core, viewer }, { items }): Promise<InboxItem[]> => {
    const chosen = sql`id = ANY(${items}) AND ${ownItems(viewer)}`;
    const found = await core.db.query<{ id: string }>(sql`SELECT id FROM "InboxItem" WHERE ${chosen}`);
    const missing = items.find((id) => !found.some((item) => item.id === id));
    if (missing !== undefined) notFound("inbox item", missing);

    // What only informs is over once read. A credential's fault is over once mended.
    const credentialIds = [...viewer.directory.credentials.keys()];
    const onlyInforms = sql`kind IN ('MENTION', 'DONE', 'PROBLEM') AND "subjectId" <> ALL(${credentialIds})`;
    const marked = await core.db.query<InboxItem>(
      sql`UPDATE "InboxItem" SET read = true, open = open AND NOT (${onlyInforms}) WHERE ${chosen} RETURNING *`,
    );
    core.signals.publish(`inbox:${viewer.actor.id}`, items);
    return marked.sort((a, b) => items.indexOf(a.id) - items.indexOf(b.id));
  },
);
