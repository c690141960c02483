import { useDugout } from "@dugout/testkit/dugout";
import { damaged, fuzz } from "@dugout/testkit/fuzz";
import { csv, gh, gitHubComments, gitHubRest, jira, linear, trello } from "@dugout/testkit/import-samples";
import { importAs } from "@dugout/testkit/imports";
import { expect, it } from "vitest";
import { Refusal } from "../kernel/index.ts";
import { readFiles } from "./read-files.ts";

const dugout = useDugout();

const files = damaged(
  [
    csv(jira),
    csv(linear, { separator: ";" }),
    Buffer.from(`\ufeff${csv(jira, { separator: "\t" })}`, "utf16le"),
    "Title,Due,Done,Parent\nA,14/03/2027,,B\nB,46460,x,A",
    ...[gh, [...gitHubRest, ...gitHubComments], trello].map((json) => JSON.stringify(json)),
  ],
  [
    ",",
    ";",
    "{",
    "}",
    "[",
    "]",
    "|",
    "{code}",
    "{{",
    "*",
    "_",
    "!",
    "9999",
    "03/04/27",
    "\\u0000",
    "\\ud800",
    "BIKE-1",
  ],
);
const CLEAR = /^(BAD_INPUT|TOO_LARGE): .*damaged.*[.?]$/s;

it("reads a damaged file in any pieces, or refuses it in a sentence that names it", async () => {
  await fuzz(files, 400, async (bytes) => {
    const read = async (step: number): Promise<unknown> => {
      async function* pieces(start = 0, end = bytes.length) {
        for (let at = start; at < Math.min(end, bytes.length); at += step)
          yield bytes.subarray(at, Math.min(end, at + step));
      }
      try {
        const { records } = await readFiles([{ name: "damaged", size: bytes.length, bytes: pieces }], {
          dateOrder: null,
          timeZone: "UTC",
        });
        const all: unknown[] = [];
        for await (const record of records) all.push(record);
        return all;
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        expect(`${error.code}: ${error.message}`).toMatch(CLEAR);
        return "refused";
      }
    };
    expect(await read(251)).toEqual(await read(bytes.length));
  });
});

it("stores whatever it has read of a damaged file, and adds nothing the second time", async () => {
  let key = await dugout.project();
  await fuzz(files, 25, async (damaged) => {
    const first = await importAs(dugout.admin, key, { damaged }).catch((error) => {
      expect(error.message).toMatch(CLEAR);
    });
    if (!first) return;
    expect(Object.values((await importAs(dugout.admin, key, { damaged })).added)).toEqual([0, 0, 0, 0, 0]);
    key = await dugout.project();
  });
});
