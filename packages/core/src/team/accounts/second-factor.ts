import { randomBytes } from "node:crypto";
import { z } from "zod";
import {
  type Actor,
  type Caller,
  type Core,
  type Draft,
  findPerson,
  operation,
  permitGlobalAdmin,
  reference,
  refuse,
  type SecondFactor,
  seal,
  text,
  tokenHash,
  unseal,
  write,
} from "../../kernel/index.ts";
import { audit, auditSignIn } from "../audit/audit.ts";

const STEP_MS = 30_000;
/** After these, only a recovery code is taken, so that six digits cannot be guessed in time. */
const MAX_FAILURES = 10;
const RECOVERY_CODES = 8;

const code = text(100);

/** Gives the `otpauth:` address for the app. Nothing is asked at sign-in until a code has confirmed it. */
export const beginSecondFactor = operation(z.object({}), (caller) =>
  writeOwn(caller, async (draft, factor): Promise<string> => {
    if (factor?.confirmed) refuse("CONFLICT", "You have an authenticator app already. Remove it first.");
    const { id, handle } = caller.viewer.actor;
    const secret = randomBytes(24).toString("base64url");
    if (factor) draft.delete("SecondFactor", factor);
    const sealedSecret = seal(draft.core, secret);
    draft.insert("SecondFactor", {
      id,
      sealedSecret,
      confirmed: false,
      lastStep: 0,
      failures: 0,
      recoveryHashes: [],
    });
    return (await otpOf(secret)).url("Dugout", handle);
  }),
);

/** Gives the recovery codes, each of which stands in for the app once. */
export const confirmSecondFactor = operation(z.object({ code }), (caller, input) =>
  writeOwn(caller, async (draft, factor): Promise<string[]> => {
    if (!factor || factor.confirmed) refuse("CONFLICT", "No authenticator app is waiting. Begin again.");
    const fault = await useCode(draft, factor, input.code);
    if (fault) refuse("BAD_INPUT", fault, { field: "code" });
    const codes = Array.from({ length: RECOVERY_CODES }, () => randomBytes(10).toString("hex"));
    draft.update("SecondFactor", factor, { confirmed: true, recoveryHashes: codes.map(tokenHash) });
    audit(draft, "SIGN_IN", "Added an authenticator app.");
    return codes.map((each) => each.replace(/(.{5})(?!$)/g, "$1-"));
  }),
);

/** One's own takes a code. A global admin removes anybody's without one. */
export const removeSecondFactor = operation(
  z.object({ person: reference, code: code.nullish() }),
  async (caller, input): Promise<Actor> => {
    const { core, viewer } = caller;
    const person = findPerson(viewer, input.person);
    if (person.id === viewer.actor.id && (input.code || !viewer.actor.globalAdmin)) {
      requireSession(caller);
      const fault = await secondFactorFault(core, person, input.code ?? "");
      if (fault) {
        await auditSignIn(core, person, "Could not remove their authenticator app: the code was wrong.");
        refuse("BAD_INPUT", fault, { field: "code" });
      }
    } else permitGlobalAdmin(viewer);
    await write(caller, viewer.directory.hq.id, async (draft) => {
      if (!(await draft.row("SecondFactor", person.id))) return;
      draft.delete("SecondFactor", person);
      audit(draft, "SIGN_IN", `Removed the authenticator app of @${person.handle}.`);
    });
    return person;
  },
);

export async function hasSecondFactor({ db }: Core, person: Actor): Promise<boolean> {
  return (await db.count("SecondFactor", { id: person.id, confirmed: true })) > 0;
}

/** Uses the code up, or counts a failure and says why. A person without an app needs none. */
export async function secondFactorFault(core: Core, person: Actor, given: string): Promise<string | null> {
  return write(core, (await core.directories.known()).hq.id, async (draft) => {
    const factor = await draft.row("SecondFactor", person.id);
    return factor?.confirmed ? useCode(draft, factor, given) : null;
  });
}

async function useCode(draft: Draft, factor: SecondFactor, given: string): Promise<string | null> {
  const plain = given.toLowerCase().replace(/[\s-]/g, "");
  const recoveryHashes = factor.recoveryHashes.filter((hash) => hash !== tokenHash(plain));
  if (recoveryHashes.length < factor.recoveryHashes.length) {
    draft.update("SecondFactor", factor, { recoveryHashes, failures: 0 });
    return null;
  }
  if (factor.failures >= MAX_FAILURES)
    return "There were too many wrong codes. Give a recovery code, or ask an admin to remove your app.";

  const otp = await otpOf(secretOf(draft.core, factor));
  const now = Math.floor(draft.now.getTime() / STEP_MS);
  for (const step of [now - 1, now, now + 1]) {
    if (step <= factor.lastStep || (await otp.hotp(step)) !== plain) continue;
    draft.update("SecondFactor", factor, { lastStep: step, failures: 0 });
    return null;
  }
  draft.update("SecondFactor", factor, { failures: factor.failures + 1 });
  return "That code is wrong, or was used already. Try the next one that your app shows.";
}

function secretOf(core: Core, factor: SecondFactor): string {
  try {
    return unseal(core, factor.sealedSecret);
  } catch {
    refuse(
      "CONFLICT",
      "The server's secret key has changed, so your app's codes cannot be checked. Give a recovery code.",
    );
  }
}

async function otpOf(
  secret: string,
): Promise<{ hotp(step: number): Promise<string>; url(issuer: string, account: string): string }> {
  return (await import("@better-auth/utils/otp")).createOTP(secret);
}

function requireSession({ viewer }: Caller): void {
  if (!viewer.sessionId)
    refuse("FORBIDDEN", "Change your authenticator app on your account's page, not with a token.");
}

function writeOwn<T>(
  caller: Caller,
  handle: (draft: Draft, factor: SecondFactor | undefined) => Promise<T>,
): Promise<T> {
  requireSession(caller);
  const { actor, directory } = caller.viewer;
  return write(caller, directory.hq.id, async (draft) =>
    handle(draft, await draft.row("SecondFactor", actor.id)),
  );
}
