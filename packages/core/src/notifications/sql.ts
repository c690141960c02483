import { sql, statement } from "../kernel/store/sql.ts";

// Prisma cannot compare the columns of two tables.

/** The people with an open item that mail has not dealt with. */
export const peopleToMail = statement<void, { id: string }>(
  () => sql`
    SELECT person.id FROM "Actor" person LEFT JOIN "NotificationChoices" choices USING (id)
    WHERE person.email IS NOT NULL AND person."retiredAt" IS NULL AND choices.mail IS DISTINCT FROM 'NEVER' AND EXISTS (
      SELECT FROM "InboxItem" item
      WHERE item."personId" = person.id AND item.open AND item.id > coalesce(choices."mailedUpTo", ''))`,
);

export const devicesToPush = statement<void, { id: string }>(
  () => sql`
    SELECT id FROM "PushDevice" device WHERE EXISTS (
      SELECT FROM "InboxItem" item WHERE item."personId" = device."personId" AND item.open AND item.id > device."pushedUpTo")`,
);
