import { isUtf8 } from "node:buffer";
import { lookup } from "mrmime";

const UNKNOWN = "application/octet-stream";
/** What HTTP clients send when they are told nothing. */
const DEFAULTS = [UNKNOWN, "application/x-www-form-urlencoded", "text/plain"];
/** What browsers and type tables take a TypeScript file for. */
const TRANSPORT_STREAM = "video/mp2t";

/** The type that the sender declared, else the one that the name suggests, else what its first bytes are. */
export function mediaTypeOf(name: string, declared: string | null | undefined, start: Buffer): string {
  const given = /^[\w.+-]{1,60}\/[\w.+-]{1,100}(?=\s*(;|$))/.exec(declared?.trim().toLowerCase() ?? "")?.[0];
  const type = given && !DEFAULTS.includes(given) ? given : lookup(name);
  if (type && type !== TRANSPORT_STREAM) return type;
  // The last character may be cut in the middle.
  const readable =
    !start.includes(0) && [0, 1, 2, 3].some((cut) => isUtf8(start.subarray(0, -cut || undefined)));
  return readable ? "text/plain" : (type ?? UNKNOWN);
}

export function isText(mediaType: string): boolean {
  return /^text\/|[/+](json|xml|x-ndjson|(x-)?yaml|toml|sql|(x-)?javascript|x-sh(ellscript)?)$/.test(
    mediaType,
  );
}
