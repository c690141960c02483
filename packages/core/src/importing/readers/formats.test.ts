import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { csv, gh, gitHubComments, gitHubRest, jira, linear, trello } from "@dugout/testkit/import-samples";
import { importAs, importedBoard, noted } from "@dugout/testkit/imports";
import { describe, expect, it } from "vitest";

const dugout = useDugout();
const { admin } = dugout;
const NOTHING = { tasks: 0, comments: 0, labels: 0, parents: 0, blockers: 0 };

/** Every import here also shows that its preview was right, and that a second one adds nothing. */
async function imported(files: Record<string, unknown>, options = {}) {
  const key = await dugout.project();
  const preview = await importAs(admin, key, files, { ...options, preview: true });
  const report = await importAs(admin, key, files, options);
  expect(preview).toEqual({ ...report, preview: true });
  expect((await importAs(admin, key, files, options)).added).toEqual(NOTHING);
  return { key, report, board: await importedBoard(admin, key) };
}

it("reads Jira's CSV", async () => {
  const { report, board } = await imported(
    { "jira.csv": `\ufeff${csv(jira)}\r\n` },
    { timeZone: "Europe/Paris" },
  );
  expect(report).toMatchObject({
    format: "Jira CSV",
    added: { tasks: 6, comments: 3, labels: 2, parents: 3, blockers: 1 },
  });
  expect(board).toMatchObject({
    1: { parent: 2 },
    2: {
      title: "Rear brake squeals",
      description: "### Cause\n\n1. Check the **pads**\n\n```js\nconst pad_wear_mm = wear[0] * 2 * 3;\n```",
      status: "BACKLOG",
      priority: "URGENT",
      author: "Mechanic One",
      createdAt: "2027-02-03T23:20:00.000Z",
      imported: { key: "BIKE-2", status: "On the stand", assignee: "Mechanic Two" },
      labels: ["brakes", "rental"],
      parent: 3,
      thread: [
        ["2027-02-05T07:00", "Mechanic One", "Wet; and dry; both."],
        ["2027-02-05T11:30", "Mechanic Two", '@Mechanic One try "toe-in",\nthen ride.'],
        ["2027-02-03T23:20", "Unknown author", "No time or name; just words"],
      ],
    },
    3: { dueOn: "2027-03-31", subtaskCount: 2, openSubtaskCount: 2 },
    4: { status: "DONE", closedAt: "2027-02-07T08:00:00.000Z" },
    5: { parent: 3, blockedBy: [2], createdAt: "2027-02-14T15:14:00.000Z" },
    6: { status: "CANCELLED", parent: null },
  });
  expect(noted(report, /neither in the files/)).toEqual(["BIKE-6, a sub-task of 999"]);
  expect(noted(report, /Attachments/)).toEqual(["BIKE-2: pad.png at https://files.example/1"]);
  expect(noted(report, /Columns/)).toEqual(["Issue Type"]);
});

it("reads Linear's CSV", async () => {
  const { report, board } = await imported({ "linear.csv": csv(linear).replace(/,$/, "") });
  expect(report).toMatchObject({ format: "Linear CSV", added: { tasks: 5, parents: 1, blockers: 2 } });
  expect(board).toMatchObject({
    1: { parent: 2, labels: ["Dough", "Early shift"], priority: "HIGH", author: "baker@example.com" },
    2: {
      title: "@oven/timer drifts",
      description: "- by day\n- by night",
      createdAt: "2027-02-02T09:00:00.000Z",
    },
    3: { title: "'Rye' needs a sign", dueOn: "2027-03-19", blockedBy: [2, 4] },
    4: { status: "DONE", closedAt: "2027-02-08T09:00:00.000Z" },
    7: { status: "CANCELLED" },
  });
  expect(noted(report, /neither in the files/)).toEqual(["OVEN-3, blocked by VAN-7"]);
});

