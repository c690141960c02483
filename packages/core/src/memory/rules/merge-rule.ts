import type { Overlap } from "@dugout/memory";
import { parseRule, printRule, type RuleFile } from "./rule-file.ts";

type Sides = Record<keyof Overlap, string | null>;

/**
 * Merges a rule field by field. By lines, the Coach's marks and sources
 * would block a revert or an approval that has nothing to do with it.
 * Null where the rule is deleted, and undefined where the sides do disagree.
 */
export function mergeRule(path: string, sides: Sides): string | null | undefined {
  const [base, yours, theirs] = [sides.base, sides.yours, sides.theirs].map((text) =>
    text === null ? null : parseRule(path, text),
  );
  if (!base) return undefined;
  if (!yours || !theirs) {
    const kept = yours ?? theirs;
    return kept?.text === base.text && kept.cost === base.cost ? null : undefined;
  }

  const [text, cost, marked] = (["text", "cost", "marked"] as const).map((field) => {
    if (yours[field] === base[field]) return theirs[field];
    return [base[field], yours[field]].includes(theirs[field]) ? yours[field] : undefined;
  });
  if (!text || cost === undefined || marked === undefined) return undefined;
  const dropped = (side: RuleFile, key: string): boolean =>
    base.tasks.includes(key) && !side.tasks.includes(key);
  const tasks = [...new Set([...theirs.tasks, ...yours.tasks])].filter(
    (key) => !dropped(yours, key) && !dropped(theirs, key),
  );
  const { globs } = String(yours.globs) === String(base.globs) ? theirs : yours;
  return printRule({ text, cost, marked, tasks, globs });
}

/** Whether a merge by lines has left a field in the front matter twice. */
export function repeatsField(content: string): boolean {
  const fields = /^---\n(?:.*\n)*?---\n/.exec(content)?.[0].match(/^\w+(?=:)/gm) ?? [];
  return new Set(fields).size < fields.length;
}
