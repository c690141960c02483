import type { IncomingHttpHeaders } from "node:http";
import { type Actor, type Core, newId, parseInput, redeemSignInLink, refuse } from "@dugout/core/kernel";
import {
  announceEndedSessions,
  auditSignIn,
  hasSecondFactor,
  secondFactorFault,
  signsInElsewhere,
} from "@dugout/core/team";
import { z } from "zod";
import { limitPasswordTries } from "../rate-limits.ts";
import type { Auth, Session } from "./better-auth.ts";
import { startSession } from "./start-session.ts";

export interface Visit {
  core: Core;
  auth: Auth;
  headers: IncomingHttpHeaders;
  session: Session | undefined;
  body: unknown;
}

/** Does what a POST to /auth asks, and returns the `Set-Cookie` values for the answer. */
export type Step = (visit: Visit) => Promise<string[]>;

const linkGraceMs = 3_600_000;
const newPassword = z
  .string()
  .min(8, "needs at least 8 characters")
  .max(128, "may have at most 128 characters");

export const steps: Record<string, Step> = {
  async link({ core, headers, session, body }) {
    const input = parseInput(z.object({ token: z.string(), switchAccount: z.boolean().nullish() }), body);
    const directory = await core.directories.fresh();
    const personId = await redeemSignInLink(core.db, input.token, core.clock.now(), (id) => {
      if (!session || session.userId === id || input.switchAccount) return;
      const [present, other] = [session.userId, id].map((each) => directory.actor(each).name);
      refuse("CONFLICT", `You are signed in as ${present}, and this link is for ${other}.`, {
        code: "OTHER_ACCOUNT",
      });
    });
    const person = directory.people.find(({ id }) => id === personId);
    if (!person) {
      refuse(
        "BAD_INPUT",
        "This link was used, replaced or has expired: get a new one from an admin, or with `dugout link` on the server.",
        { code: "LINK_EXPIRED" },
      );
    }
    if (session) await endSession(core, session);
    return startSession(core, headers, person, "a link");
  },

  async "sign-in"({ core, auth, headers, body }) {
    const input = z.object({ login: z.string(), password: z.string(), code: z.string().nullish() });
    const { login, password, code } = parseInput(input, body);
    const directory = await core.directories.fresh();
    const email = login.trim().toLowerCase();
    const person =
      directory.person(login) ?? directory.people.find((one) => one.email?.toLowerCase() === email);
    return limitPasswordTries(core, person?.id ?? email, async () => {
      if (!(await auth.isPassword(person?.id ?? "nobody", password)) || !person) {
        if (person) await auditSignIn(core, person, "Was refused: the password was wrong.");
        refuse(
          "UNAUTHENTICATED",
          "The name or the password is wrong: try again, or ask an admin for a sign-in link.",
        );
      }
      await requireOwnPassword(core, person.id);
      if (!(await hasSecondFactor(core, person))) return startSession(core, headers, person, "a password");
      await requireCode(core, person, code);
      return startSession(core, headers, person, "a password and a code");
    });
  },

  async password({ core, auth, session, body }) {
    if (!session) refuse("UNAUTHENTICATED", "Sign in before you set a password.");
    const input = parseInput(
      z.object({ password: newPassword, currentPassword: z.string().nullish() }),
      body,
    );
    const { userId, id } = session;
    await requireOwnPassword(core, userId);
    const { needsCurrentPassword } = await describeSession(core, session);
    await limitPasswordTries(core, `current ${userId}`, async () => {
      if (!needsCurrentPassword || (await auth.isPassword(userId, input.currentPassword ?? ""))) return;
      refuse(
        "FORBIDDEN",
        "That is not your current password: try again, or ask an admin for a sign-in link.",
      );
    });
    const person = (await core.directories.known()).actor(userId);
    const [password, now] = [await auth.hashOf(input.password), new Date()];
    const { prisma } = core.db;
    // One transaction, which better-auth's own call could not join.
    const account = { userId, providerId: "credential" };
    await prisma.$transaction([
      prisma.signInAccount.upsert({
        where: { userId_providerId: account },
        create: { ...account, id: newId(), accountId: userId, password, createdAt: now, updatedAt: now },
        update: { password, updatedAt: now },
      }),
      auditSignIn(core, person, "Set their password."),
      prisma.signInLink.deleteMany({ where: { personId: userId } }),
      prisma.signInSession.updateMany({ where: { id }, data: { byLink: false } }),
      prisma.signInSession.deleteMany({ where: { userId, id: { not: id } } }),
    ]);
    await announceEndedSessions(core);
    return [];
  },

  async "sign-out"({ core, auth, session }) {
    if (session) await endSession(core, session);
    return auth.clearCookie();
  },
};

/** better-auth's own sign-out reports success even where the session could not be deleted. */
async function endSession(core: Core, { id }: Session): Promise<void> {
  await core.db.prisma.signInSession.deleteMany({ where: { id } });
  await announceEndedSessions(core);
}

async function requireOwnPassword(core: Core, personId: string): Promise<void> {
  if (await signsInElsewhere(core, personId))
    refuse("FORBIDDEN", "Your account has no password here. Use single sign-on.");
}

async function requireCode(core: Core, person: Actor, code: string | null | undefined): Promise<void> {
  const details = { code: "CODE_REQUIRED", field: "code" };
  if (!code)
    refuse("UNAUTHENTICATED", "Give the code from your authenticator app, or a recovery code.", details);
  const fault = await secondFactorFault(core, person, code);
  if (!fault) return;
  await auditSignIn(core, person, "Was refused: the password was right, but the code was wrong.");
  refuse("UNAUTHENTICATED", fault, details);
}

interface SessionState {
  signedIn: boolean;
  handle: string | null;
  hasPassword: boolean;
  needsCurrentPassword: boolean;
  hasSecondFactor: boolean;
  /** The instance has it, or for someone who is signed in, their account does. */
  singleSignOn: boolean;
}

export async function describeSession(core: Core, session: Session | undefined): Promise<SessionState> {
  if (!session) {
    const nothing = { hasPassword: false, needsCurrentPassword: false, hasSecondFactor: false };
    return {
      signedIn: false,
      handle: null,
      ...nothing,
      singleSignOn: core.settings.singleSignOn !== undefined,
    };
  }
  const person = (await core.directories.known()).actor(session.userId);
  const [passwords, secondFactor, singleSignOn] = await Promise.all([
    core.db.count("SignInAccount", { userId: person.id }),
    hasSecondFactor(core, person),
    signsInElsewhere(core, person.id),
  ]);
  const justLinked = session.byLink && Date.now() - session.createdAt.getTime() < linkGraceMs;
  return {
    signedIn: true,
    handle: person.handle,
    hasPassword: passwords > 0,
    needsCurrentPassword: passwords > 0 && !justLinked,
    hasSecondFactor: secondFactor,
    singleSignOn,
  };
}
