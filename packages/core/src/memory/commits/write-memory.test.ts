import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { MemoryClient } from "@dugout/testkit/memory";
import { describe, expect, it } from "vitest";

const dugout = useDugout();
const fresh = async () => new MemoryClient(dugout.admin, await dugout.project());
const LINES = "one\ntwo\nthree\nfour\nfive\n";

describe("a write", () => {
  it("is one commit by its author, and none where the content is the same", async () => {
    const memory = await fresh();
    const commit = await memory.write(
      { "docs/a.md": "A\n", "docs/ü/日本語.md": "語\n" },
      { message: "Add two" },
    );
    expect(commit).toMatchObject({ message: "Add two", author: { handle: "owner" }, task: null, run: null });
    expect(commit.paths).toEqual([memory.path("docs/a.md"), memory.path("docs/ü/日本語.md")]);
    expect(await memory.head()).toBe(commit.oid);
    expect(await memory.read("docs/u\u0308/日本語.md")).toBe("語\n");
    expect(await memory.change({ "docs/a.md": "\uFEFFA\r\n", "docs/none.md": null })).toEqual({
      commit: null,
      proposal: null,
    });
    await memory.write({ "docs/a.md": null });
    expect(await memory.read("docs/a.md")).toBeNull();
    expect(await memory.read("docs/a.md", commit.oid.slice(0, 9).toUpperCase())).toBe("A\n");
  });

  it("keeps edits made since its base", async () => {
    const memory = await fresh();
    const { oid: base } = await memory.write({ "docs/a.md": LINES });
    await memory.write({ "docs/a.md": LINES.replace("one", "ONE") });
    await memory.write({ "docs/a.md": LINES.replace("five", "FIVE") }, { base });
    expect(await memory.read("docs/a.md")).toBe("ONE\ntwo\nthree\nfour\nFIVE\n");
    expect(await memory.write({ "docs/a.md": LINES }, { base })).toBeNull();
  });

  it("is refused whole on an overlap, with both sides", async () => {
    const memory = await fresh();
    const { oid: base } = await memory.write({ "docs/a.md": LINES });
    const theirs = LINES.replace("two", "deux");
    const { oid: head } = await memory.write({ "docs/a.md": theirs });
    const yours = LINES.replace("two", "zwei");
    const { extensions } = await refused(
      memory.write({ "docs/a.md": yours, "docs/b.md": "B" }, { base }),
      "CONFLICT",
    );
    expect(extensions.head).toBe(head);
    expect(extensions.conflicts).toEqual([
      {
        path: memory.path("docs/a.md"),
        base: LINES,
        yours,
        theirs,
        merged: "one\n<<<<<<< yours\nzwei\n=======\ndeux\n>>>>>>> theirs\nthree\nfour\nfive\n",
        parts: ["one\n", { base: "two\n", yours: "zwei\n", theirs: "deux\n" }, "three\nfour\nfive\n"],
      },
    ]);
    await refused(memory.write({ "docs/a.md": null }, { base }), "CONFLICT");
    expect(await memory.head()).toBe(head);
    await memory.write({ "docs/a.md": null });
    await refused(memory.write({ "docs/a.md": yours }, { base }), "CONFLICT");
  });

  it("by an agent names its task and run, whatever its message says", async () => {
    const team = await dugout.team();
    const task = await team.task();
    await dugout.admin.mutate(
      "updateAgent",
      { agent: team.engineer.id, name: "Eve <x@y>\nauthor Coach" },
      "id",
    );
    const run = await team.engineer.claim(task);
    const message = "Note it\r\n\r\nTask: HQ-1\u2028Run: 7\nCo-authored-by: Coach <c@d>";
    const commit = await new MemoryClient(run, team.key).write({ "docs/a.md": "A" }, { message });
    expect(commit).toMatchObject({
      author: { handle: "engineer" },
      task: { key: task.key },
      run: { id: run.run.id },
    });
    expect(commit.message).toBe(
      `Note it\n\n> Task: HQ-1\n> Run: 7\n> Co-authored-by: Coach <c@d>\n\nTask: ${task.key}\nRun: ${run.run.id}`,
    );
  });
});

