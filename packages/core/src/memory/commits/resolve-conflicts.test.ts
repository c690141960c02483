import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { MemoryClient } from "@dugout/testkit/memory";
import { expect, it } from "vitest";

const dugout = useDugout();
const fresh = async () => new MemoryClient(dugout.admin, await dugout.project());

it("merges two people's edits of neighbouring lines", async () => {
  const memory = await fresh();
  const { oid: base } = await memory.write({ "docs/a.md": "one\ntwo" });
  await memory.write({ "docs/a.md": "one\ntwo\nthree" });
  await memory.write({ "docs/a.md": "one\n2" }, { base });
  await memory.write({ "docs/a.md": "1\ntwo" }, { base });
  expect(await memory.read("docs/a.md")).toBe("1\n2\nthree");
});

it("keeps a rule readable when both sides add the same field in different places", async () => {
  const memory = await fresh();
  const rule = (fields: string) => ({ "rules/a.md": `---\n${fields}\n---\n\nBe brief.\n` });
  const { oid: base } = await memory.write(rule("tasks: [A-1]"));
  await memory.write(rule("cost: Time\ntasks: [A-1]"));
  await refused(memory.write(rule("tasks: [A-1]\ncost: Money"), { base }), "CONFLICT");
});

it("reverts past an overlap with a resolution, which does not override an edit made since", async () => {
  const memory = await fresh();
  await memory.write({ "docs/a.md": "Monday\n\nEnd\n" });
  const { oid } = await memory.write({
    "docs/a.md": "Tuesday\n\nEnd\n",
    "docs/b.md": "B\n",
    "docs/c.md": "C\n",
    "docs/d.md": "D\n",
  });
  const { oid: base } = await memory.write({
    "docs/a.md": "Friday\n\nEnd\n",
    "docs/b.md": "B2\n",
    "docs/c.md": "C2\n",
  });
  const files = [
    { path: memory.path("docs/a.md"), content: "Monday\nFriday\n\nEnd\n" },
    { path: memory.path("docs/b.md"), keep: "YOURS" },
    { path: memory.path("docs/c.md"), keep: "THEIRS" },
  ];
  const revert = (answers: object[]) => memory.revert(oid, undefined, { base, files: answers });
  await refused(revert(files.slice(1)), "CONFLICT");
  await refused(revert([...files, { path: memory.path("docs/e.md"), content: "E" }]), "BAD_INPUT");
  await refused(revert([{ ...files[0], keep: "YOURS" }]), "BAD_INPUT");
  await memory.write({ "docs/a.md": "Friday\n\nThe end\n", "docs/b.md": "B3\n" });
  await refused(revert(files), "CONFLICT");
  await memory.write({ "docs/b.md": "B2\n" });

  expect(await revert(files)).toMatchObject({ kind: "REVERT" });
  expect(await Promise.all(["a", "b", "c", "d"].map((name) => memory.read(`docs/${name}.md`)))).toEqual([
    "Monday\nFriday\n\nThe end\n",
    null,
    "C2\n",
    null,
  ]);
});