it("reads GitHub's issues from the REST API and from gh as the same tasks", async () => {
  const { key, report, board } = await imported({
    "comments.json": gitHubComments,
    "issues.json": gitHubRest,
  });
  expect(report.added).toEqual({ tasks: 6, comments: 2, labels: 1, parents: 2, blockers: 0 });
  expect(board).toMatchObject({
    2: { status: "DONE", parent: 1, author: "tenor", imported: { key: "Choir/songs#2" } },
    4: {
      thread: [
        ["2027-02-10T09:00", "alto", "Which?"],
        ["2027-02-11T09:00", "Unknown author", "All; and canons."],
      ],
    },
    5: { status: "CANCELLED", labels: ["size: long hard"] },
    7: { title: "Noël 🎄 in four parts", description: "Too high.\nLower it.", parent: null },
  });
  expect(report.notes.flatMap(({ where }) => where).sort()).toEqual([
    "Choir/songs#3",
    'Choir/songs#5: "size: long, hard" becomes "size: long hard"',
    "Choir/songs#7, a sub-task of Choir/robes#1",
    "Choir/songs#9: 2",
    "choir/songs#3: 1 comment",
  ]);
  expect((await admin.task(`${key}-5`, "labels { colour }")).labels).toEqual([{ colour: "RED" }]);

  expect((await importAs(admin, key, { "gh.json": gh })).added).toEqual({ ...NOTHING, blockers: 2 });
  const fromPowerShell = Buffer.from(
    `\ufeff${JSON.stringify(gh, null, 2).replaceAll("\n", "\r\n")}`,
    "utf16le",
  );
  expect((await imported({ "gh.json": fromPowerShell })).board).toEqual(await importedBoard(admin, key));
});

it("takes GitHub's comments after their issues, and says that they are missing until then", async () => {
  const { key, report } = await imported({ "issues.json": gitHubRest });
  expect(noted(report, /export does not hold/)).toEqual(["Choir/songs#4: 2 comments"]);
  const overlapping = JSON.stringify(gitHubComments) + JSON.stringify(gitHubComments.slice(1));
  expect((await importAs(admin, key, { "comments.json": overlapping })).added).toEqual({
    ...NOTHING,
    comments: 2,
  });
});

it("takes a comment once where several files of an import hold it", async () => {
  const gitHub = await imported({ "gh.json": gh, "a.json": gitHubComments, "b.json": gitHubComments });
  const boards = await imported({ "a.json": trello, "b.json": trello });
  expect([gitHub.report.added.comments, boards.report.added.comments]).toEqual([2, 2]);
});

it("reads Trello's JSON", async () => {
  const { report, board } = await imported({ "board.json": trello }, { timeZone: "Asia/Tokyo" });
  expect(report).toMatchObject({ format: "Trello JSON", added: { tasks: 5, comments: 2 } });
  expect(board).toMatchObject({
    1: { status: "BACKLOG", labels: ["red"], dueOn: "2027-03-26", createdAt: "2027-02-01T09:00:00.000Z" },
    2: {
      description: "### Kit\n\n- [x] Anchor\n- [ ] Horn",
      imported: { assignee: "The Skipper" },
      thread: [
        ["2027-02-03T09:00", "The Skipper", "Two buoys."],
        ["2027-02-04T09:00", "The Skipper", "Make it **three**."],
      ],
    },
    3: { title: "Hang flags", status: "DONE" },
  });
  expect(noted(report, /archived unfinished/)).toEqual(["#4", "#5"]);
  expect(noted(report, /export does not hold/)).toEqual(["#2: 3 comments"]);
});

