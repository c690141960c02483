import { Database } from "@dugout/core/kernel";
import { createLog } from "../log.ts";

/** Lends `work` Prisma outside a server. Migrations may be pending there, so a query must select its columns. */
export async function withStore<T>(url: string, work: (db: Database) => Promise<T>): Promise<T> {
  const db = await Database.open(url, createLog());
  return work(db).finally(() => db.close());
}
