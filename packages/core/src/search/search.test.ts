import { refused } from "@dugout/testkit/client";
import { runSql } from "@dugout/testkit/cluster";
import { useDugout } from "@dugout/testkit/dugout";
import { MemoryClient } from "@dugout/testkit/memory";
import fc from "fast-check";
import { expect, it } from "vitest";
import { atOnce } from "../kernel/index.ts";
import { fold, foldLong } from "./fold.ts";

const dugout = useDugout();

const SEARCH = `query ($text: String!, $project: String, $first: Int) {
  search(text: $text, project: $project, first: $first) { task { key } comment { id } file { path } excerpt } }`;
const hits = (text, project?, client = dugout.admin, first?) => client.ask(SEARCH, { text, project, first });
const found = async (text, project?, client?) =>
  (await hits(text, project, client)).map((hit) => hit.task?.key ?? hit.file.path);
const file = async (project, input) => (await dugout.admin.createTask({ project, ...input }, "key")).key;

it("finds a word in titles first, then in the three texts and files, then in comments", async () => {
  const project = await dugout.project();
  const inTitle = await file(project, { title: "Feed the quokka" });
  const inDescription = await file(project, { description: "A quokka is small" });
  const inRules = await file(project, { rules: "Never pet the quokka" });
  const inSummary = await file(project, {});
  await dugout.admin.updateTask(inSummary, { summary: "The quokka sleeps" });
  const inComment = await file(project, {});
  await dugout.admin.comment(inComment, "Has the quokka eaten?");
  const newest = await dugout.admin.comment(inComment, "The quokka has eaten");
  await dugout.admin.comment(inTitle, "quokka again");
  await file(project, { title: "Something else" });
  const memory = new MemoryClient(dugout.admin, project);
  await memory.write({ "docs/animals.md": "# Animals\n\nThe quokka smiles." });

  const all = [inTitle, memory.path("docs/animals.md"), inSummary, inRules, inDescription, inComment];
  expect(await found("quokka", project)).toEqual(all);
  const shown = await hits("quokka", project);
  expect(shown[1].excerpt).toBe("# Animals The quokka smiles.");
  expect(shown[5]).toMatchObject({ comment: { id: newest.id }, excerpt: "The quokka has eaten" });
  expect(await hits("quokka", project, dugout.admin, 2)).toHaveLength(2);
});

it.each([
  ["Refactor the Authentication", "THENTIC"],
  ["Refactor the Authentication", "authentication  refactor"],
  ["A new UI kit", "ui"],
  ["Port it to C++", "c++"],
  ["Call user_id.parse()", "id.parse"],
  ["100% done", "100%"],
  ["修复数据库连接问题", "数据"],
  ["修复数据库连接问题", "库"],
  ["升级React版本", "react版"],
  ["ログイン画面を直す", "ﾛｸﾞｲﾝ"],
  ["로그인을 고치기", "로그"],
  ["แก้ไขหน้าเข้าสู่ระบบ", "ระบบ"],
  ["Исправить ОШИБКУ", "ошибк"],
  ["Ο ΔΡΌΜΟΣ", "δρομος"],
  ["Die Straße sperren", "STRASSE"],
  ["İstanbul ılık", "istanbul ILIK"],
  ["Café menu", "cafe\u0301"],
  ["Café menu", "cafe"],
  ["إصلاح الصَّفحة", "صفحة"],
  ["תיקון הדף", "יקון"],
  ["लॉगिन पृष्ठ सुधारें", "पृष्ठ"],
  ["Ship it 🚀", "🚀"],
])("finds %j by %j", async (title, text) => {
  const key = await file("HQ", { title, status: "BACKLOG" });
  expect(await found(text, "HQ")).toContain(key);
});

