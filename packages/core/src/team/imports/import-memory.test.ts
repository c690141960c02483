import { hash } from "node:crypto";
import { refused } from "@dugout/testkit/client";
import { removeTemporaryFolders } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { upload } from "@dugout/testkit/files";
import { startGitHost } from "@dugout/testkit/git-host";
import { MemoryClient } from "@dugout/testkit/memory";
import { afterAll, describe, expect, it } from "vitest";

afterAll(removeTemporaryFolders);
const dugout = useDugout();
const file = (fields: string, body = "Steps.\n") => `---\n${fields}\n---\n${body}`;
const fresh = async () => new MemoryClient(dugout.admin, await dugout.project());
const REPORT =
  "sourceCommit commit { oid subject } skipped { path reason } items { kind state to chosen notes files { path } }";

async function bring(memory: MemoryClient, input: object) {
  const report = await memory.client.mutate("importMemory", { project: memory.key, ...input }, REPORT);
  const by = (field: string) =>
    Object.fromEntries(report.items.map((item) => [item.to, String(item[field])]));
  return { ...report, states: by("state"), notes: by("notes") };
}
const folder = (files: Record<string, string>, more = {}) => ({
  name: "kit",
  files: Object.entries(files).map(([path, content]) => ({ path, content })),
  ...more,
});
async function gitHost() {
  const host = await startGitHost();
  dugout.onStop(host.stop);
  return host;
}

