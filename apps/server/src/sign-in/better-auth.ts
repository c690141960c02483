import { type Core, keyFor } from "@dugout/core/kernel";
import { prismaAdapter } from "better-auth/adapters/prisma";
import { createAuthEndpoint } from "better-auth/api";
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
  start(personId: string, session: { byLink: boolean; userAgent: string }): Promise<string[]>;
  clearCookie(): Promise<string[]>;
  /** It takes just as long for someone who has none. */
  isPassword(personId: string, password: string): Promise<boolean>;
  hashOf(password: string): Promise<string>;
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
    plugins: [{ id: "dugout", endpoints: { start } }],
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
    async start(id, session) {
      const now = new Date();
      const user = { id, name: "", email: emailOf(id), emailVerified: true, createdAt: now, updatedAt: now };
      await core.db.prisma.signInUser.createMany({ data: user, skipDuplicates: true });
      return (await auth.api.start({ body: { user, session }, returnHeaders: true })).headers.getSetCookie();
    },
    async clearCookie() {
      return (await auth.api.signOut({ headers: new Headers(), returnHeaders: true })).headers.getSetCookie();
    },
    async isPassword(id, password) {
      const hash = (await store.findCredentialAccount(id))?.password;
      return hash ? passwords.verify({ hash, password }) : passwords.hash(password).then(() => false);
    },
    hashOf: (password) => passwords.hash(password),
  };
}

/** better-auth knows users by email. A person's real one may change or be missing, so it is given this one. */
function emailOf(personId: string): string {
  return `${personId}@dugout.invalid`;
}

const start = createAuthEndpoint.serverOnly(
  {
    method: "POST",
    body: z.object({
      user: z.custom<Parameters<typeof setSessionCookie>[1]["user"]>(),
      session: z.object({ byLink: z.boolean(), userAgent: z.string() }),
    }),
  },
  async (context) => {
    const { user, session: fields } = context.body;
    const session = await context.context.internalAdapter.createSession(user.id, false, fields, true);
    await setSessionCookie(context, { session, user });
  },
);
