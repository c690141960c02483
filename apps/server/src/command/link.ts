import {
  type Actor,
  type Core,
  type Database,
  issueSignInLink,
  plainHandle,
  type Where,
} from "@dugout/core/kernel";
import { noDataError, withDatabase } from "../data-directory/open-database.ts";
import { withConnection } from "../postgres/connect.ts";
import { appliedMigrations, refuseNewer } from "../postgres/migrate.ts";
import { withStore } from "../postgres/with-store.ts";
import { SetupError } from "../setup-error.ts";
import type { CommandSettings } from "./settings.ts";

const AUDIT_MIGRATION = "0024_";

type Person = Pick<Actor, "id" | "handle">;

export async function link(settings: CommandSettings, login: string | undefined): Promise<void> {
  const printed = await withDatabase(settings, async ({ url, holder }) => {
    const migrations = await withConnection(url, appliedMigrations);
    if (migrations.length === 0) throw noDataError(settings);
    refuseNewer(migrations, "This data");
    return withStore(url, async (db) => {
      const person = await findPerson(db, login);
      if (!person && !login) throw noDataError(settings);
      if (!person)
        throw new SetupError(`Nobody here has the handle or email "${login}": check the spelling.`);
      const origin = settings.publicUrl ?? holder?.url ?? `http://127.0.0.1:${settings.port}`;
      return linkFor(
        db,
        person,
        origin,
        migrations.some((name) => name.startsWith(AUDIT_MIGRATION)),
      );
    });
  });
  console.log(printed);
}

/** A link for the first admin, for as long as they have no other way in. The server's output may be kept in a log. */
export async function firstLink(core: Core, origin: string): Promise<string | undefined> {
  const { db } = core;
  const person = await findPerson(db);
  if (!person || (await db.count("SignInAccount", { userId: person.id })) > 0) return undefined;
  const { signsInElsewhere } = await import("@dugout/core/team");
  return (await signsInElsewhere(core, person.id)) ? undefined : linkFor(db, person, origin, true);
}

async function linkFor(
  db: Database,
  { id, handle }: Person,
  origin: string,
  audited: boolean,
): Promise<string> {
  return (await issueSignInLink(db, { personId: id, handle, audited, origin, now: new Date(), days: 1 })).url;
}

/** The first global admin, unless a login is given. It names its columns, since the data may not be migrated yet. */
async function findPerson({ prisma }: Database, login?: string): Promise<Person | null> {
  const named =
    login === undefined
      ? { globalAdmin: true }
      : { OR: [{ handle: plainHandle(login) }, { email: login.trim().toLowerCase() }] };
  const where = { kind: "PERSON", retiredAt: null, ...named } satisfies Where<"Actor">;
  return prisma.actor.findFirst({ where, orderBy: { id: "asc" }, select: { id: true, handle: true } });
}