describe("a folder", () => {
  it("gives its skills, sub-agents and Cursor rules, and lists what it cannot", async () => {
    const memory = await fresh();
    const forms = file("name: acme-forms\ndescription: Use when: a form is due.");
    const input = folder({
      "skills/web/Forms_Kit/SKILL.md": forms,
      "skills/web/Forms_Kit/agents/grader.md": file("name: grader\ndescription: Part of the skill."),
      "skills/web/Forms_Kit/.env": "KEY=secret",
      "skills/web/Forms_Kit/what?.md": "Windows cannot hold this.",
      ".claude/skills/lint/SKILL.md": "Lints.",
      ".agents/skills/lint/SKILL.md": "Lints.",
      "other/lint/skill.md": "Lints another way.",
      "skills/torn/SKILL.md": "---\nname: torn\n",
      ".claude/agents/db.md": file(
        "name: DB Expert\ndescription: Use for: SQL\ntools: Read, Grep\nskills: acme-forms",
        "You tune queries.\n",
      ),
      ".claude/agents/reviewer.md": file("name: reviewer\ndescription: Reviews.", "You nitpick.\n"),
      ".claude/commands/ship.md": file("name: ship\ndescription: Ships."),
      ".cursor/rules/tabs.mdc": file("description:\nglobs:\nalwaysApply: true", "Indent with tabs.\n"),
      ".cursor/rules/react.mdc": file("description: React: hooks\nglobs: **/*.tsx", "Use hooks. ".repeat(60)),
      ".cursor/rules/manual.mdc": file("alwaysApply: false", "Only when asked.\n"),
      "README.md": "# Kit",
    });
    const head = await memory.head();
    const preview = await bring(memory, { ...input, preview: true });
    expect(await memory.head()).toBe(head);
    const { states, notes, skipped, commit } = await bring(memory, input);
    expect(states).toEqual(preview.states);
    expect(states).toEqual({
      "agents/db-expert": "NEW",
      "agents/reviewer": "CONFLICT",
      "rules/tabs.md": "NEW",
      "skills/forms-kit": "NEW",
      "skills/lint": "NEW",
      "skills/lint-2": "NEW",
      "skills/manual": "NEW",
      "skills/react": "NEW",
      "skills/torn": "REFUSED",
    });
    expect(commit.subject).toBe("Import 5 skills, 1 agent, 1 rule from kit");
    expect(notes["skills/torn"]).toContain("never closed");
    expect(notes["skills/forms-kit"]).toMatch(/Left out.*what\?\.md/);
    expect(notes["agents/db-expert"]).toContain("tools will not apply");
    expect(skipped.map(({ path }) => path)).toEqual([".claude/commands/ship.md"]);
    expect(await memory.read("skills/forms-kit/SKILL.md")).toBe(forms);
    expect(await memory.read("skills/forms-kit/.env")).toBeNull();
    expect(await memory.read("agents/reviewer/prompt.md")).not.toContain("nitpick");

    const expert = await memory.agent("db-expert", "name systemPrompt");
    expect(expert.name).toBe("DB Expert");
    expect(expert.systemPrompt).toMatch(/- Indent with tabs.*You tune queries.*a form is due/s);
    expect(expert.systemPrompt).not.toMatch(/Grep|skills\/lint/);
    const { systemPrompt } = await memory.agent("engineer", "systemPrompt");
    expect(systemPrompt).toContain("skills/react/SKILL.md: Read before working on **/*.tsx. React: hooks");
    expect(systemPrompt).not.toContain("skills/manual");
    expect((await bring(memory, input)).commit).toBeNull();
  });

  it("is updated as a diff that keeps what was edited, learned, deleted or declined here", async () => {
    const memory = await fresh();
    const text = (first: string, last = "last") => `${first}\n\nmiddle\n\n${last}\n`;
    const version = (first: string) => ({
      ...Object.fromEntries(
        ["plain", "merged", "clash", "deleted", "declined"].map((name) => [
          `${name}/SKILL.md`,
          text(`${name} ${first}`),
        ]),
      ),
      "agents/db.md": file("name: db\ndescription: SQL", text(first)),
    });
    const only = ["plain", "merged", "clash", "deleted", "gone", "agents"];
    await bring(
      memory,
      folder({ ...version("one"), "gone/SKILL.md": "Goes.", "plain/old.txt": "Old" }, { only }),
    );
    await memory.write({
      "skills/merged/SKILL.md": text("merged one", "ours"),
      "skills/clash/SKILL.md": text("ours"),
      "skills/deleted/SKILL.md": null,
      "agents/db/rules/learned.md": "Explain first.",
    });

    const second = await bring(memory, folder(version("two")));
    expect(second.states).toEqual({
      "agents/db": "UPDATED",
      "skills/plain": "UPDATED",
      "skills/merged": "UPDATED",
      "skills/clash": "CONFLICT",
      "skills/deleted": "DECLINED",
      "skills/declined": "DECLINED",
      "skills/gone": "GONE",
    });
    const read = (...names: string[]) =>
      Promise.all(names.map((name) => memory.read(`skills/${name}/SKILL.md`)));
    expect(await read("plain", "merged", "clash", "deleted", "declined", "gone")).toEqual([
      text("plain two"),
      text("merged two", "ours"),
      text("ours"),
      null,
      null,
      "Goes.",
    ]);
    expect(await memory.read("skills/plain/old.txt")).toBeNull();
    expect((await memory.agent("db", "systemPrompt")).systemPrompt).toMatch(/two\n.*Explain first/s);

    await bring(memory, folder(version("three"), { replace: ["clash", "gone"] }));
    expect(await read("merged", "clash", "gone")).toEqual([
      text("merged three", "ours"),
      text("clash three"),
      null,
    ]);
    expect((await bring(memory, folder(version("three")))).commit).toBeNull();
    await refused(bring(memory, folder(version("three"), { only: ["nope"] })), "NOT_FOUND");
  });

  it("leaves the Coach half of the roster's rules, and is refused to all but admins", async () => {
    const memory = await fresh();
    const rules = Array.from({ length: 30 }, (_, n) => [`${n}.mdc`, file("globs: *.go", `Rule ${n}.`)]);
    const input = folder(Object.fromEntries(rules));
    await refused(bring(memory.as(await dugout.person(memory.key, "MEMBER")), input), "FORBIDDEN");
    expect((await bring(memory, input)).commit.subject).toBe("Import 20 skills, 10 rules from kit");
    expect((await bring(memory, input)).commit).toBeNull();
    const { id } = await upload(dugout.admin, memory.key, "kit", "no gzip");
    expect((await refused(bring(memory, { name: "kit", upload: id }), "BAD_INPUT")).message).toContain(
      "gzipped",
    );
    await refused(bring(memory, folder({ "README.md": "Nothing here." })), "BAD_INPUT");
  });
});

