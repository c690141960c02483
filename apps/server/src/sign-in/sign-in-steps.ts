import { type Core, parseInput, redeemSignInLink, refuse } from "@dugout/core/kernel";
import { z } from "zod";
import { limitPasswordTries } from "../rate-limits.ts";
import type { Auth, Session } from "./better-auth.ts";

export interface Visit {
  core: Core;
  auth: Auth;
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
  async link({ core, auth, body }) {
    const { token } = parseInput(z.object({ token: z.string() }), body);
    const personId = await redeemSignInLink(core.db, token, core.clock.now());
    const person = (await core.directories.fresh()).people.find(({ id }) => id === personId);
    if (person) return auth.startByLink(person.id);
    refuse(
      "BAD_INPUT",
      "This link was used already or has expired: get a new one from an admin, or with `dugout link` on the server.",
      { code: "LINK_EXPIRED" },
    );
  },

  async "sign-in"({ core, auth, body }) {
    const { login, password } = parseInput(z.object({ login: z.string(), password: z.string() }), body);
    const directory = await core.directories.fresh();
    const email = login.trim().toLowerCase();
    const person =
      directory.person(login) ?? directory.people.find((one) => one.email?.toLowerCase() === email);
    return limitPasswordTries(
      core,
      person?.id ?? email,
      async () =>
        (await auth.startByPassword(person?.id ?? "nobody", password)) ??
        refuse(
          "UNAUTHENTICATED",
          "The name or the password is wrong: try again, or ask an admin for a sign-in link.",
        ),
    );
  },

  async password({ core, auth, session, body }) {
    if (!session) refuse("UNAUTHENTICATED", "Sign in before you set a password.");
    const input = parseInput(
      z.object({ password: newPassword, currentPassword: z.string().nullish() }),
      body,
    );
    const { userId, id } = session;
    const { needsCurrentPassword } = await describeSession(core, session);
    await limitPasswordTries(core, `current ${userId}`, async () => {
      if (!needsCurrentPassword || (await auth.isPassword(userId, input.currentPassword ?? ""))) return;
      refuse(
        "FORBIDDEN",
        "That is not your current password: try again, or ask an admin for a sign-in link.",
      );
    });
    await auth.setPassword(userId, input.password);
    const { prisma } = core.db;
    await prisma.signInLink.deleteMany({ where: { personId: userId } });
    await prisma.signInSession.updateMany({ where: { id }, data: { byLink: false } });
    await prisma.signInSession.deleteMany({ where: { userId, id: { not: id } } });
    await announceEndedSessions(core);
    return [];
  },

  async "sign-out"({ core, auth, session }) {
    // better-auth's own sign-out reports success even where the session could not be deleted.
    if (session) await core.db.prisma.signInSession.deleteMany({ where: { id: session.id } });
    await announceEndedSessions(core);
    return auth.clearCookie();
  },
};

/** Ending a session has moved the directory's version. This node knows that before it answers. */
async function announceEndedSessions(core: Core): Promise<void> {
  await core.directories.fresh();
  core.signals.publish("directory");
}

export async function describeSession(
  core: Core,
  session: Session | undefined,
): Promise<{ signedIn: boolean; hasPassword: boolean; needsCurrentPassword: boolean }> {
  if (!session) return { signedIn: false, hasPassword: false, needsCurrentPassword: false };
  const hasPassword = (await core.db.prisma.signInAccount.count({ where: { userId: session.userId } })) > 0;
  const justLinked = session.byLink && Date.now() - session.createdAt.getTime() < linkGraceMs;
  return { signedIn: true, hasPassword, needsCurrentPassword: hasPassword && !justLinked };
}
