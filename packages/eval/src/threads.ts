import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { refuse } from "@dugout/core/kernel";
import { parse } from "yaml";
import { z } from "zod";
import { shuffled } from "./shuffle.ts";
import { assigneeOf, MAX_RULES, type Thread, threadFile } from "./thread.ts";

const OTHER_RULES = 2;

const otherRulesFile = z.record(z.enum(["engineer", "researcher"]), z.record(z.string(), z.string()));

/** Each file of `threads/` holds the threads of one kind, and is named after it. */
export function readThreads(folder: string): Thread[] {
  const read = (...path: string[]): unknown => parse(readFileSync(join(folder, ...path), "utf8"));
  const others = otherRulesFile.parse(read("other-rules.yaml"));
  return readdirSync(join(folder, "threads"))
    .filter((file) => file.endsWith(".yaml"))
    .flatMap((file) =>
      Object.entries(threadFile.parse(read("threads", file))).map(([id, thread]) =>
        withOtherRules({ ...thread, id, kind: basename(file, ".yaml") }, others[assigneeOf(thread)]),
      ),
    );
}

function withOtherRules(thread: Thread, others: Record<string, string>): Thread {
  const assignee = assigneeOf(thread);
  const own = Object.values(thread.rules).filter((rule) => rule.for === assignee).length;
  const added = shuffled(Object.entries(others), thread.id, ([name]) => name)
    .slice(0, thread.fullBook ? MAX_RULES - own : OTHER_RULES)
    .map(([name, text]) => [name, { for: assignee, text, must: [], may: [] }]);
  return { ...thread, rules: { ...thread.rules, ...Object.fromEntries(added) } };
}

interface Choice {
  /** Threads, or kinds of thread, with commas between them. */
  only?: string | undefined;
  sample?: string | undefined;
  seed?: string | undefined;
}

/** In shuffled order. A sample keeps the proportion of threads with a lesson, since the score needs both sorts. */
export function chooseThreads(threads: Thread[], { only, sample, seed = "1" }: Choice): Thread[] {
  const named = shuffled(only === undefined ? threads : threadsNamed(threads, only), seed, ({ id }) => id);
  if (sample === undefined) return named;
  const size = Number(sample);
  if (!Number.isInteger(size) || size < 2 || size > named.length)
    refuse("BAD_INPUT", `--sample is "${sample}": give a whole number from 2 to ${named.length}.`);
  const teaching = named.filter(({ lessons }) => lessons.length > 0);
  const others = named.filter(({ lessons }) => lessons.length === 0);
  const share = Math.round((size * teaching.length) / named.length);
  const count = teaching.length > 0 && others.length > 0 ? Math.min(Math.max(share, 1), size - 1) : share;
  const kept = new Set([...teaching.slice(0, count), ...others.slice(0, size - count)]);
  return named.filter((thread) => kept.has(thread));
}

function threadsNamed(threads: Thread[], only: string): Thread[] {
  const names = only.split(",").map((name) => name.trim().toLowerCase());
  const known = [...new Set([...threads.map(({ kind }) => kind), ...threads.map(({ id }) => id)])];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined)
    refuse("BAD_INPUT", `--only names "${unknown}": choose from ${known.join(", ")}.`);
  return threads.filter(({ id, kind }) => names.includes(id) || names.includes(kind));
}