it("takes every sign as itself, and wants every word and each quoted phrase", async () => {
  const project = await dugout.project();
  const key = await file(project, { title: "zebra crossing painted" });
  await file(project, { title: "crossing a zebra" });
  for (const text of ["ze%ra", "zeb_a", "zebra\\", "zebra giraffe", "' OR 1=1 --", " ", "\0", "\ud800"]) {
    expect(await found(text, project), text).toEqual([]);
  }
  expect(await found('"zebra crossing"', project)).toEqual([key]);
  await refused(hits("x".repeat(501)), "TOO_LARGE");
  await refused(hits("zebra", project, dugout.admin, 201), "TOO_LARGE");
});

it("finds a task by its key, before those that cite it", async () => {
  const project = await dugout.project();
  const key = await file(project, {});
  const citing = await file(project, { title: `Follow up on ${key}` });
  expect(await found(` ${key.toLowerCase()} `)).toEqual([key, citing]);
  expect((await found("#1", project))[0]).toBe(key);
});

it("follows edits and deletions at once", async () => {
  const project = await dugout.project();
  const memory = new MemoryClient(dugout.admin, project);
  const key = await file(project, { title: "walrus" });
  await memory.write({ "docs/a.md": "walrus" });
  expect(await found("walrus", project)).toHaveLength(2);
  await dugout.admin.updateTask(key, { title: "narwhal" });
  await memory.write({ "docs/a.md": null, "docs/narwhal.md": "Nothing yet" });
  expect(await found("walrus", project)).toEqual([]);
  expect((await found("narwhal", project)).sort()).toEqual([key, memory.path("docs/narwhal.md")]);
});

it("shows nothing of a project in which one holds no role", async () => {
  const [open, secret] = [await dugout.project(), await dugout.project()];
  const viewer = await dugout.person(open, "VIEWER");
  const visible = await file(open, { title: "pangolin" });
  const hidden = await file(secret, { title: "pangolin" });
  await dugout.admin.comment(await file(secret, {}), "pangolin");
  await new MemoryClient(dugout.admin, secret).write({ "docs/a.md": "pangolin" });
  expect(await found("pangolin", null, viewer)).toEqual([visible]);
  expect(await found(hidden, null, viewer)).toEqual([]);
  await refused(hits("pangolin", secret, viewer), "NOT_FOUND");
});

it("cuts the excerpt around the match, however it is spelled", async () => {
  const project = await dugout.project();
  await file(project, { description: `${"🙂 filler ".repeat(900)}the Crème brûlée${" more".repeat(900)}` });
  for (const text of ["brûlée", "BRULEE", "more"]) {
    const [{ excerpt }] = await hits(`"${text}"`, project).then((all) => all.filter((hit) => hit.task));
    expect(excerpt).toMatch(/^….*brûlée more.*…$/);
    expect(excerpt.isWellFormed()).toBe(true);
  }
});

it("gets through a file that is a heap of marks on one letter", async () => {
  const memory = new MemoryClient(dugout.admin, await dugout.project());
  await memory.write({ "docs/marks.md": `a${"\u0483\u20e8".repeat(200_000)} zalgo` });
  expect(await found("zalgo", memory.key)).toEqual([memory.path("docs/marks.md")]);
});

it("finds any text by any of its stretches of three letters or more", async () => {
  const project = await dugout.project();
  const letters = fc.constantFrom(..."abcßÉéİıΣςжЖ数据库한글ก5");
  const word = fc.array(letters, { minLength: 3, maxLength: 6 }).map((each) => each.join(""));
  const property = fc.asyncProperty(fc.string({ unit: "grapheme" }), word, async (around, text) => {
    const key = await file(project, { description: `${around} ${text}xyz ${around}` });
    expect((await hits(text, project, dugout.admin, 200)).map((hit) => hit.task?.key)).toContain(key);
  });
  await fc.assert(property, { seed: 4, numRuns: 30 });
});

