import { type Database, issueSignInLink, plainHandle, type Where } from "@dugout/core/kernel";
import { noDataError, withDatabase } from "../data-directory/open-database.ts";
import { withConnection } from "../postgres/connect.ts";
import { appliedMigrations, refuseNewer } from "../postgres/migrate.ts";
import { withStore } from "../postgres/with-store.ts";
import { SetupError } from "../setup-error.ts";
import type { CommandSettings } from "./settings.ts";

export async function link(settings: CommandSettings, login: string | undefined): Promise<void> {
  const printed = await withDatabase(settings, async ({ url, holder }) => {
    const migrations = await withConnection(url, appliedMigrations);
    if (migrations.length === 0) throw noDataError(settings);
    refuseNewer(migrations, "This data");
    return withStore(url, async (db) => {
      const personId = await findPersonId(db, login);
      if (!personId && !login) throw noDataError(settings);
      if (!personId)
        throw new SetupError(`Nobody here has the handle or email "${login}": check the spelling.`);
      return linkFor(db, personId, settings.publicUrl ?? holder?.url ?? `http://127.0.0.1:${settings.port}`);
    });
  });
  console.log(printed);
}

/** A link for the first admin, for as long as they have no password. */
export async function firstLink(db: Database, origin: string): Promise<string | undefined> {
  const userId = await findPersonId(db);
  if (!userId || (await db.count("SignInAccount", { userId })) > 0) return undefined;
  return linkFor(db, userId, origin);
}

async function linkFor(db: Database, personId: string, origin: string): Promise<string> {
  return (await issueSignInLink(db, { personId, origin, now: new Date(), days: 1 })).url;
}

/** The first global admin, unless a login is given. It reads only the id, since the data may not be migrated yet. */
async function findPersonId({ prisma }: Database, login?: string): Promise<string | undefined> {
  const named =
    login === undefined
      ? { globalAdmin: true }
      : { OR: [{ handle: plainHandle(login) }, { email: login.trim().toLowerCase() }] };
  const where = { kind: "PERSON", retiredAt: null, ...named } satisfies Where<"Actor">;
  return (await prisma.actor.findFirst({ where, orderBy: { id: "asc" }, select: { id: true } }))?.id;
}
