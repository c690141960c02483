import type { ImportedTask } from "../records.ts";

/** Without case, accents and signs, so that `Won't Do`, `wont_do` and `✅ WONT DO` are the same. */
export function plainWords(text: string): string {
  return text
    .slice(0, 200)
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}'’]/gu, "")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
}

const CANCELLED =
  /^(closed )?(as )?(cancell?ed|wont ?(do|fix)|will not (do|fix)|not planned|duplicate|rejected|declined|invalid|obsolete|abandoned|dropped|discarded|(cannot|cant) reproduce|not a bug|abgebrochen|annulee?|cancelad[oa])( \d+)?$/;
const DONE =
  /^(done|closed|completed?|finished|resolved|fixed|shipped|released|deployed|delivered|merged|erledigt|fertig|geschlossen|terminee?|fait|hecho|finalizad[oa]|concluid[oa])( \d+| (this|last|in) .*| q[1-4].*)?$/;

/** What is not known to mean an end is open, which loses no work. The preview shows each choice. */
export function statusNamed(name: string): ImportedTask["status"] {
  const words = plainWords(name);
  return CANCELLED.test(words) ? "CANCELLED" : DONE.test(words) ? "DONE" : "BACKLOG";
}

type Priority = NonNullable<ImportedTask["priority"]>;

/** Words come first, so that `P2-High` is high. Bare numbers are missing, since tools count in both directions. */
const PRIORITIES: [RegExp, Priority][] = [
  [/\b(urgent|highest|blocker|critical)\b/, "URGENT"],
  [/\bhigh\b/, "HIGH"],
  [/\b(low|lowest|minor|trivial)\b/, "LOW"],
  [/\b(medium|normal|major|none|no priority)\b|^$/, "NORMAL"],
  [/^p0\b/, "URGENT"],
  [/^p1\b/, "HIGH"],
  [/^p2\b/, "NORMAL"],
  [/^p[3-5]\b/, "LOW"],
];

export function priorityNamed(name: string): Priority | undefined {
  const words = plainWords(name);
  return PRIORITIES.find(([pattern]) => pattern.test(words))?.[1];
}
