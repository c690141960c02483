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

/** A session that has run out keeps its row. better-auth dates it by the machine's clock, so `now` must be that. */
export const devicesToPush = statement<{ now: Date }, { id: string }>(
  ({ now }) => sql`
    SELECT id FROM "PushDevice" device JOIN "SignInSession" USING (id) WHERE "expiresAt" > ${now} AND EXISTS (
      SELECT FROM "InboxItem" item WHERE item."personId" = device."personId" AND item.open AND item.id > device."pushedUpTo")`,
);
