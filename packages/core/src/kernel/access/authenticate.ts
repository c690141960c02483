import { type Core, perNode } from "../core.ts";
import type { Directory } from "../directory/directory.ts";
import { refuse } from "../errors.ts";
import type { Actor, Run, Runner } from "../store/rows.ts";
import { isLimited, refuseRunner } from "./policy.ts";
import { RUN_TOKEN_PREFIX, RUNNER_TOKEN_PREFIX, tokenHash } from "./secrets.ts";
import { runOfToken } from "./sql.ts";
import type { Caller, Viewer } from "./viewer.ts";

const adminTokenHash = perNode(({ settings }) => settings.adminToken && tokenHash(settings.adminToken));

/** When tokens were last used on this node, by id, until the sweep saves it. */
export const unsavedUses = perNode(() => new Map<string, Date>());

/** The secret in an `Authorization: Bearer` value. */
export function bearerToken(authorization: unknown): string | undefined {
  if (typeof authorization !== "string") return undefined;
  return authorization.trim().replace(/^bearer(\s+|$)/i, "") || undefined;
}

export async function authenticate(core: Core, secret: string | undefined): Promise<Caller> {
  if (!secret) refuse("UNAUTHENTICATED", "Sign in, or send a token as `Authorization: Bearer <token>`.");
  if (secret.startsWith(RUNNER_TOKEN_PREFIX)) refuseRunner();
  const hash = tokenHash(secret);
  const recheck = async (directory: Directory): Promise<Viewer> => {
    const run = secret.startsWith(RUN_TOKEN_PREFIX) ? await runOf(core, hash) : null;
    const token = directory.tokens.get(hash);
    const actor =
      hash === adminTokenHash(core)
        ? firstAdmin(directory)
        : directory.actors.get(run?.agentId ?? token?.actorId ?? "");
    if (!actor || actor.retiredAt) {
      refuse("UNAUTHENTICATED", "This token is unknown or was revoked. Ask an admin for a new one.");
    }
    if (!token) return { actor, run, directory, recheck };
    const now = core.clock.now();
    if (token.expired || (token.expiresAt && token.expiresAt <= now))
      refuse("UNAUTHENTICATED", "This token has expired. Make a new one, or ask an admin for one.");
    // Without the flag, no check of it anywhere can let a limited token past its limit.
    const limited = actor.globalAdmin && isLimited(token);
    return {
      actor: limited ? Object.freeze({ ...actor, globalAdmin: false }) : actor,
      run,
      token,
      directory,
      recheck,
    };
  };
  const viewer = await recheck(await core.directories.current());
  if (viewer.token) unsavedUses(core).set(viewer.token.id, core.clock.now());
  return { core, viewer };
}

/** `authenticate` refuses a runner's token, so it opens only what asks for it here. */
export async function authenticateRunner(
  core: Core,
  secret: string | undefined,
): Promise<Caller & { viewer: { runner: Runner } }> {
  const hash = tokenHash(secret ?? "");
  const recheck = async (directory: Directory): Promise<Viewer & { runner: Runner }> => {
    const runner = directory.rows.runners.find((each) => each.tokenHash === hash);
    if (!runner || runner.revokedAt || directory.actor(runner.ownerId).retiredAt)
      refuse("UNAUTHENTICATED", "This runner is unknown or was revoked. Pair it again.");
    const actor = Object.freeze({ ...directory.actor(runner.ownerId), globalAdmin: false });
    return { actor, run: null, runner, directory, recheck };
  };
  return { core, viewer: await recheck(await core.directories.current()) };
}

function firstAdmin(directory: Directory): Actor | undefined {
  return directory.rows.actors.find((actor) => actor.globalAdmin && !actor.retiredAt);
}

async function runOf(core: Core, hash: string): Promise<Run> {
  const run = await core.db.first(runOfToken({ hash }));
  return run ?? refuse("UNAUTHENTICATED", "This run has ended, and its token with it. Stop working on it.");
}
