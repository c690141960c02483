import { z } from "zod";
import {
  type Actor,
  findActor,
  line,
  may,
  newId,
  newTokenSecret,
  notFound,
  operation,
  reference,
  refuse,
  type Token,
  textLimits,
  tokenHash,
  type Viewer,
  write,
} from "../../kernel/index.ts";

export interface NewToken {
  id: string;
  secret: string;
}

/** A person looks after their own tokens, a project's admins after its agents', and global admins after all. */
function mayManageTokens(viewer: Viewer, holder: Actor): boolean {
  if (viewer.actor.kind !== "PERSON") return false;
  if (holder.projectId) return may(viewer, "administer", holder.projectId);
  return viewer.actor.globalAdmin || viewer.actor.id === holder.id;
}

/** Oldest first. */
export function listTokens(viewer: Viewer, actor: string): Token[] {
  const holder = findActor(viewer, actor.trim());
  if (!mayManageTokens(viewer, holder)) {
    refuse("FORBIDDEN", `You may not see the tokens of @${holder.handle}. Ask an admin.`);
  }
  return viewer.directory.rows.tokens.filter((token) => token.actorId === holder.id);
}

export const createToken = operation(
  z.object({ actor: reference, name: line(textLimits.name) }),
  (caller, input) =>
    write(caller, caller.viewer.directory.hq.id, (draft): NewToken => {
      const holder = findActor(caller.viewer, input.actor);
      if (!mayManageTokens(caller.viewer, holder)) {
        refuse("FORBIDDEN", `You may not make a token for @${holder.handle}. Ask an admin.`);
      }
      if (holder.retiredAt)
        refuse("BAD_INPUT", `@${holder.handle} is retired, and a token would let it do nothing.`);
      const secret = newTokenSecret("dgt_");
      const token = {
        id: newId(),
        actorId: holder.id,
        name: input.name,
        hash: tokenHash(secret),
        createdAt: draft.now,
      };
      return { id: draft.insert("Token", token).id, secret };
    }),
);

export const revokeToken = operation(z.object({ id: reference }), (caller, { id }) =>
  write(caller, caller.viewer.directory.hq.id, (draft): boolean => {
    const token = draft.directory.rows.tokens.find((each) => each.id === id);
    if (!token || !mayManageTokens(caller.viewer, draft.directory.actor(token.actorId)))
      notFound("token", id);
    draft.delete("Token", token);
    return true;
  }),
);
