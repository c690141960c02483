import { z } from "zod";
import {
  findActor,
  issueSignInLink,
  operation,
  permitGlobalAdmin,
  reference,
  refuse,
} from "../../kernel/index.ts";

/** An invitation, or the way back in for someone who has forgotten their password. */
export const createSignInLink = operation(z.object({ person: reference }), ({ core, viewer }, input) => {
  permitGlobalAdmin(viewer);
  const person = findActor(viewer, input.person);
  if (person.kind !== "PERSON" || person.retiredAt) {
    refuse("BAD_INPUT", `@${person.handle} cannot sign in. Name an active person; an agent uses a token.`);
  }
  const origin = core.settings.publicUrl ?? "";
  return issueSignInLink(core.db, { personId: person.id, origin, now: core.clock.now(), days: 7 });
});