describe("a Git URL", () => {
  it("gives a Paperclip package with its reporting lines, and the skills that it points to", async () => {
    const [host, elsewhere, memory] = [await gitHost(), await gitHost(), await fresh()];
    const real = file("name: plan\ndescription: Plans a trip.", "The real steps.\n");
    const pinned = await host.publish("maker/tools", {
      "kit/plan/SKILL.md": real,
      "kit/plan/run.sh": "true\n",
      "secret.md": "No.",
    });
    await host.publish("maker/tools", { "kit/plan/SKILL.md": "A later version." });
    const pointer = (...lines: string[]) =>
      file(
        `description: A stub.\nmetadata:\n  sources:\n    - ${[...lines, "usage: referenced"].join("\n      ")}`,
        "A stub.\n",
      );
    const there = [`repo: ${host.url}/maker/tools`, "path: kit/plan/SKILL.md", `commit: ${pinned}`];
    const commit = await host.publish("acme/companies", {
      "travel/COMPANY.md": file("name: Travel\ndescription: Trips\nslug: travel", "We plan trips.\n"),
      "travel/agents/ceo/AGENTS.md": file("name: CEO\nreportsTo: null", "You lead.\n"),
      "travel/agents/booker/AGENTS.md": file(
        "name: Booker\nreportsTo: ceo\nskills:\n  - plan",
        "You book.\n",
      ),
      "travel/agents/booker/SOUL.md": "Be kind.\n",
      "travel/teams/all/TEAM.md": file("name: All\ndescription: Everyone"),
      "travel/skills/plan/SKILL.md": pointer(...there, `sha256: ${hash("sha256", real)}`, "license: MIT"),
      "travel/skills/forged/SKILL.md": pointer(...there, `sha256: ${"0".repeat(64)}`),
      "travel/skills/inside/SKILL.md": pointer(`url: ${elsewhere.url}/a/b/blob/main/SKILL.md`),
      "travel/skills/outside/SKILL.md": pointer("kind: local-file", "path: ../../../other/SKILL.md"),
      "travel/skills/adapted/SKILL.md": pointer(...there) + "Our own steps. ".repeat(100),
      "travel/skills/linked/SKILL.md": "Has links.",
      "travel/skills/linked/common": { link: "../../common" },
      "travel/skills/linked/out.txt": { link: "../../../../../maker/tools/secret.md" },
      "travel/common/a.txt": "Common",
      "other/SKILL.md": "Another package's.",
    });

    const { states, notes, skipped, sourceCommit } = await bring(memory, {
      url: `${host.url}/acme/companies/tree/main/travel`,
    });
    const ceo = `${memory.key.toLowerCase()}-ceo`;
    expect(sourceCommit).toBe(commit);
    expect(states).toEqual({
      "agents/booker": "NEW",
      [`agents/${ceo}`]: "NEW",
      "docs/agents/booker/SOUL.md": "NEW",
      "docs/travel.md": "NEW",
      "skills/plan": "NEW",
      "skills/adapted": "NEW",
      "skills/linked": "NEW",
      "skills/forged": "REFUSED",
      "skills/inside": "REFUSED",
      "skills/outside": "REFUSED",
    });
    expect(notes).toMatchObject({
      "skills/plan": expect.stringContaining(`${pinned} (MIT)`),
      "skills/forged": expect.stringContaining("checksum"),
      "skills/inside": expect.stringContaining("not a public host"),
      "skills/outside": expect.stringContaining("outside its source"),
    });
    expect(elsewhere.requests).toBe(0);
    expect(skipped.map(({ path }) => path).sort()).toEqual(["skills/linked/out.txt", "teams/all/TEAM.md"]);
    expect(await memory.read("skills/plan/SKILL.md")).toBe(real);
    expect(await memory.read("skills/adapted/SKILL.md")).toContain("Our own steps.");
    expect(await memory.file("skills/plan/run.sh", "executable")).toEqual({ executable: true });
    expect(await memory.read("skills/linked/common/a.txt")).toBe("Common");
    const booker = await memory.agent("booker", "manager { handle } systemPrompt");
    expect(booker.manager.handle).toBe(ceo);
    expect(booker.systemPrompt.match(/skills\/.*/g)).toEqual(["skills/plan/SKILL.md: Plans a trip."]);

    await host.publish("acme/companies", { "travel/common/a.txt": "Changed" });
    const [{ url }] = (await memory.project("memorySources { url }")).memorySources;
    expect((await bring(memory, { url, sourceCommit, only: ["linked"] })).commit).toBeNull();
    expect((await bring(memory, { url, only: ["linked"] })).commit.subject).toMatch(
      /^Update 1 skill from travel in http/,
    );
  });

  it("reaches a private address only for a global admin, follows no redirect from it, and stores no token", async () => {
    const [host, elsewhere, memory] = [await gitHost(), await gitHost(), await fresh()];
    await host.publish("acme/one", { "SKILL.md": file("name: solo\ndescription: The whole repository.") });
    const url = `${host.url}/acme/one`;
    const admin = memory.as(await dugout.person(memory.key, "ADMIN"));
    for (const each of [url, url.replace("127.0.0.1", "localhost")])
      await refused(bring(admin, { url: each }), "FORBIDDEN");
    await refused(bring(memory, { url: `file://${dugout.dataDir}` }), "BAD_INPUT");
    expect(host.requests).toBe(0);

    expect((await bring(memory, { url: url.replace("//", "//me:hunter2@") })).states).toEqual({
      "skills/solo": "NEW",
    });
    const [{ paths, message }] = await memory.history();
    const record = await memory.read(
      paths.find((path) => path.endsWith(".json")).slice(memory.folder.length + 1),
    );
    expect(record).toContain(url);
    expect(record + message).not.toContain("hunter2");

    await refused(bring(memory, { url, ref: "no-such-branch" }), "UNAVAILABLE");
    host.redirect = elsewhere.url;
    expect((await refused(bring(memory, { url }), "FORBIDDEN")).message).toContain("leads on to");
    expect(elsewhere.requests).toBe(0);
  });
});
