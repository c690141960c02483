import { randomBytes } from "node:crypto";
import type { Database } from "../store/database.ts";
import { newId, type Row } from "../store/rows.ts";
import { tokenHash } from "./secrets.ts";

export interface SignInLink {
  url: string;
  expiresAt: Date;
}

interface LinkRequest {
  personId: string;
  origin: string;
  now: Date;
  days: number;
}

/** The token is in the URL's fragment, which reaches no log, and which a mail scanner's visit does not use up. */
export function newSignInLink({ personId, origin, now, days }: LinkRequest): {
  link: SignInLink;
  row: Row<"SignInLink">;
} {
  const token = randomBytes(32).toString("base64url");
  const expiresAt = new Date(now.getTime() + days * 86_400_000);
  return {
    link: { url: `${origin}/sign-in#token=${token}`, expiresAt },
    row: { id: tokenHash(token), personId, expiresAt },
  };
}

/**
 * For the command line, which has no server to write through. Like any new link, it ends the person's earlier one.
 * Data from before the audit log has no table for the entry until a server has migrated it.
 */
export async function issueSignInLink(
  { prisma }: Database,
  request: LinkRequest & { handle: string; audited: boolean },
): Promise<SignInLink> {
  const { link, row } = newSignInLink(request);
  const text = `Made a sign-in link for @${request.handle}, on the server's command line.`;
  const entry = { id: newId(), at: request.now, area: "PEOPLE", text } as const;
  await prisma.$transaction([
    prisma.signInLink.deleteMany({ where: { personId: request.personId } }),
    prisma.signInLink.createMany({ data: row }),
    ...(request.audited ? [prisma.auditEntry.createMany({ data: entry })] : []),
  ]);
  return link;
}

/**
 * Uses the link up, and returns the id of its person. Of two who race for a link, one gets nothing.
 * `check` may refuse, which leaves the link as it is.
 */
export async function redeemSignInLink(
  { prisma }: Database,
  token: string,
  now: Date,
  check: (personId: string) => void,
): Promise<string | undefined> {
  const where = { id: tokenHash(token.trim()), expiresAt: { gt: now } };
  const link = await prisma.signInLink.findFirst({ where, select: { personId: true } });
  if (link) check(link.personId);
  return link && (await prisma.signInLink.deleteMany({ where })).count > 0 ? link.personId : undefined;
}
