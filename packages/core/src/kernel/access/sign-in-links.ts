import { randomBytes } from "node:crypto";
import type { Database } from "../store/database.ts";
import { tokenHash } from "./secrets.ts";

export interface SignInLink {
  url: string;
  expiresAt: Date;
}

/** The token is in the URL's fragment, which reaches no log, and which a mail scanner's visit does not use up. */
export async function issueSignInLink(
  { prisma }: Database,
  link: { personId: string; origin: string; now: Date; days: number },
): Promise<SignInLink> {
  const token = randomBytes(32).toString("base64url");
  const expiresAt = new Date(link.now.getTime() + link.days * 86_400_000);
  await prisma.signInLink.deleteMany({ where: { expiresAt: { lte: link.now } } });
  await prisma.signInLink.createMany({ data: { id: tokenHash(token), personId: link.personId, expiresAt } });
  return { url: `${link.origin}/sign-in#token=${token}`, expiresAt };
}

/** Uses the link up, and returns the id of its person. Of two who race for a link, one gets nothing. */
export async function redeemSignInLink(
  { prisma }: Database,
  token: string,
  now: Date,
): Promise<string | undefined> {
  const where = { id: tokenHash(token.trim()), expiresAt: { gt: now } };
  const link = await prisma.signInLink.findFirst({ where, select: { personId: true } });
  return link && (await prisma.signInLink.deleteMany({ where })).count > 0 ? link.personId : undefined;
}
