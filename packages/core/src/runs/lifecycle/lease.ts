import {
  type Core,
  type Draft,
  type Lease,
  newTokenSecret,
  RUN_TOKEN_PREFIX,
  type Run,
  secondsAfter,
  tokenHash,
} from "../../kernel/index.ts";

/** Returns the run's token. */
export function grantLease(draft: Draft, run: Run): string {
  const { token, terms } = newTerms(draft);
  const counts = { logLines: 0, logBytes: 0, logCut: false, loggedReport: 0, bookedReport: 0 };
  draft.insert("Lease", {
    id: run.id,
    seenSeq: draft.sequence.events,
    toldSeq: 0,
    handBackSeq: 0,
    watchedSeconds: 0,
    watchedAt: draft.now,
    revoked: false,
    erased: [],
    skipsSecondReader: false,
    ...counts,
    ...terms,
  });
  return token;
}

/** Tokens are stored hashed, so a repeated claim gets a new one, and the one that got lost dies. */
export async function reissueLease(draft: Draft, run: Run): Promise<string> {
  const { token, terms } = newTerms(draft);
  draft.update("Lease", (await draft.row("Lease", run.id)) as Lease, { ...terms, revoked: false });
  return token;
}

/** False where the lease is gone or revoked. */
export async function renewLease(core: Core, run: Run): Promise<boolean> {
  const expiresAt = secondsAfter(core.clock.now(), core.settings.leaseSeconds);
  const { count } = await core.db.prisma.lease.updateMany({
    where: { id: run.id, revoked: false },
    data: { expiresAt },
  });
  return count > 0;
}

/**
 * Kills the token unless the lease was renewed since it was read. Renewals are outside the project's
 * sequence, so this row decides their race with the sweep.
 */
export async function revokeLease(
  core: Core,
  { id, expiresAt }: Pick<Lease, "id" | "expiresAt">,
): Promise<boolean> {
  const { count } = await core.db.prisma.lease.updateMany({
    where: { id, expiresAt },
    data: { revoked: true },
  });
  return count > 0;
}

function newTerms({ core, now }: Draft): { token: string; terms: Pick<Lease, "tokenHash" | "expiresAt"> } {
  const token = newTokenSecret(RUN_TOKEN_PREFIX);
  const expiresAt = secondsAfter(now, core.settings.leaseSeconds);
  return { token, terms: { tokenHash: tokenHash(token), expiresAt } };
}
