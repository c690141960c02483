import { type Core, keyFor } from "@dugout/core/kernel";
import { prismaAdapter } from "better-auth/adapters/prisma";
import { createAuthEndpoint, isAPIError } from "better-auth/api";
import { setSessionCookie } from "better-auth/cookies";
import { betterAuth } from "better-auth/minimal";
import { z } from "zod";
import { cookiePrefix } from "./cookie.ts";

export interface Session {
  id: string;
  token: string;
  userId: string;
  byLink: boolean;
  createdAt: Date;
  expiresAt: Date;
}

/** Sessions and passwords. `Set-Cookie` values are what the browser must be sent. */
export interface Auth {
  find(cookie: string, renew: boolean): Promise<{ session: Session | undefined; setCookies: string[] }>;
  startByLink(personId: string): Promise<string[]>;
  /** Undefined for a wrong password. An unknown person takes just as long. */
  startByPassword(personId: string, password: string): Promise<string[] | undefined>;
  clearCookie(): Promise<string[]>;
  isPassword(personId: string, password: string): Promise<boolean>;
  setPassword(personId: string, password: string): Promise<void>;
}

const day = 86_400;

/** better-auth is only called, never mounted: none of its routes, such as sign-up, can be reached. */
export async function createAuth(core: Core): Promise<Auth> {
  const forgetExpiredSessions = async (): Promise<void> => {
    await core.db.prisma.signInSession.deleteMany({ where: { expiresAt: { lt: new Date() } } });
  };
  const auth = betterAuth({
    baseURL: "http://dugout.invalid",
    secret: keyFor(core, "sessions").toString("hex"),
    database: prismaAdapter(core.db.prisma, { provider: "postgresql" }),
    user: { modelName: "signInUser" },
    account: { modelName: "signInAccount" },
    session: {
      modelName: "signInSession",
      expiresIn: 30 * day,
      updateAge: day,
      additionalFields: { byLink: { type: "boolean", defaultValue: false, input: false } },
    },
    emailAndPassword: { enabled: true, disableSignUp: true },
    advanced: {
      cookiePrefix: cookiePrefix(core),
      useSecureCookies: false,
      ipAddress: { disableIpTracking: true },
      // Links have a table of their own, so there is none for its verifications.
      database: { validateSchema: false },
    },
    logger: { disabled: true },
    telemetry: { enabled: false },
    databaseHooks: { session: { create: { after: forgetExpiredSessions } } },
    plugins: [{ id: "dugout-link", endpoints: { startByLink } }],
  });
  const { internalAdapter: store, password: passwords } = await auth.$context;

  return {
    async find(cookie, renew) {
      const query = { disableRefresh: !renew };
      const found = await auth.api.getSession({
        headers: new Headers({ cookie }),
        query,
        returnHeaders: true,
      });
      return {
        session: found.response?.session as Session | undefined,
        setCookies: found.headers.getSetCookie(),
      };
    },
    async startByLink(id) {
      const now = new Date();
      const user = { id, name: "", email: emailOf(id), emailVerified: true, createdAt: now, updatedAt: now };
      await core.db.prisma.signInUser.createMany({ data: user, skipDuplicates: true });
      return (await auth.api.startByLink({ body: { user }, returnHeaders: true })).headers.getSetCookie();
    },
    async startByPassword(id, password) {
      try {
        const started = await auth.api.signInEmail({
          body: { email: emailOf(id), password },
          returnHeaders: true,
        });
        return started.headers.getSetCookie();
      } catch (error) {
        if (isAPIError(error) && error.statusCode < 500) return undefined;
        throw error;
      }
    },
    async clearCookie() {
      return (await auth.api.signOut({ headers: new Headers(), returnHeaders: true })).headers.getSetCookie();
    },
    async isPassword(id, password) {
      const hash = (await store.findCredentialAccount(id))?.password;
      return !!hash && passwords.verify({ hash, password });
    },
    async setPassword(id, plain) {
      const password = await passwords.hash(plain);
      if (await store.findCredentialAccount(id)) await store.updatePassword(id, password);
      else await store.linkAccount({ userId: id, accountId: id, providerId: "credential", password });
    },
  };
}

/** better-auth knows users by email. A person's real one may change or be missing, so it is given this one. */
function emailOf(personId: string): string {
  return `${personId}@dugout.invalid`;
}

const startByLink = createAuthEndpoint.serverOnly(
  { method: "POST", body: z.object({ user: z.custom<Parameters<typeof setSessionCookie>[1]["user"]>() }) },
  async (context) => {
    const { user } = context.body;
    const session = await context.context.internalAdapter.createSession(
      user.id,
      false,
      { byLink: true },
      true,
    );
    await setSessionCookie(context, { session, user });
  },
);
