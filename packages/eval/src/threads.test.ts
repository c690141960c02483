import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { threads } from "@dugout/testkit/eval";
import { expect, it } from "vitest";
import { chooseThreads } from "./threads.ts";

const ids = (list) => list.map(({ id }) => id);
const lessons = threads.flatMap((thread) => thread.lessons);

it("has at least 60 threads, each with an id and a title of its own", () => {
  expect(threads.length).toBeGreaterThanOrEqual(60);
  expect(new Set(ids(threads)).size).toBe(threads.length);
  expect(new Set(threads.map(({ title }) => title)).size).toBe(threads.length);
});

it("shuffles the kinds among each other, and draws the same sample from the same seed", () => {
  const all = chooseThreads(threads, {});
  expect(ids(all).sort()).toEqual(ids(threads).sort());
  expect(all.filter(({ kind }, at) => kind === all[at - 1]?.kind).length).toBeLessThan(all.length / 4);
  const sample = (seed: string, size = "20") => chooseThreads(threads, { sample: size, seed });
  expect(ids(sample("a"))).toEqual(ids(sample("a")));
  expect(ids(sample("a"))).not.toEqual(ids(sample("b")));
  expect(sample("a")).toHaveLength(20);
  expect(sample("a", "2").filter((thread) => thread.lessons.length > 0)).toHaveLength(1);
  for (const size of ["1", "2.5", "many", "1000"]) expect(() => sample("a", size)).toThrow(/^--sample is/);
});

it("has send-backs in many threads that hold no lesson", () => {
  const others = threads.filter((thread) => thread.lessons.length === 0);
  const sentBack = others.filter(({ turns }) => turns.some(({ verb }) => verb === "returns"));
  expect(sentBack.length).toBeGreaterThan(others.length / 3);
});

it("does not give the right act away by its length", () => {
  const longest = lessons.filter(({ act, otherActs }) =>
    otherActs.every(({ length }) => length < act.length),
  );
  expect(longest.length).toBeLessThan(lessons.length * 0.4);
});

it("shares no run of five words between a lesson and any starter prompt", () => {
  const runsOf = (text: string) => {
    const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
    return words.slice(4).map((_, at) => words.slice(at, at + 5).join(" "));
  };
  const folder = join(import.meta.dirname, "../../../memory-repo");
  const prompts = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".md"),
  );
  const told = new Set(prompts.flatMap((name) => runsOf(readFileSync(join(folder, name), "utf8"))));
  expect(lessons.flatMap(({ example }) => runsOf(example)).filter((run) => told.has(run))).toEqual([]);
});
