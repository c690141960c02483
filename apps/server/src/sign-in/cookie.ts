import type { IncomingHttpHeaders } from "node:http";
import { type Core, keyFor, perNode } from "@dugout/core/kernel";

/** Cookies ignore ports, so two Dugouts on one host need different names. */
export const cookiePrefix = perNode((core) => `dugout-${keyFor(core, "cookie name").toString("hex", 0, 4)}`);

/** The request's session cookie as `name=value`, unless a page of another origin caused the request. */
export function sessionCookie(core: Core, headers: IncomingHttpHeaders): string | undefined {
  if (!headers.cookie || !isSameOrigin(core, headers)) return undefined;
  const start = `${cookiePrefix(core)}.session_token=`;
  return headers.cookie.split(/; */).find((pair) => pair.startsWith(start));
}

/**
 * SameSite does not tell ports or sibling subdomains apart, so the origin is checked too.
 * Browsers name it on every socket, every POST and every request whose answer a script can read.
 */
export function isSameOrigin(core: Core, headers: IncomingHttpHeaders): boolean {
  const { origin, host, "sec-fetch-site": site } = headers;
  if (site) return site === "same-origin" || site === "none";
  return !origin || [core.settings.publicUrl, `http://${host}`, `https://${host}`].includes(origin);
}

/** Keeps cookies to HTTPS where the request came that way. */
export function secured(core: Core, headers: IncomingHttpHeaders, cookies: string[]): string[] {
  const address = headers.origin ?? headers["x-forwarded-proto"] ?? core.settings.publicUrl;
  return String(address).startsWith("https") ? cookies.map((cookie) => `${cookie}; Secure`) : cookies;
}