it("builds an emptied index again, with several searches at once", async () => {
  const project = await dugout.project();
  const key = await file(project, { title: "okapi" });
  expect(await found("okapi")).toEqual([key]);
  await dugout.restart(() => runSql(dugout.settings.databaseUrl, 'TRUNCATE "SearchText", "SearchCursor"'));
  expect(await Promise.all([found("okapi"), found("okapi"), found("okapi")])).toEqual([[key], [key], [key]]);
});

it("finds what is typed with curled quotes or with a sentence's punctuation, however the text has them", async () => {
  const project = await dugout.project();
  const plain = await file(project, { title: "Mend invoice rounding in the customer's cart for a zebra" });
  const curled = await file(project, { title: "The customer’s cart: rounding an invoice in C++" });
  for (const [text, keys] of [
    ["customer’s cart", [curled, plain]],
    ["customer's cart", [curled, plain]],
    ["“invoice rounding”", [plain]],
    ["“invoice roun", [curled, plain]],
    ["zebra,", [plain]],
    ["(zebra) — cart?", [plain]],
    ["c++,", [curled]],
    [`${plain}.`, [plain]],
  ])
    expect(await found(text, project), text).toEqual(keys);
});

it("pages through titles, texts and comments, and repeats no hit when a new one comes first", async () => {
  const project = await dugout.project();
  for (const input of [{ title: "Okapi" }, { description: "Okapi" }, {}, { title: "Okapi" }, {}])
    await dugout.admin.comment(await file(project, input), "An okapi");
  const whole = await found("okapi", project);
  const page = (after) =>
    dugout.admin.ask(
      `query ($after: String) { search(text: "okapi", project: "${project}", first: 2, after: $after) { cursor task { key } } }`,
      { after },
    );
  const paged = await page(null);
  await file(project, { title: "Another okapi" });
  for (let count = 0; count < 2; count++) paged.push(...(await page(paged.at(-1).cursor)));
  expect(paged.map(({ task }) => task.key)).toEqual(whole);
  expect(whole).toHaveLength(5);
  await refused(page("next"), "BAD_INPUT");
});

it("indexes every file of a commit and every comment, however many batches they take", async () => {
  const project = await dugout.project();
  const memory = new MemoryClient(dugout.admin, project);
  const filler = "Él filler, ".repeat(8000);
  const names = Array.from({ length: 14 }, (_, n) => `docs/${n}.md`);
  await memory.write(Object.fromEntries(names.map((name) => [name, `${filler}Tapír ${name}`])));
  await memory.write({ "docs/3.md": "Nothing", "docs/4.md": null, "docs/later.md": "A tapir" });
  const keys = [];
  for (let n = 0; n < 7; n++) {
    keys.push(await file(project, {}));
    await dugout.admin.comment(keys[n], `${filler}tapir`);
  }
  const kept = [...names.filter((name) => !/\/[34]\./.test(name)), "docs/later.md"];
  const all = await hits("tapir", project);
  expect(all.map((hit) => hit.task?.key ?? hit.file.path).sort()).toEqual(
    [...kept.map((name) => memory.path(name)), ...keys].sort(),
  );
  for (const { excerpt } of all) expect(excerpt).toMatch(/tap[ií]r/i);
});

it("folds a long text in pieces as it would whole", () => {
  const property = fc.property(
    fc.string({ unit: "grapheme" }),
    fc.constantFrom(..." \n,.，。"),
    fc.string({ unit: "binary" }),
    (a, cut, b) => {
      const text = `${"x".repeat(16_384)}${a}${cut}${b}`;
      expect(atOnce(foldLong(text))).toBe(fold(text));
    },
  );
  fc.assert(property, { seed: 4, numRuns: 200 });
});

it("searches few projects and many alike", async () => {
  const project = await dugout.project();
  const keys = [await file(project, { title: "A numbat" }), await file(project, {})];
  await dugout.admin.comment(keys[1], "The numbat");
  const projects = await dugout.admin.ask("{ projects { key } }");
  for (let count = projects.length; count <= 20; count++) await dugout.project();
  expect([await found("numbat", project), await found("numbat")]).toEqual([keys, keys]);
});
