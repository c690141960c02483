import { z } from "zod";
import { renameActorInViews } from "../../board/index.ts";
import {
  type Actor,
  type Directory,
  type Draft,
  findPerson,
  line,
  markRevoked,
  newHandle,
  operation,
  permitAccount,
  permitGlobalAdmin,
  reference,
  refuse,
  requireFreeHandle,
  textLimits,
  write,
} from "../../kernel/index.ts";
import { deleteSessions, deleteSignInLinks } from "../sql.ts";
import { emailAddress, requireFreeAddress } from "./create-person.ts";

/** People may change their own name. Everything else is for global admins. */
export const updatePerson = operation(
  z.object({
    person: reference,
    handle: newHandle.optional(),
    name: line(textLimits.name).optional(),
    email: emailAddress.optional(),
    globalAdmin: z.boolean().optional(),
    active: z.boolean().optional(),
  }),
  (caller, { person: named, name, ...guarded }) =>
    write(caller, caller.viewer.directory.hq.id, async (draft): Promise<Actor> => {
      const { viewer } = caller;
      const self = viewer.actor.kind === "PERSON" && viewer.actor;
      const own = self && (named === self.id || draft.directory.person(named)?.id === self.id);
      if (!own || Object.values(guarded).some((value) => value !== undefined)) permitGlobalAdmin(viewer);
      permitAccount(viewer);

      const person = findPerson(viewer, named);
      const {
        handle = person.handle,
        email,
        globalAdmin = person.globalAdmin,
        active = !person.retiredAt,
      } = guarded;
      if (active && (person.retiredAt || handle !== person.handle)) requireFreeHandle(draft, handle, null);
      if (email && email !== person.email) requireFreeAddress(draft, email);
      if (isLastAdmin(draft.directory, person) && !(active && globalAdmin)) {
        refuse("CONFLICT", `@${person.handle} is the last global admin. Make somebody else one first.`);
      }
      if (!active) signOut(draft, person);
      if (!active || (person.globalAdmin && !globalAdmin)) passOnAllItems(draft, person);
      await renameActorInViews(draft, person, handle);
      const retiredAt = active ? null : (person.retiredAt ?? draft.now);
      return draft.update("Actor", person, { handle, name, email, globalAdmin, retiredAt });
    }),
);

export function isLastAdmin(directory: Directory, person: Actor): boolean {
  return !directory.people.some((other) => other.globalAdmin && other.id !== person.id);
}

export function passOnAllItems(draft: Draft, person: Actor): void {
  for (const { id } of draft.directory.rows.projects) {
    if (draft.directory.roleOf(person, id)) draft.followUp(id, "passOnItems", { personId: person.id });
  }
}

/** Whoever is let in again starts without the tokens, runners, sessions and links that they had. */
function signOut(draft: Draft, person: Actor): void {
  for (const token of draft.directory.rows.tokens) {
    if (token.actorId === person.id) draft.delete("Token", token);
  }
  for (const runner of draft.directory.rows.runners) {
    if (runner.ownerId === person.id && !runner.revokedAt) markRevoked(draft, runner);
  }
  draft.execute(deleteSessions({ personId: person.id }));
  draft.execute(deleteSignInLinks({ personId: person.id }));
}
