import { z } from "zod";
import {
  type Actor,
  type Caller,
  type CallerDraft,
  type Core,
  findActor,
  findProject,
  line,
  may,
  newId,
  newTokenSecret,
  notFound,
  operation,
  permitAccount,
  reference,
  refuse,
  type Token,
  textLimits,
  tokenHash,
  unsavedUses,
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
  permitAccount(viewer);
  return viewer.actor.globalAdmin || viewer.actor.id === holder.id;
}

/** Oldest first. */
export async function listTokens({ core, viewer }: Caller, actor: string): Promise<Token[]> {
  const holder = findActor(viewer, actor.trim());
  if (!mayManageTokens(viewer, holder)) {
    refuse("FORBIDDEN", `You may not see the tokens of @${holder.handle}. Ask an admin.`);
  }
  const tokens = await core.db.prisma.token.findMany({
    where: { actorId: holder.id },
    orderBy: { id: "asc" },
  });
  return tokens.map((token) => ({
    ...token,
    lastUsedAt: unsavedUses(core).get(token.id) ?? token.lastUsedAt,
  }));
}

export const tokenLimits = z.object({
  expiresAt: z.date().nullish(),
  project: reference.nullish(),
  readOnly: z.boolean().nullish(),
});

export const createToken = operation(
  tokenLimits.extend({ actor: reference, name: line(textLimits.name) }),
  (caller, { actor, ...input }) =>
    write(caller, caller.viewer.directory.hq.id, (draft) =>
      addToken(draft as CallerDraft, findActor(caller.viewer, actor), input),
    ),
);

export function addToken(
  draft: CallerDraft,
  holder: Actor,
  { name, project, readOnly, ...asked }: z.output<typeof tokenLimits> & { name: string },
): NewToken {
  const { viewer, now } = draft;
  if (!mayManageTokens(viewer, holder)) {
    refuse("FORBIDDEN", `You may not make a token for @${holder.handle}. Ask an admin.`);
  }
  // An agent's token would go on working after the limited one that made it was revoked.
  permitAccount(viewer);
  if (holder.retiredAt)
    refuse("BAD_INPUT", `@${holder.handle} is retired, and a token would let it do nothing.`);
  if (holder.kind === "AGENT" && (project || readOnly)) {
    refuse(
      "BAD_INPUT",
      "An agent's token only reads and claims runs as it is. Give it no project or readOnly.",
    );
  }
  const latest = viewer.token?.expiresAt ?? null;
  const expiresAt = asked.expiresAt ?? latest;
  if (expiresAt && expiresAt <= now)
    refuse("BAD_INPUT", "Choose an expiry that lies ahead.", { field: "expiresAt" });
  if (expiresAt && latest && expiresAt > latest) {
    refuse("FORBIDDEN", "A token cannot make one that outlasts it. Choose an earlier expiry.", {
      field: "expiresAt",
    });
  }
  const secret = newTokenSecret("dgt_");
  const { id } = draft.insert("Token", {
    id: newId(),
    actorId: holder.id,
    name,
    hash: tokenHash(secret),
    projectId: project ? findProject(viewer, project).id : null,
    readOnly: readOnly ?? false,
    expiresAt,
    expired: false,
    lastUsedAt: null,
    createdAt: now,
  });
  return { id, secret };
}

export const revokeToken = operation(z.object({ id: reference }), (caller, { id }) =>
  write(caller, caller.viewer.directory.hq.id, (draft): boolean => {
    const token = draft.directory.rows.tokens.find((each) => each.id === id);
    const own = token && token.id === caller.viewer.token?.id && caller.viewer.actor.kind === "PERSON";
    if (!token || !(own || mayManageTokens(caller.viewer, draft.directory.actor(token.actorId))))
      notFound("token", id);
    draft.delete("Token", token);
    return true;
  }),
);

/** Saves when tokens were last used. Marking one expired moves the directory, which closes its sockets on every node. */
export async function sweepTokens(core: Core): Promise<void> {
  const uses = unsavedUses(core);
  for (const [id, lastUsedAt] of [...uses]) {
    await core.db.prisma.token.updateMany({ where: { id }, data: { lastUsedAt } });
    if (uses.get(id) === lastUsedAt) uses.delete(id);
  }
  const isOver = ({ expiresAt, expired }: Token): boolean =>
    !expired && !!expiresAt && expiresAt <= core.clock.now();
  const directory = await core.directories.known();
  if (!directory.rows.tokens.some(isOver)) return;
  await write(core, directory.hq.id, (draft) => {
    for (const token of draft.directory.rows.tokens.filter(isOver))
      draft.update("Token", token, { expired: true });
  });
}
