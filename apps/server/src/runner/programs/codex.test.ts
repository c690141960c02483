import { expect, test } from "vitest";
import { endingFor } from "./codex.ts";

const now = new Date(2030, 0, 7, 9, 30);

test.each([
  ["or try again at 3:05 PM.", new Date(2030, 0, 7, 15, 6)],
  ["Try again at Jan 12th, 2030 12:00 AM.", new Date(2030, 0, 12, 0, 1)],
  ["or try again at Feb 1st, 2030 9:59 AM.", new Date(2030, 1, 1, 10, 0)],
  ["Try again later.", null],
])("a limit that ends with %j resets at the end of that minute", (words, resetsAt) => {
  expect(endingFor(`You’ve hit your usage limit. ${words}`, now)).toMatchObject({
    status: "LIMITED",
    resetsAt,
  });
});
