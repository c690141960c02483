import type { IncomingHttpHeaders } from "node:http";
import type { Actor, Core } from "@dugout/core/kernel";
import { auditSignIn } from "@dugout/core/team";
import { authOf } from "./session-caller.ts";

/** Returns the `Set-Cookie` values, and only once the audit log has the sign-in. */
export async function startSession(
  core: Core,
  headers: IncomingHttpHeaders,
  person: Actor,
  way: "a link" | "a password" | "a password and a code" | "single sign-on",
): Promise<string[]> {
  const userAgent = headers["user-agent"]?.slice(0, 300) ?? "";
  const cookies = await (await authOf(core)).start(person.id, { byLink: way === "a link", userAgent });
  await auditSignIn(core, person, `Signed in by ${way}.`);
  return cookies;
}
