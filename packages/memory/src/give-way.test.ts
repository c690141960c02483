import { afterEach, expect, it, vi } from "vitest";
import { fileVersion } from "./file-change.ts";
import { giveWay, inSlices } from "./give-way.ts";
import { patchOf } from "./patch.ts";

afterEach(() => vi.restoreAllMocks());

/** The most steps of a millisecond each that `run` takes within one turn of the event loop. */
async function longestStretch(run: (step: () => void) => Promise<unknown>) {
  let [now, last, longest, over] = [0, 0, 0, false];
  vi.spyOn(performance, "now").mockImplementation(() => now);
  const look = () => {
    [longest, last] = [Math.max(longest, now - last), now];
    if (!over) setImmediate(look);
  };
  setImmediate(look);
  await run(() => now++);
  over = true;
  look();
  await new Promise(setImmediate);
  return { longest, total: now };
}

it("shares one slice among all the work that is under way", async () => {
  const { longest, total } = await longestStretch((step) => {
    function* work() {
      for (let n = 0; n < 20; n++) yield void step();
    }
    return Promise.all(Array.from({ length: 50 }, () => inSlices(work())));
  });
  expect(total).toBe(1000);
  expect(longest).toBeLessThanOrEqual(10);
});

it("lets short work end before long work that began earlier", async () => {
  const ended = [];
  await longestStretch((step) => {
    const work = async (steps: number) => {
      for (let n = 0; n < steps; n++, step()) await giveWay();
      ended.push(steps);
    };
    const long = work(500);
    return Promise.all([long, new Promise(setImmediate).then(() => work(20))]);
  });
  expect(ended).toEqual([20, 500]);
});

it.each([
  [
    "a re-sorted table",
    Array.from({ length: 700 }, (_, n) => `${(n * 37) % 701}\n`),
    (lines) => lines.toSorted(),
  ],
  ["a very long file", Array(50_000).fill("\n"), (lines) => ["a\n", ...lines, "b\n"]],
])("can pause in the diff of %s", (_, lines, edit) => {
  const [before, after] = [lines, edit(lines)].map((each) => fileVersion(Buffer.from(each.join(""))));
  expect([...patchOf({ path: "a.md", before, after })].length).toBeGreaterThan(5);
});