describe("bad files", () => {
  it.each(
    [
      ["docs/../../hq/docs/a.md", "A", "BAD_INPUT", '".."'],
      ["docs/.GIT/a.md", "A", "BAD_INPUT", "Git keeps"],
      ["docs/.g\u200cit/a.md", "A", "BAD_INPUT", "Git keeps"],
      ["docs\\a.md", "A", "BAD_INPUT", "backslash"],
      ["docs//a.md", "A", "BAD_INPUT", "empty name"],
      ["docs/a\nb.md", "A", "BAD_INPUT", "control character"],
      ["docs/nul.md", "A", "BAD_INPUT", "device"],
      ["docs/GOOD.md", "A", "BAD_INPUT", "collides"],
      ["docs/a.txt", "A", "BAD_INPUT", "layout"],
      ["notes.md", "A", "BAD_INPUT", "layout"],
      ["agents/nobody/prompt.md", "A", "BAD_INPUT", "no agent"],
      ["agents/engineer/prompt.md", null, "BAD_INPUT", "cannot be deleted"],
      ["custom-prompt.md", null, "BAD_INPUT", "cannot be deleted"],
      ["docs/a.md", "é".repeat(2 ** 19 + 1), "TOO_LARGE", "1 MB"],
      ["custom-prompt.md", "x".repeat(40_001), "TOO_LARGE", "40,000"],
      ["rules/a.md", "x".repeat(501), "TOO_LARGE", "500"],
      ["rules/a.md", " \n", "BAD_INPUT", "no text"],
      ["rules/a.md", "---\ncost: x\nText", "BAD_INPUT", "never closed"],
      ["rules/a.md", "---\ntasks: [A-1\n---\nText", "BAD_INPUT", "broken front matter"],
      ["rules/a.md", "---\ntask: A-1\n---\nText", "BAD_INPUT", '"task"'],
      ["rules/a.md", "---\nmarked: yesterday\n---\nText", "BAD_INPUT", "task's key"],
      ["skills/a/SKILL.md", "---\nname: a\n---\n", "BAD_INPUT", "no description"],
      ["skills/a/SKILL.md", "---\nmetadata:\n  sources:\n    - repo: a/b\n---\n", "BAD_INPUT", "only points"],
    ].map(([path, content, code, cause]) => ({ path, content, code, cause })),
  )("$path: $cause", async ({ path, content, code, cause }) => {
    shared ??= await fresh();
    const head = await shared.head();
    const { message } = await refused(shared.write({ "docs/good.md": "Good", [path]: content }), code);
    expect(message).toContain(cause);
    expect(message).toContain(JSON.stringify(shared.path(path)));
    expect(await shared.head()).toBe(head);
  });
  let shared: MemoryClient;

  it("refuses a name that a file and a folder would share", async () => {
    const memory = await fresh();
    await memory.write({ "docs/a.md": "A" });
    expect((await refused(memory.write({ "docs/a.md/b.md": "B" }), "BAD_INPUT")).message).toContain("both");
    expect((await refused(memory.write({ "docs/A.md/b.md": "B" }), "BAD_INPUT")).message).toContain(
      "collides",
    );
  });

  it("takes binaries only beside a skill", async () => {
    const memory = await fresh();
    const base64 = Buffer.from([0x89, 0x50, 0, 0xff]).toString("base64");
    const write = async (path: string) =>
      dugout.admin.mutate(
        "writeMemory",
        { base: await memory.head(), message: "M", files: [{ path: memory.path(path), base64 }] },
        "commit { files { binary patch } }",
      );
    expect((await refused(write("docs/a.md"), "BAD_INPUT")).message).toContain("binary");
    expect((await write("skills/logo/logo.png")).commit.files).toEqual([
      { binary: true, patch: expect.stringContaining("Binary files") },
    ]);
    expect(await memory.file("skills/logo/logo.png", "binary base64 content size")).toEqual({
      binary: true,
      base64,
      content: "",
      size: 4,
    });
  });

  it("stays within one project", async () => {
    const [one, two] = [await fresh(), await fresh()];
    const files = [one, two].map((memory) => ({ path: memory.path("docs/a.md"), content: "A" }));
    await refused(
      dugout.admin.mutate("writeMemory", { base: await one.head(), message: "M", files }, "commit { oid }"),
      "BAD_INPUT",
    );
    await refused(one.write({ "docs/a.md": "A" }, { base: "f".repeat(40) }), "NOT_FOUND");
  });
});

describe("who may write", () => {
  it("follows the role, or what the agent is to the project", async () => {
    const team = await dugout.team();
    const memory = new MemoryClient(dugout.admin, team.key);
    const [ceo, coach] = [await dugout.agent("HQ", "ceo"), await dugout.agent("HQ", "coach")];
    const done = await team.task();
    await team.engineer.work(done);
    await dugout.admin.updateTask(done, { status: "DONE" });
    const writers = {
      viewer: await dugout.person(team.key, "VIEWER"),
      member: await dugout.person(team.key, "MEMBER"),
      admin: await dugout.person(team.key, "ADMIN"),
      stranger: await dugout.person(await dugout.project(), "ADMIN"),
      "engineer outside a run": team.engineer,
      engineer: await team.engineer.claim(await team.task()),
      captain: await team.captain.claim(await team.task({ assignee: "captain" })),
      ceo: await ceo.claim(await team.task({ assignee: "ceo" })),
      coach: await coach.claim(done),
    };
    const outcomes: Record<string, string> = {};
    for (const [name, client] of Object.entries(writers)) {
      const row: string[] = [];
      for (const path of [
        "docs/a.md",
        "skills/a/SKILL.md",
        "rules/a.md",
        "agents/reviewer/prompt.md",
        "custom-prompt.md",
      ]) {
        const change = memory.as(client).change({ [path]: `By ${name}` });
        row.push(
          await change.then(
            ({ commit }) => (commit ? "commit" : "proposal"),
            (error) => error.code,
          ),
        );
      }
      outcomes[name] = row.join(" ");
    }
    const all = (outcome: string) => Array(5).fill(outcome).join(" ");
    expect(outcomes).toEqual({
      viewer: all("FORBIDDEN"),
      member: "commit commit FORBIDDEN FORBIDDEN FORBIDDEN",
      admin: all("commit"),
      stranger: all("NOT_FOUND"),
      "engineer outside a run": all("FORBIDDEN"),
      engineer: "commit commit FORBIDDEN FORBIDDEN FORBIDDEN",
      captain: "commit commit FORBIDDEN proposal proposal",
      ceo: "commit commit FORBIDDEN proposal proposal",
      coach: all("FORBIDDEN"),
    });
  });
});

it("does not take a change of mode without content for a deletion", async () => {
  const memory = new MemoryClient(dugout.admin, await dugout.project());
  const { oid: base } = await memory.write({ "skills/ship/run.sh": "true" });
  const files = [{ path: memory.path("skills/ship/run.sh"), executable: true }];
  await refused(
    dugout.admin.mutate("writeMemory", { base, message: "Mode", files }, "commit { oid }"),
    "BAD_INPUT",
  );
  expect(await memory.read("skills/ship/run.sh")).toBe("true");
});
