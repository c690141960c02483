import { type Caller, type Core, type Directory, perNode, refuse, type Viewer } from "@dugout/core/kernel";
import { LRUCache } from "lru-cache";
import type { Session } from "./better-auth.ts";

export const authOf = perNode(async (core) => (await import("./better-auth.ts")).createAuth(core));

/** Ending a session moves the directory's version, so an answer holds until that moves or the session expires. */
const checked = perNode(() => new LRUCache<string, { session: Session; version: number }>({ max: 1000 }));

export async function sessionCaller(core: Core, cookie: string): Promise<Caller> {
  const recheck = async (directory: Directory): Promise<Viewer> => {
    const session = await sessionOf(core, cookie, directory.version);
    const actor = session && directory.actors.get(session.userId);
    if (!actor || actor.retiredAt) refuse("UNAUTHENTICATED", "Your session has ended. Sign in again.");
    return { actor, run: null, sessionId: session.id, directory, recheck };
  };
  return { core, viewer: await recheck(await core.directories.current()) };
}

async function sessionOf(core: Core, cookie: string, version: number): Promise<Session | undefined> {
  const known = checked(core).get(cookie);
  if (known && known.version >= version && known.session.expiresAt > new Date()) return known.session;
  const { session } = await (await authOf(core)).find(cookie, false);
  if (session) checked(core).set(cookie, { session, version });
  return session;
}
