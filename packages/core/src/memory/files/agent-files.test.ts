import { useDugout } from "@dugout/testkit/dugout";
import { MemoryClient } from "@dugout/testkit/memory";
import { toolsOf } from "@dugout/testkit/tools";
import { expect, it } from "vitest";

const dugout = useDugout();
const LINES = "one\ntwo\nthree\nfour\nfive\n";

/** A running agent's two tools. Each answers with what the model would read. */
async function working(files: Record<string, string>) {
  const team = await dugout.team();
  const memory = new MemoryClient(dugout.admin, team.key);
  await memory.write(files);
  const { token } = await team.engineer.claim(await team.task());
  const call = await toolsOf(dugout, token);
  return {
    memory,
    read: (path?: string) => call("read_memory", { path }),
    write: (input: object) => call("write_memory", { path: "docs/a.md", message: "Edit", ...input }),
  };
}

it("loads a skill on demand, with the names of its further files", async () => {
  const { memory, read } = await working({
    "skills/deploy/SKILL.md": "---\nname: deploy\ndescription: Ships.\n---\nTag first.",
    "skills/deploy/scripts/tag.sh": "git tag",
  });
  expect(await read("skills/deploy")).toMatch(/Tag first\..*scripts\/tag\.sh/s);
  expect(await read("skills/deploy/scripts/tag.sh")).toContain("git tag");
  expect(await read()).toContain(`${memory.folder}/skills/\n`);
  expect(await read("docs/none.md")).toContain("does not exist");
  expect(await read("projects/hq/custom-prompt.md")).toContain("There is no project");
  expect(await read("../hq/custom-prompt.md")).toContain('".."');
});

it("lets an agent write a file again and again, and never over what a person wrote meanwhile", async () => {
  const { memory, read, write } = await working({ "docs/a.md": LINES });
  for (const word of ["uno", "eins", "one", "un"]) {
    await write({ content: LINES.replace("one", word) });
    expect(await memory.read("docs/a.md")).toBe(LINES.replace("one", word));
  }

  await memory.write({ "docs/a.md": "un\ntwo\nthree\nfour\nFIVE\n" });
  await write({ content: "un\ntwo\n3\nfour\nfive\n" });
  await write({ content: "1\ntwo\n3\nfour\nfive\n" });
  expect(await memory.read("docs/a.md")).toBe("1\ntwo\n3\nfour\nFIVE\n");

  expect(await write({ content: "1\ntwo\n3\nfour\n5\n" })).toContain("<<<<<<< yours\n5\n=======\nFIVE\n");
  expect(await write({ delete: true })).toContain("overlap");
  const [, base] = /base (\w{40})/.exec(await read("docs/a.md"));
  await write({ content: "Anew\n", base });
  expect(await memory.read("docs/a.md")).toBe("Anew\n");
});

it("writes a file that was moved during the run where it lies now, and says so", async () => {
  const { memory, write } = await working({ "docs/a.md": LINES });
  await memory.move("docs/a.md", "docs/b.md");
  expect(await write({ content: "Anew\n" })).toMatch(/at \S+docs\/b\.md, where the file has been moved\.$/);
  expect([await memory.read("docs/a.md"), await memory.read("docs/b.md")]).toEqual([null, "Anew\n"]);
});

it("replaces a passage that the file holds once, as plain text", async () => {
  const { memory, write } = await working({ "docs/a.md": LINES });
  expect(await write({ replace: { old: "t", new: "T" } })).toContain("2 times");
  expect(await write({ content: "A", delete: true })).toContain("exactly one");
  await write({ replace: { old: "two\r\nthree", new: "$& $1" } });
  expect(await memory.read("docs/a.md")).toBe("one\n$& $1\nfour\nfive\n");
});

it("says so where the file is not what the agent wrote, because later edits were kept", async () => {
  const { memory, read, write } = await working({ "docs/a.md": LINES });
  expect(await write({ content: LINES })).toBe("The file already holds this.");
  await memory.write({ "docs/a.md": `${LINES}six\n`, "docs/b.md": "New" });
  expect(await write({ content: LINES })).toMatch(/^Nothing changed\..* were kept/);
  expect(await write({ path: "docs/b.md", delete: true })).toMatch(/^Nothing changed\..* were kept/);
  expect(await write({ content: LINES.replace("one", "1") })).toMatch(/^Committed.* were kept/);
  const [, base] = /base (\w{40})/.exec(await read("docs/a.md"));
  expect(await write({ content: LINES, base })).toMatch(/^Committed as \w+\.$/);
});
