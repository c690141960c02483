import { Dugout, DugoutError } from "@dugout/client";
import { SetupError } from "../../setup-error.ts";
import { printable } from "../printable.ts";
import { type Login, readLogins } from "./logins.ts";
import { post } from "./post.ts";

export interface Connection extends Login {
  dugout: Dugout;
}

/** No token is to be had. The command ends with the status of a refused one. */
class NotSignedIn extends SetupError {
  readonly code = "UNAUTHENTICATED";
}

/**
 * The server of DUGOUT_URL, or else that of the latest `dugout login`. A stored token goes only to the address that it was
 * stored for, and DUGOUT_TOKEN only to DUGOUT_URL.
 */
export function connect(): Connection {
  const [given, token] = [process.env.DUGOUT_URL?.trim(), process.env.DUGOUT_TOKEN?.trim()];
  const url = given && serverAddress(given, "DUGOUT_URL");
  if (token && !url)
    throw new SetupError("DUGOUT_TOKEN is set, so set DUGOUT_URL to its server's address too.");
  const login = url && token ? { url, token } : readLogins().find((each) => !url || each.url === url);
  if (login) return { ...login, dugout: new Dugout({ ...login, onError, fetch: post }) };
  throw new NotSignedIn(
    url
      ? `You are not signed in to ${url}: run \`dugout login\`, or set DUGOUT_TOKEN.`
      : "You are not signed in: run `dugout login`, or set DUGOUT_URL and DUGOUT_TOKEN.",
  );
}

/** An outage that the SDK waits out. */
function onError(error: unknown): void {
  console.error(error instanceof DugoutError ? printable(error.message) : error);
}

/** Whether requests to it cross a network unencrypted. */
export function isExposed(url: string): boolean {
  return /^http:\/\/(?!(localhost|127\.[\d.]+|\[::1\])(:|\/|$))/.test(url);
}

/** One spelling for each server, without a final slash. The refusal leaves the text out, since it may hold a password. */
export function serverAddress(text: string, source: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    throw new SetupError(
      `${source} is not a server's address: write it as https://host, or http://host:port.`,
    );
  return url.origin + url.pathname.replace(/(\/graphql)?\/*$/, "");
}
