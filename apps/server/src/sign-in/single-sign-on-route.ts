import { randomBytes } from "node:crypto";
import type { IncomingMessage } from "node:http";
import {
  asRefusal,
  type Core,
  notFound,
  quoted,
  refuse,
  type SingleSignOn,
  seal,
  unseal,
} from "@dugout/core/kernel";
import { admitIdentity } from "@dugout/core/team";
import { limitSignIns } from "../rate-limits.ts";
import type { Route } from "../routes.ts";
import { cookiePrefix, secured } from "./cookie.ts";
import type { Attempt } from "./open-id.ts";
import { startSession } from "./start-session.ts";

const path = "/auth/sso";
const ATTEMPT_SECONDS = 600;

type Redirect = { location: string; cookies: string[] };

/** Sends the browser to the company's provider, and signs in whom that sends back. A refusal is shown on the sign-in page. */
export function singleSignOnRoute(core: Core): Route {
  return {
    path,
    async handle(request, response) {
      const url = new URL(request.url ?? "", "http://dugout.invalid");
      const provider = core.settings.singleSignOn;
      const step = { [path]: leave, [`${path}/callback`]: arrive }[url.pathname];
      if (!provider || !step || request.method !== "GET") notFound("page", url.pathname);
      const { location, cookies } = await limitSignIns(core, "provider")
        .then(() => step(core, provider, request, url.searchParams))
        .catch((error): Redirect => {
          // In a cookie and not the address, so that no link can put words on the sign-in page.
          const problem = encodeURIComponent(asRefusal(error, core.log).message);
          return {
            location: "/sign-in",
            cookies: [`dugout-sign-in-problem=${problem}; Path=/sign-in; Max-Age=60; SameSite=Lax`],
          };
        });
      const headers = {
        location,
        "set-cookie": secured(core, request.headers, cookies),
        "cache-control": "no-store",
      };
      response.writeHead(303, headers).end();
    },
  };
}

async function leave(
  core: Core,
  provider: SingleSignOn,
  _: IncomingMessage,
  query: URLSearchParams,
): Promise<Redirect> {
  const random = (): string => randomBytes(32).toString("base64url");
  const redirectURI = `${core.settings.publicUrl}${path}/callback`;
  const attempt: Attempt = { state: random(), codeVerifier: random(), nonce: random(), redirectURI };
  const openId = await (await import("./open-id.ts")).discover(provider);
  const kept = seal(core, JSON.stringify({ ...attempt, next: query.get("next")?.slice(0, 1000) }));
  return {
    location: await openId.authorizationUrl(attempt),
    cookies: [attemptCookie(core, kept, ATTEMPT_SECONDS)],
  };
}

async function arrive(
  core: Core,
  provider: SingleSignOn,
  request: IncomingMessage,
  query: URLSearchParams,
): Promise<Redirect> {
  const attempt = attemptOf(core, request);
  if (!attempt || attempt.state !== query.get("state"))
    refuse("UNAUTHENTICATED", "This sign-in began in another browser, or took too long. Try again.");
  const code = query.get("code");
  if (!code) {
    const why = query.get("error_description") ?? query.get("error") ?? "";
    refuse("UNAUTHENTICATED", `The provider did not sign you in: ${quoted(why)}.`);
  }
  const openId = await (await import("./open-id.ts")).discover(provider);
  const person = await admitIdentity(core, provider, await openId.claimsFor(attempt, code));
  const session = await startSession(core, request.headers, person, "single sign-on");
  // That page decides whether `next` may be followed.
  const location = attempt.next ? `/sign-in?next=${encodeURIComponent(attempt.next)}` : "/";
  return { location, cookies: [...session, attemptCookie(core, "", 0)] };
}

function attemptCookie(core: Core, value: string, seconds: number): string {
  return `${cookiePrefix(core)}.attempt=${value}; Path=${path}; Max-Age=${seconds}; HttpOnly; SameSite=Lax`;
}

function attemptOf(core: Core, { headers }: IncomingMessage): (Attempt & { next?: string }) | undefined {
  const start = `${cookiePrefix(core)}.attempt=`;
  const sealed = headers.cookie?.split(/; */).find((pair) => pair.startsWith(start));
  try {
    return JSON.parse(unseal(core, sealed?.slice(start.length) ?? ""));
  } catch {
    return undefined;
  }
}
