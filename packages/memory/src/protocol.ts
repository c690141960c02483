import { BRANCH } from "./repository.ts";

// The few messages of Git's smart protocol that a push needs. Git itself answers a fetch.
// isomorphic-git is only a client, and `git receive-pack` would move the branch outside the database's transaction.

const FLUSH = "0000";

/** Asks that `ref` move from one commit to another. */
export interface RefUpdate {
  from: string;
  to: string;
  ref: string;
}

function packetLine(text: string): string {
  return (Buffer.byteLength(text) + 4).toString(16).padStart(4, "0") + text;
}

/** What precedes the list of refs over HTTP. */
export function serviceHeader(service: string): string {
  return packetLine(`# service=${service}\n`) + FLUSH;
}

export function advertisePush(head: string): string {
  return (
    packetLine(`${head} ${BRANCH}\0report-status side-band-64k delete-refs ofs-delta object-format=sha1\n`) +
    FLUSH
  );
}

/** Null where the body is no push. */
export function parsePush(body: Buffer): { updates: RefUpdate[]; pack: Buffer } | null {
  const updates: RefUpdate[] = [];
  for (let at = 0; ; ) {
    const digits = body.toString("latin1", at, at + 4);
    if (digits === FLUSH) return { updates, pack: body.subarray(at + 4) };
    const length = Number.parseInt(digits, 16);
    if (!/^[0-9a-f]{4}$/.test(digits) || length < 5) return null;
    const line = body.toString("utf8", at + 4, at + length);
    const [, from, to, ref] = /^([0-9a-f]{40}) ([0-9a-f]{40}) ([^\0\n]{1,1000})/.exec(line) ?? [];
    if (from && to && ref) updates.push({ from, to, ref });
    else if (!line.startsWith("shallow ")) return null;
    at += length;
  }
}

/** Whether the client that sent this push takes lines for its user beside the report. */
export function hearsAside(body: Buffer): boolean {
  return /\0[^\0]* side-band-64k/.test(body.toString("latin1", 0, 4000));
}

/** `git push` prints a reason beside each ref. With `aside`, a reason's further lines are printed above it. */
export function reportPush(updates: RefUpdate[], reason: string | null, aside = false): string {
  const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, " ").slice(0, 2000);
  const [words, ...further] = (aside ? (reason ?? "").split("\n") : [reason ?? ""]).map(oneLine);
  const lines = updates.map(({ ref }) => (words ? `ng ${ref} ${words}\n` : `ok ${ref}\n`));
  const report = [...["unpack ok\n", ...lines].map(packetLine), FLUSH];
  if (!aside) return report.join("");
  const bands = [...further.map((line) => `\x02${line}\n`), ...report.map((packet) => `\x01${packet}`)];
  return bands.map(packetLine).join("") + FLUSH;
}
