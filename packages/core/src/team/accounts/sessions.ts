import { z } from "zod";
import {
  type Caller,
  type Core,
  notFound,
  operation,
  permitAccount,
  reference,
  type SignInSession,
  write,
} from "../../kernel/index.ts";
import { audit } from "../audit/audit.ts";

/** The caller's own, newest first. better-auth dates them by the machine's clock. */
export function listSessions({ core, viewer }: Caller): Promise<SignInSession[]> {
  permitAccount(viewer);
  const where = { userId: viewer.actor.id, expiresAt: { gt: new Date() } };
  return core.db.prisma.signInSession.findMany({ where, orderBy: { createdAt: "desc" } });
}

export const endSession = operation(z.object({ id: reference }), async (caller, { id }) => {
  await write(caller, caller.viewer.directory.hq.id, async (draft) => {
    permitAccount(caller.viewer);
    const session = await draft.row("SignInSession", id);
    if (session?.userId !== caller.viewer.actor.id) notFound("session", id);
    draft.delete("SignInSession", session);
    audit(draft, "SIGN_IN", "Ended one of their sessions.");
  });
  await announceEndedSessions(caller.core);
  return true;
});

/** Ending a session has moved the directory's version. This node knows that before it answers. */
export async function announceEndedSessions(core: Core): Promise<void> {
  await core.directories.fresh();
  core.signals.publish("directory");
}
