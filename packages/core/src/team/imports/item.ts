import type { FileVersion } from "@dugout/memory";

export const itemKinds = ["SKILL", "AGENT", "RULE", "DOCUMENT"] as const;
export type ItemKind = (typeof itemKinds)[number];

/** One skill, agent, rule or document of a source. It is imported, updated or left out as a whole. */
export interface Item {
  kind: ItemKind;
  /** Its file or folder in the source. */
  from: string;
  /** What its place in the memory is named after. */
  name: string;
  description: string;
  /** By what follows the path of its place: `/SKILL.md`, or nothing where the place is a file. */
  files: Map<string, FileVersion>;
  /** What whoever imports it should know, a sentence each. */
  notes: string[];
  /** Why it cannot be imported. */
  fault?: string;
  /** Where its text was fetched from, if the source only points there. */
  via?: string;
  /** `reportsTo` is the `slug` of another agent of the source. */
  agent?: { name: string; slug: string; reportsTo: string };
  /** A rule as a skill, for where the roster has no room for it. */
  asSkill?: Map<string, FileVersion>;
}

/** A name that every disk can hold. With `handle`, one that can be mentioned. */
export function slugOf(text: string, otherwise: string, handle = false): string {
  const letters = handle ? text.normalize("NFD").replace(/\p{M}/gu, "") : text.normalize();
  const words = letters.toLowerCase().match(handle ? /[a-z0-9]+/g : /[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return (
    [...words.join("-")]
      .slice(0, handle ? 36 : 60)
      .join("")
      .replace(/-$/, "") || otherwise
  );
}
