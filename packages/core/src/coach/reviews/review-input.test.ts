import { expect, it } from "vitest";
import { reviewInput } from "./review-input.ts";

const parse = (file) => reviewInput.safeParse({ summary: "Done.", files: [{ path: "docs/a.md", ...file }] });

it("deletes a document with `delete`, since a tool's schema offers no null", () => {
  for (const file of [{ delete: true }, { content: null }])
    expect(parse(file).data?.files).toMatchObject([{ path: "docs/a.md", content: null }]);
  for (const file of [{}, { delete: false }, { delete: true, content: "Text" }])
    expect(parse(file).success).toBe(false);
});
