import type { IncomingMessage } from "node:http";
import {
  authenticate,
  authenticateRunner,
  bearerToken,
  type Caller,
  type Core,
  RUNNER_TOKEN_PREFIX,
} from "@dugout/core/kernel";
import { limitRequests } from "./rate-limits.ts";
import { sessionCookie } from "./sign-in/cookie.ts";
import { sessionCaller } from "./sign-in/session-caller.ts";

/** `proof` is the token or cookie, against which further requests on a socket are counted. */
export type Identified = Caller & { proof: string };

/**
 * Who sent a request or opened a socket: the holder of its token, or else the person of its session cookie.
 * A socket's `authorization` comes from its connection parameters.
 */
export async function identify(
  core: Core,
  request: IncomingMessage,
  authorization: unknown = request.headers.authorization,
): Promise<Identified> {
  const token = bearerToken(authorization);
  const cookie = token ? undefined : sessionCookie(core, request.headers);
  return cookie ? counted(await sessionCaller(core, cookie), cookie) : identifyByToken(core, token);
}

/** As `identify`, but a runner's token passes too. Core admits it only to what a runner needs. */
export async function identifyForGraphql(
  core: Core,
  request: IncomingMessage,
  authorization: unknown = request.headers.authorization,
): Promise<Identified> {
  const token = bearerToken(authorization);
  if (token?.startsWith(RUNNER_TOKEN_PREFIX)) return counted(await authenticateRunner(core, token), token);
  const caller = await identify(core, request, authorization);
  return caller.viewer.sessionId ? Object.assign(caller, { local: isLocal(core, request) }) : caller;
}

const LOOPBACK = /^(localhost|(::ffff:)?127(\.\d+){3}|\[?::1\]?)(:\d+)?$/;

/** A proxy on the same machine connects from loopback too, so any sign of one counts against it. */
function isLocal({ settings: { publicUrl } }: Core, { socket, headers }: IncomingMessage): boolean {
  const addresses = [socket.remoteAddress, headers.host, ...(publicUrl ? [new URL(publicUrl).host] : [])];
  const isProxied = Object.keys(headers).some((name) =>
    /^(forwarded|via|x-forwarded-.*|x-real-ip)$/.test(name),
  );
  return !isProxied && addresses.every((address) => LOOPBACK.test(address ?? ""));
}

/** For routes that take no cookie. */
export async function identifyByToken(core: Core, token: string | undefined): Promise<Identified> {
  return counted(await authenticate(core, token), token as string);
}

async function counted(caller: Caller, proof: string): Promise<Identified> {
  await limitRequests(caller.core, proof);
  return Object.assign(caller, { proof });
}