it("reads any sheet with a column of titles, and tells its rows from another sheet's", async () => {
  const rows = [
    "ID;Task Name;Notes;Done;Tags;Deadline;Parent;Priority;Room",
    "1;Paint;Two coats;;walls, wet;14.03.2027;;P1;Hall",
    '2;Buy a 5" brush;;x;;soon;Paint;whenever;',
    "3;Paint;;no;;;1;;",
  ];
  const { key, report, board } = await imported({ "house.csv": rows.join("\n") });
  expect(board).toMatchObject({
    1: { description: "Two coats", labels: ["walls", "wet"], dueOn: "2027-03-14", priority: "HIGH" },
    2: { title: 'Buy a 5" brush', status: "DONE", parent: 1 },
    3: { status: "BACKLOG", parent: 1 },
  });
  expect(report.notes.flatMap(({ where }) => where)).toEqual(['2: "whenever"', '2: "soon"', "Room"]);
  expect((await importAs(admin, key, { "house.csv": "ID,Title\n1,Mow\n2,Rake" })).added.tasks).toBe(2);
  const { statuses } = await importAs(admin, key, { "bugs.csv": "Title,Resolution\nLeak,n/a\nDrip,None" });
  expect(statuses).toMatchObject([{ status: "BACKLOG", count: 2 }]);
  const list = "Title\nSweep, then mop\nDust\nDust\n";
  expect((await importAs(admin, key, { "list.txt": list })).sample.map(({ title }) => title)).toEqual([
    "Sweep, then mop",
    "Dust",
    "Dust",
  ]);
  expect((await importAs(admin, key, { "copy.txt": `${list}Dust` })).added.tasks).toBe(1);
});

describe("a file that has been saved again", () => {
  const utf16 = (text: string) => Buffer.from(text, "utf16le");
  const headings = (change: (text: string) => string) => (rows: string[][]) =>
    csv([rows[0].map(change), ...rows.slice(1)]);
  const ways: Record<string, (rows: string[][]) => unknown> = {
    "semicolons and LF": (rows) => csv(rows, { separator: ";", end: "\n" }),
    "tabs in UTF-16": (rows) => utf16(`\ufeff${csv(rows, { separator: "\t" })}`),
    "big-endian UTF-16 without a mark": (rows) => utf16(csv(rows)).swap16(),
    "Windows-1252": (rows) => Buffer.from(csv(rows), "latin1"),
    "CR alone, also in cells": (rows) => csv(rows).replace(/\r?\n/g, "\r"),
    "CRLF in cells": (rows) => csv(rows).replace(/\r?\n/g, "\r\n"),
    "Excel's line that names the separator": (rows) => `sep=|\r\n${csv(rows, { separator: "|" })}`,
    "a title and empty rows": (rows) =>
      csv([
        ["Summary"],
        ['Export of "today", all; of it'],
        [],
        rows[0],
        ["", ""],
        ...rows.slice(1),
        [],
        [" ", ""],
      ]),
    "headings in capitals": headings((text) => ` ${text.toUpperCase()} `),
    "headings with underscores": headings((text) => text.toLowerCase().replaceAll(" ", "_")),
    "the header again in the middle": (rows) =>
      `${csv(rows.slice(0, 3))}\r\n\ufeff${csv([rows[0], ...rows.slice(3)])}`,
    "rows in another order": (rows) => csv([rows[0], ...rows.slice(1).reverse()]),
  };

  it.each(Object.entries({ jira, linear }))("gives the same tasks of %s, and none twice", async (_, rows) => {
    const [empty, { key }] = [await dugout.project(), await imported({ "a.csv": csv(rows) })];
    const outcome = async (file: unknown) => {
      const { format, added, sample, statuses } = await importAs(
        admin,
        empty,
        { "b.csv": file },
        { preview: true },
      );
      return { format, added, sample, statuses };
    };
    const expected = await outcome(csv(rows));
    for (const [way, save] of Object.entries(ways)) {
      expect(await outcome(save(rows)), way).toEqual(expected);
      expect((await importAs(admin, key, { "b.csv": save(rows) })).added, way).toEqual(NOTHING);
    }
  });

  it("takes JSON in pages, in lines and as a search's answer", async () => {
    const key = await dugout.project();
    const [some, rest] = [gitHubRest.slice(0, 3), gitHubRest.slice(3)];
    const lines = gitHubRest.map((issue) => JSON.stringify(issue)).join("\n");
    for (const file of [
      `${JSON.stringify(some)}\n${JSON.stringify(rest)}[]`,
      [some, rest],
      lines,
      { total_count: 7, items: gitHubRest },
    ])
      expect((await importAs(admin, key, { "a.json": file }, { preview: true })).added).toMatchObject({
        tasks: 6,
        parents: 2,
      });
  });
});

