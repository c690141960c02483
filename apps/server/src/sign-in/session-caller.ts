import { type Caller, type Core, type Directory, perNode, refuse, type Viewer } from "@dugout/core/kernel";
import { LRUCache } from "lru-cache";

export const authOf = perNode(async (core) => (await import("./better-auth.ts")).createAuth(core));

/** Ending a session moves the directory's version, so an answer holds until that moves or the session expires. */
const checked = perNode(
  () => new LRUCache<string, { personId: string; expiresAt: Date; version: number }>({ max: 1000 }),
);

export async function sessionCaller(core: Core, cookie: string): Promise<Caller> {
  const recheck = async (directory: Directory): Promise<Viewer> => {
    const actor = directory.actors.get((await personOf(core, cookie, directory.version)) ?? "");
    if (!actor || actor.retiredAt) refuse("UNAUTHENTICATED", "Your session has ended. Sign in again.");
    return { actor, run: null, directory, recheck };
  };
  return { core, viewer: await recheck(await core.directories.current()) };
}

async function personOf(core: Core, cookie: string, version: number): Promise<string | undefined> {
  const known = checked(core).get(cookie);
  if (known && known.version >= version && known.expiresAt > new Date()) return known.personId;
  const { session } = await (await authOf(core)).find(cookie, false);
  if (session) checked(core).set(cookie, { personId: session.userId, expiresAt: session.expiresAt, version });
  return session?.userId;
}
