import { isUtf8 } from "node:buffer";
import { lookup } from "mrmime";

const UNKNOWN = "application/octet-stream";
/** What HTTP clients send when they are told nothing. */
const DEFAULTS = [UNKNOWN, "application/x-www-form-urlencoded", "text/plain"];
/** What browsers and type tables take a TypeScript file for. */
const TRANSPORT_STREAM = "video/mp2t";
const EXCEL = "application/vnd.ms-excel";

/** The type that the sender declared, else the one that the name suggests, else what its first bytes are. */
export function mediaTypeOf(name: string, declared: string | null | undefined, start: Buffer): string {
  const given = /^[\w.+-]{1,60}\/[\w.+-]{1,100}(?=\s*(;|$))/.exec(declared?.trim().toLowerCase() ?? "")?.[0];
  const type = given && !DEFAULTS.includes(given) ? given : lookup(name);
  if (type && type !== TRANSPORT_STREAM) return type;
  return isPlainUtf8(start, false) ? "text/plain" : (type ?? UNKNOWN);
}

/** A page that is not the last may end within a character. */
export function isPlainUtf8(page: Buffer, atEnd: boolean): boolean {
  const cuts = atEnd ? [0] : [0, 1, 2, 3];
  return !page.includes(0) && cuts.some((cut) => isUtf8(page.subarray(0, page.length - cut)));
}

/** Windows declares a CSV as Excel's own type, so the name counts as well. */
export function isText(mediaType: string, name = ""): boolean {
  return isTextType(mediaType) || (mediaType === EXCEL && isTextType(lookup(name) ?? ""));
}

function isTextType(mediaType: string): boolean {
  return /^text\/|[/+](json|xml|x-ndjson|(x-)?yaml|toml|sql|(x-)?javascript|x-sh(ellscript)?)$/.test(
    mediaType,
  );
}
