import { z } from "zod";
import {
  type Actor,
  type CallerDraft,
  type Core,
  findActor,
  findPerson,
  findProject,
  globalOperation,
  newSignInLink,
  reference,
  refuse,
  type SignInLink,
} from "../../kernel/index.ts";
import { audit } from "../audit/audit.ts";
import { addPerson, personInput } from "../people/create-person.ts";
import { giveRole, roleInput } from "../people/set-role.ts";
import { deleteSignInLinks } from "../sql.ts";

export type PersonsLink = SignInLink & { person: Actor };

/** An invitation, or the way back in for someone who has forgotten their password. */
export const createSignInLink = globalOperation({
  input: z.object({ person: reference }),
  handle(draft, input): PersonsLink {
    const person = findActor(draft.viewer, input.person);
    if (person.kind !== "PERSON" || person.retiredAt) {
      refuse("BAD_INPUT", `@${person.handle} cannot sign in. Name an active person; an agent uses a token.`);
    }
    return replaceLink(draft, person);
  },
});

export const withdrawSignInLink = globalOperation({
  input: z.object({ person: reference }),
  handle(draft, input): Actor {
    const person = findPerson(draft.viewer, input.person);
    draft.execute(deleteSignInLinks({ personId: person.id }));
    audit(draft, "PEOPLE", `Withdrew the sign-in link of @${person.handle}.`);
    return person;
  },
});

/** The person, their role and their link, all or none. Until they have arrived, the same invitation can be made again. */
export const invitePerson = globalOperation({
  input: personInput.extend({ project: reference.nullish(), role: roleInput }),
  async handle(draft, { project, role, ...fields }): Promise<PersonsLink> {
    const known = draft.directory.person(fields.handle);
    const same = known?.email === fields.email && known.globalAdmin === (fields.globalAdmin ?? false);
    const again = same && !(await draft.row("SignInUser", known.id));
    const person = again ? draft.update("Actor", known, { name: fields.name }) : addPerson(draft, fields);
    if (project) giveRole(draft, findProject(draft.viewer, project), person, role ?? "MEMBER");
    else if (role)
      refuse("BAD_INPUT", "Name the project in which they have this role.", { field: "project" });
    return replaceLink(draft, person);
  },
});

function replaceLink(draft: CallerDraft, person: Actor): PersonsLink {
  const origin = draft.core.settings.publicUrl ?? "";
  const { row, link } = newSignInLink({ personId: person.id, origin, now: draft.now, days: 7 });
  draft.execute(deleteSignInLinks({ personId: person.id }));
  draft.insert("SignInLink", row);
  audit(draft, "PEOPLE", `Made a sign-in link for @${person.handle}.`);
  return { ...link, person };
}

export interface AccountState {
  /** When their unused link ends. */
  linkExpiresAt: Date | null;
  hasSignedIn: boolean;
  hasSecondFactor: boolean;
  hasSingleSignOn: boolean;
}

export async function accountStates(core: Core, personIds: readonly string[]): Promise<AccountState[]> {
  const { prisma } = core.db;
  const among = { in: [...personIds] };
  const issuer = core.settings.singleSignOn?.issuer;
  const [links, users, factors, identities] = await Promise.all([
    prisma.signInLink.findMany({ where: { personId: among, expiresAt: { gt: core.clock.now() } } }),
    core.db.byIds("SignInUser", personIds),
    core.db.byIds("SecondFactor", personIds),
    issuer === undefined ? [] : prisma.identity.findMany({ where: { personId: among, issuer } }),
  ]);
  const linked = new Set(identities.map(({ personId }) => personId));
  const expiries = new Map(links.map(({ personId, expiresAt }) => [personId, expiresAt]));
  return personIds.map((id) => ({
    linkExpiresAt: expiries.get(id) ?? null,
    hasSignedIn: users.has(id),
    hasSecondFactor: factors.get(id)?.confirmed ?? false,
    hasSingleSignOn: linked.has(id),
  }));
}
