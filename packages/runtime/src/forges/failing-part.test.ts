import { expect, test } from "vitest";
import { failingPart, failingPartOf } from "./failing-part.ts";

const noise = (count: number, line = "✓ reports an error when the cart is empty") => Array(count).fill(line);

test("of a job on GitHub it keeps the fault and the end of the step, and not the clearing up", () => {
  const lines = [
    "##[group]Run npm test",
    ...noise(500),
    "\x1b[31mFAIL\x1b[0m cart.test.ts > sums",
    "expected 999, got 9.99",
    ...noise(500),
    "##[error]Process completed with exit code 1.",
    ...noise(200, "Post job cleanup."),
  ];
  const part = failingPart(lines.map((line) => `2030-01-07T09:00:00.1234567Z ${line}\r`).join("\n"));
  expect(part).toContain("\nFAIL cart.test.ts > sums\nexpected 999, got 9.99\n");
  expect(part).toMatch(/^\[…\]\n.*\[…\]\n.*exit code 1\.$/s);
  expect(part).not.toMatch(/cleanup|2030/);
});

test("of a job on GitLab it drops the marks of sections, and all but the last drawing of a progress bar", () => {
  const log =
    "section_start:1:step_script\r\x1b[0K$ make\n10%\r50%\r100%\nsection_end:2:step_script\r\x1b[0KERROR: Job failed\n";
  expect(failingPart(log)).toBe("$ make\n100%\nERROR: Job failed");
});

test.each([
  ["faults only", "error: no\n".repeat(600_000)],
  ["one line", `x${"😀".repeat(3_000_000)}`],
])("a huge log of %s comes out short and whole", async (_, log) => {
  const part = await failingPartOf(new Response(log).body);
  expect([part.length > 100, part.length < 6000, part.isWellFormed()]).toEqual([true, true, true]);
});
