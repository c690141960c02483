import { type Core, perNode } from "../core.ts";
import type { Directory } from "../directory/directory.ts";
import { refuse } from "../errors.ts";
import type { Actor, Run } from "../store/rows.ts";
import { RUN_TOKEN_PREFIX, tokenHash } from "./secrets.ts";
import { runOfToken } from "./sql.ts";
import type { Caller, Viewer } from "./viewer.ts";

const adminTokenHash = perNode(({ settings }) => settings.adminToken && tokenHash(settings.adminToken));

/** The secret in an `Authorization: Bearer` value. */
export function bearerToken(authorization: unknown): string | undefined {
  if (typeof authorization !== "string") return undefined;
  return authorization.trim().replace(/^bearer(\s+|$)/i, "") || undefined;
}

export async function authenticate(core: Core, secret: string | undefined): Promise<Caller> {
  if (!secret) refuse("UNAUTHENTICATED", "Sign in, or send a token as `Authorization: Bearer <token>`.");
  const hash = tokenHash(secret);
  const recheck = async (directory: Directory): Promise<Viewer> => {
    const run = secret.startsWith(RUN_TOKEN_PREFIX) ? await runOf(core, hash) : null;
    const actor = run ? directory.actors.get(run.agentId) : holderOf(core, directory, hash);
    if (!actor || actor.retiredAt) {
      refuse("UNAUTHENTICATED", "This token is unknown or was revoked. Ask an admin for a new one.");
    }
    return { actor, run, directory, recheck };
  };
  return { core, viewer: await recheck(await core.directories.current()) };
}

function firstAdmin(directory: Directory): Actor | undefined {
  return directory.rows.actors.find((actor) => actor.globalAdmin && !actor.retiredAt);
}

function holderOf(core: Core, directory: Directory, hash: string): Actor | undefined {
  if (hash === adminTokenHash(core)) return firstAdmin(directory);
  return directory.actors.get(directory.tokens.get(hash)?.actorId ?? "");
}

async function runOf(core: Core, hash: string): Promise<Run> {
  const run = await core.db.first(runOfToken({ hash }));
  return run ?? refuse("UNAUTHENTICATED", "This run has ended, and its token with it. Stop working on it.");
}
