// A program asks for a token, a signed-in person confirms in the browser, and the program collects it.
import { randomBytes, randomInt } from "node:crypto";
import { z } from "zod";
import {
  type Caller,
  type CallerDraft,
  type Core,
  line,
  operation,
  type Pairing,
  parseInput,
  reference,
  refuse,
  seal,
  secondsAfter,
  textLimits,
  tokenHash,
  unseal,
  write,
} from "../../kernel/index.ts";
import { machineInput } from "./machine-input.ts";
import { addToken, tokenLimits } from "./tokens.ts";

const PAIRING_SECONDS = 600;
/** No vowel, so that no word is spelt, and nothing that looks like a digit. */
const LETTERS = "BCDFGHJKLMNPQRSTVWXZ";

const request = z.object({
  name: line(textLimits.name),
  project: line(textLimits.name).nullish(),
  readOnly: z.boolean().nullish(),
  runner: machineInput.nullish(),
});

export interface BegunPairing {
  code: string;
  /** Relative to the server, unless its public address is set. */
  url: string;
  secret: string;
  expiresAt: Date;
}

/** Anybody may ask. It gives nothing until a person agrees. */
export async function beginPairing(core: Core, given: unknown, origin: string | null): Promise<BegunPairing> {
  const { name, project, readOnly, runner } = parseInput(request, given);
  const letters = (): string => Array.from({ length: 4 }, () => LETTERS[randomInt(LETTERS.length)]).join("");
  const code = `${letters()}-${letters()}`;
  const secret = randomBytes(32).toString("base64url");
  const expiresAt = secondsAfter(core.clock.now(), PAIRING_SECONDS);
  await removeExpiredPairings(core);
  await core.db.prisma.pairing.createMany({
    data: {
      id: tokenHash(secret),
      code,
      name,
      origin,
      project,
      readOnly: readOnly ?? false,
      runner: runner ?? undefined,
      declined: false,
      expiresAt,
    },
  });
  return { code, url: `${core.settings.publicUrl ?? ""}/pair?code=${code}`, secret, expiresAt };
}

/** A confirmed one holds its token in a form that can be read, where the token's own row has only a hash. */
export async function removeExpiredPairings({ db, clock }: Core): Promise<void> {
  await db.prisma.pairing.deleteMany({ where: { expiresAt: { lte: clock.now() } } });
}

/** Null while nobody has answered. It can be asked again until the pairing expires, in case an answer is lost. */
export async function pairedToken(core: Core, secret: string): Promise<string | null> {
  const where = { id: tokenHash(secret), expiresAt: { gt: core.clock.now() } };
  const pairing = await core.db.prisma.pairing.findFirst({ where });
  if (!pairing) refuse("NOT_FOUND", "Nobody confirmed this pairing in time. Begin another.");
  if (pairing.declined) refuse("FORBIDDEN", "This pairing was declined in the browser.");
  return pairing.sealedToken && unseal(core, pairing.sealedToken);
}

export async function findPairing({ core, viewer }: Caller, code: string): Promise<Pairing> {
  // With a token, a program could confirm its own request.
  if (!viewer.sessionId) refuse("FORBIDDEN", "A person confirms a pairing in the browser, not with a token.");
  const waiting = { declined: false, sealedToken: null, expiresAt: { gt: core.clock.now() } };
  const pairing = await core.db.prisma.pairing.findFirst({
    where: { code: code.trim().toUpperCase(), ...waiting },
  });
  return (
    pairing ?? refuse("NOT_FOUND", "No program is waiting with this code. Begin again from the program.")
  );
}

/** The limits are the person's choice, whatever the program asked for. */
export const answerPairing = operation(
  tokenLimits.extend({ code: reference, approve: z.boolean() }),
  (caller, { code, approve, ...limits }) =>
    write(caller, caller.viewer.directory.hq.id, async (draft): Promise<boolean> => {
      const pairing = await findPairing(caller, code);
      if (approve && pairing.runner)
        refuse("BAD_INPUT", "A runner asks, and it gets no person's token. Confirm it with pairRunner.");
      const { name } = pairing;
      const token = approve && addToken(draft as CallerDraft, caller.viewer.actor, { name, ...limits });
      draft.update(
        "Pairing",
        pairing,
        token ? { sealedToken: seal(draft.core, token.secret) } : { declined: true },
      );
      return approve;
    }),
);