it("asks which comes first where no date of the file shows it", async () => {
  const key = await dugout.project();
  const file = "Title,Created\nA,1/1/2027\nB,03/04/2027\n";
  const question = await refused(importAs(admin, key, { "a.csv": file }), "BAD_INPUT");
  expect(question.message).toBe(
    'BAD_INPUT: "03/04/2027" in row 3 of a.csv can be 3 April 2027 or 4 March 2027. Which is it?',
  );
  const read = async (text: string, dateOrder?) =>
    (await importAs(admin, key, { "a.csv": text }, { dateOrder, preview: true })).sample
      .find(({ title }) => title === "B")
      ?.createdAt?.slice(0, 10);
  expect([await read(file, "day-first"), await read(file, "month-first")]).toEqual([
    "2027-04-03",
    "2027-03-04",
  ]);
  expect([await read(`${file}C,13/04/2027`), await read(`${file}C,04/13/2027`)]).toEqual([
    "2027-04-03",
    "2027-03-04",
  ]);
  expect(await importedBoard(admin, key)).toEqual({});
});

it("changes nothing for a bad file, and names the place and the cause", async () => {
  const key = await dugout.project();
  const good = `Title,Created,Labels\n${"Fine,2027-01-01,new\n".repeat(300)}`;
  const issues = JSON.stringify(gh, null, 1);
  const faults: [unknown, RegExp][] = [
    [`${good},2027-01-01,new`, /no title in row 302 of bad/],
    [
      `${good}\n"Two\nlines",,\nLate,2027-02-30,`,
      /"2027-02-30" under "Created" in row 304 of bad is not a date/,
    ],
    [`${good}One, two,2027-01-01,new`, /4 cells in row 302 of bad, and 3 in the header/],
    [`${good}"Open,,\nNext,,`, /row 302 of bad, a quotation mark opens a cell/],
    [`${good}"Open,,\n"Next",,`, /row 302 of bad, a cell goes on after its closing/],
    [
      `${good}A,13/01/2027,\nB,01/13/2027,`,
      /"13\/01\/2027" in row 302 of bad has the day first, and "01\/13\/2027" in row 303/,
    ],
    [
      csv([...jira, jira[1].with(0, "Another")]),
      /Two different tasks are called BIKE-1, in row 2 of bad and in row 8/,
    ],
    ["Thing,When\nA,B", /no column called Title.*"Thing,When"/],
    [Buffer.from("Title\nOne\n\xc7\xe0\xe4\xe0\xf7\xe0", "latin1"), /Line 3 of bad is not UTF-8/],
    [issues.slice(0, -200), /line \d+ of bad, at item 6, the file breaks off/],
    [issues.replace('"Add a rap"', "Add a rap"), /at item 3, what begins there is not valid JSON/],
    [[gh[0], { ...gh[1], createdAt: "yesterday" }], /`createdAt` in item 2 \(line 1\) of bad/],
    [{ message: "Bad credentials" }, /neither a GitHub issue/],
    ["PK\x03\x04", /Save the sheet as CSV/],
    [" \n", /bad is empty/],
  ];
  for (const [file, cause] of faults) {
    const { message } = await refused(importAs(admin, key, { good: csv(linear), bad: file }), "BAD_INPUT");
    expect(message).toMatch(cause);
  }
  expect(await admin.ask(`{ project(key: "${key}") { eventCursor labels { name } } }`)).toEqual({
    eventCursor: "0",
    labels: [],
  });
});
