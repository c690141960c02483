import { z } from "zod";
import {
  type Actor,
  type Core,
  type Draft,
  findPerson,
  globalOperation,
  isFreeHandle,
  newId,
  reference,
  refuse,
  type SingleSignOn,
  storable,
  textLimits,
  write,
} from "../../kernel/index.ts";
import { addPerson } from "../people/create-person.ts";
import { isLastAdmin, passOnAllItems } from "../people/update-person.ts";

/** What the provider vouches for. */
export interface Claims {
  subject: string;
  email: string | undefined;
  emailVerified: boolean;
  name: string | undefined;
  groups: string[];
}

/** The person whom the company's provider has signed in: one linked before, one with that verified address, or a new one. */
export async function admitIdentity(core: Core, provider: SingleSignOn, claims: Claims): Promise<Actor> {
  const { issuer, domains, adminGroup } = provider;
  const email = claims.emailVerified ? storable(claims.email ?? "").toLowerCase() : "";
  return write(core, (await core.directories.known()).hq.id, async (draft) => {
    const [linked] = await draft.find("Identity", { issuer, subject: claims.subject });
    if (!email && (!linked || domains.length > 0))
      refuse(
        "FORBIDDEN",
        "Your provider has not verified your mail address. Verify it there, and try again.",
      );
    if (domains.length > 0 && !domains.includes(email.split("@").at(-1) ?? ""))
      refuse("FORBIDDEN", `${email} is not in a domain that may sign in here. Use your work account.`);

    const person = linked
      ? draft.directory.actor(linked.personId)
      : await link(draft, provider, claims, email);
    if (person.retiredAt) refuse("FORBIDDEN", "Your account here is deactivated. Ask an admin.");
    if (!adminGroup) return person;
    const globalAdmin = claims.groups.includes(adminGroup) || isLastAdmin(draft.directory, person);
    if (person.globalAdmin && !globalAdmin) passOnAllItems(draft, person);
    return draft.update("Actor", person, { globalAdmin });
  });
}

async function link(draft: Draft, provider: SingleSignOn, claims: Claims, email: string): Promise<Actor> {
  const { issuer, domains, adminGroup } = provider;
  const known = draft.directory.rows.actors.find((actor) => actor.email === email);
  const welcome = domains.length > 0 || (adminGroup !== undefined && claims.groups.includes(adminGroup));
  if (!known && !welcome)
    refuse("FORBIDDEN", `Nobody here has the address ${email}. Ask an admin to invite you.`);
  // A company gives a leaver's address to somebody new, who must not inherit the leaver's roles.
  if (known && (await draft.find("Identity", { personId: known.id, issuer })).length > 0)
    refuse(
      "FORBIDDEN",
      `${email} belongs here to another account of your provider. If that was yours, ask an admin to unlink it.`,
    );
  const handle = known?.handle ?? freeHandle(draft, email);
  const name = [
    ...storable(claims.name ?? "")
      .replace(/\s+/g, " ")
      .trim(),
  ]
    .slice(0, textLimits.name)
    .join("");
  const person = known ?? addPerson(draft, { handle, name: name || handle, email });
  draft.insert("Identity", { id: newId(), personId: person.id, issuer, subject: claims.subject });
  return person;
}

function freeHandle(draft: Draft, email: string): string {
  const words = (email.split("@")[0] ?? "").normalize("NFKD").replace(/\p{M}/gu, "").slice(0, 32);
  const stem = words.match(/[a-z0-9]+/g)?.join("-") ?? "person";
  for (let number = 1; ; number++) {
    const handle = number === 1 ? stem : `${stem}-${number}`;
    if (isFreeHandle(draft, handle, null)) return handle;
  }
}

/** For somebody whose account at the provider was made anew. Their next sign-in there links it by their address. */
export const unlinkSingleSignOn = globalOperation({
  input: z.object({ person: reference }),
  async handle(draft, input): Promise<Actor> {
    const person = findPerson(draft.viewer, input.person);
    for (const identity of await draft.find("Identity", { personId: person.id }))
      draft.delete("Identity", identity);
    return person;
  },
});

/** Such a person has no password here, or leaving the company would not lock them out. */
export async function signsInElsewhere({ db, settings }: Core, personId: string): Promise<boolean> {
  const issuer = settings.singleSignOn?.issuer;
  return issuer !== undefined && (await db.count("Identity", { personId, issuer })) > 0;
}
