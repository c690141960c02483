import type { IncomingMessage, ServerResponse } from "node:http";
import { asRefusal, type Core, notFound, refuse } from "@dugout/core/kernel";
import { readJson } from "../read-json.ts";
import { type Route, sendJson, statusFor } from "../routes.ts";
import type { Session } from "./better-auth.ts";
import { isSameOrigin, secured, sessionCookie } from "./cookie.ts";
import { authOf } from "./session-caller.ts";
import { describeSession, steps } from "./sign-in-steps.ts";

export function signInRoute(core: Core): Route {
  return {
    path: "/auth",
    async handle(request, response) {
      response.setHeader("cache-control", "no-store");
      try {
        sendJson(response, 200, await describeSession(core, await serve(core, request, response)));
      } catch (error) {
        const { code, message, details } = asRefusal(error, core.log);
        sendJson(response, statusFor(response, { code, details }), { code, message, ...details });
      }
    },
  };
}

/** Returns the session that the browser has once it has the answer. */
async function serve(
  core: Core,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<Session | undefined> {
  const { method, url = "", headers } = request;
  const name = url.slice("/auth/".length).split("?")[0] ?? "";
  const step = method === "POST" && Object.hasOwn(steps, name) ? steps[name] : undefined;
  if (!step && !(method === "GET" && name === "session")) notFound("page", `${method} /auth/${name}`);
  if (!isSameOrigin(core, headers)) {
    refuse(
      "FORBIDDEN",
      "Sign in from Dugout's own pages, or use a bearer token. Behind a proxy, set DUGOUT_PUBLIC_URL to their address.",
    );
  }

  const send = (cookies: string[]): void =>
    void response.setHeader("set-cookie", secured(core, headers, cookies));
  const sessionOf = async (cookie: string | undefined, renew: boolean): Promise<Session | undefined> => {
    if (!cookie) return undefined;
    const { session, setCookies } = await (await authOf(core)).find(cookie, renew);
    if (renew) send(setCookies);
    const person = (await core.directories.fresh()).people.find(({ id }) => id === session?.userId);
    return person && session;
  };

  const cookie = sessionCookie(core, headers);
  const session = await sessionOf(cookie, !step);
  if (!step) return session;

  const setCookies = await step({
    core,
    headers,
    session,
    body: await readJson(request),
    auth: await authOf(core),
  });
  send(setCookies);
  const replaced = setCookies.map((each) => each.split(";")[0]).join("; ");
  return sessionOf(replaced || cookie, false);
}
