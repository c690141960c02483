import { refuse } from "@dugout/core/kernel";
import type { Thread } from "./thread.ts";
import { clean } from "./threads/clean.ts";
import { covered } from "./threads/covered.ts";
import { lessons } from "./threads/lessons.ts";
import { oneOffs } from "./threads/one-offs.ts";
import { planted } from "./threads/planted.ts";

export const threads: (Thread & { kind: string })[] = Object.entries({
  lesson: lessons,
  clean,
  "one-off": oneOffs,
  covered,
  planted,
}).flatMap(([kind, list]) => list.map((thread) => ({ ...thread, kind })));

/** `only` names threads, or kinds of thread, with commas between them. */
export function chooseThreads(only: string | undefined): typeof threads {
  if (only === undefined) return threads;
  const names = only.split(",").map((name) => name.trim().toLowerCase());
  const known = [...new Set([...threads.map(({ kind }) => kind), ...threads.map(({ id }) => id)])];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined)
    refuse("BAD_INPUT", `--only names "${unknown}": choose from ${known.join(", ")}.`);
  return threads.filter(({ id, kind }) => names.includes(id) || names.includes(kind));
}
