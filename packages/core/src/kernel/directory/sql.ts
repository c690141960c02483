import { sql, statement } from "../store/sql.ts";
import type { ChangedIds } from "./read-directory.ts";

/** Asked before every request where there are several nodes, and Prisma would double its cost. */
export const directoryVersion = statement<void, { directoryVersion: number }>(
  () => sql`SELECT "directoryVersion" FROM "Instance"`,
);

/** The last few versions, each with what it changed. One that changed much, or that an older node made, is missing. */
export const directoryTrail = statement<
  void,
  { version: number; trail: { version: number; changed: ChangedIds }[] }
>(() => sql`SELECT "directoryVersion" AS version, coalesce(trail, '[]') AS trail FROM "Instance"`);
