// Made-up exports with the quirks of real ones.

type Cells = Record<string, string | string[] | undefined>;

/** A heading that is listed several times takes a list's items in turn. */
export function sheet(headings: string[], rows: Cells[]): string[][] {
  const cellsOf = (row: Cells) =>
    headings.map((heading, column) => [row[heading] ?? []].flat()[column - headings.indexOf(heading)] ?? "");
  return [headings, ...rows.map(cellsOf)];
}

export function csv(rows: string[][], { separator = ",", end = "\r\n" } = {}): string {
  const cell = (text: string) =>
    /["\r\n]/.test(text) || text.includes(separator) ? `"${text.replaceAll('"', '""')}"` : text;
  return rows.map((row) => row.map(cell).join(separator)).join(end);
}

export const jiraHeadings = [
  ...[
    "Summary",
    "Issue key",
    "Issue id",
    "Issue Type",
    "Status",
    "Priority",
    "Resolution",
    "Assignee",
    "Assignee Id",
  ],
  ...["Reporter", "Reporter Id", "Created", "Resolved", "Due date", "Labels", "Labels", "Description"],
  ...["Inward issue link (Blocks)", "Outward issue link (Blocks)", "Attachment", "Custom field (Epic Link)"],
  ...["Comment", "Comment", "Comment", "Parent", "Status Category"],
];

const filed = {
  Reporter: "Mechanic One",
  "Reporter Id": "7:aa-01",
  Status: "To Do",
  "Status Category": "To Do",
};

export const jiraRows: Cells[] = [
  { Summary: "Order brake pads", Created: "04/Feb/27 9:05 AM", Parent: "502" },
  {
    Summary: "Rear brake squeals",
    Created: "04/Feb/27 12:20 AM",
    Priority: "Highest",
    Status: "On the stand",
    "Status Category": "In Progress",
    Assignee: "Mechanic Two",
    "Assignee Id": "7:bb-02",
    Labels: ["brakes", "rental"],
    Description: "h3. Cause\n# Check the *pads*\n{code:js}\nconst pad_wear_mm = wear[0] * 2 * 3;\n{code}",
    "Outward issue link (Blocks)": "BIKE-5",
    Attachment: "04/Feb/27 1:00 PM;7:aa-01;pad.png;https://files.example/1",
    Comment: [
      "05/Feb/27 8:00 AM;7:aa-01;Wet; and dry; both.",
      '05/Feb/27 12:30 PM;7:bb-02;[~accountid:7:aa-01] try "toe-in",\nthen ride.',
      "No time or name; just words",
    ],
    Parent: "503",
  },
  {
    Summary: "Spring service",
    Created: "01/Feb/27 12:00 PM",
    "Due date": "31/Mar/27 12:00 AM",
    "Issue Type": "Epic",
  },
  {
    Summary: "Buy a stand",
    Created: "2027-02-06 15:00",
    Status: "Bought",
    "Status Category": "Done",
    Resolved: "07/Feb/27 9:00 AM",
  },
  {
    Summary: "Test ride, twice",
    Created: "2/14/2027 16:14",
    "Inward issue link (Blocks)": "BIKE-2",
    "Custom field (Epic Link)": "BIKE-3",
  },
  {
    Summary: "Café tandem",
    Created: "16/Feb/2027 18:30",
    Status: "Closed",
    "Status Category": "Done",
    Resolution: "Won't Do",
    Parent: "999",
  },
].map(
  (row, index) =>
    ({ ...filed, "Issue key": `BIKE-${index + 1}`, "Issue id": `${501 + index}`, ...row }) as Cells,
);

export const jira = sheet(jiraHeadings, jiraRows);

export const linear = sheet(
  [
    ...[
      "ID",
      "Team",
      "Title",
      "Description",
      "Status",
      "Priority",
      "Creator",
      "Assignee",
      "Labels",
      "Cycle Number",
      "Created",
    ],
    ...["Completed", "Canceled", "Archived", "Due Date", "Parent issue", "Blocked by"],
  ],
  [
    {
      ID: "OVEN-1",
      Title: "Weigh flour",
      Labels: "Dough, Early shift",
      "Parent issue": "OVEN-2",
      Priority: "High",
    },
    {
      ID: "OVEN-2",
      Title: "'@oven/timer drifts",
      Description: "'- by day\n- by night",
      Status: "In Progress",
      Created: "Tue Feb 02 2027 09:00:00 GMT+0000 (GMT)",
    },
    {
      ID: "OVEN-3",
      Title: "'Rye' needs a sign",
      "Due Date": "Thu Mar 18 2027 21:00:00 GMT+0000 (GMT+00:00)",
      "Blocked by": "OVEN-4, OVEN-2, VAN-7",
    },
    {
      ID: "OVEN-4",
      Title: "Oil the door",
      Status: "Baked",
      Completed: "2027-02-08T09:00:00.000Z",
      Archived: "2027-02-28T09:00:00.000Z",
    },
    { ID: "OVEN-7", Title: "Sell ice cream", Status: "Duplicate", Canceled: "2027-02-09T09:00:00.000Z" },
  ].map(
    (row) =>
      ({
        Team: "Oven",
        Status: "Todo",
        Creator: "baker@example.com",
        Created: "2027-02-01T09:00:00.000Z",
        ...row,
      }) as Cells,
  ),
);

const SITE = "https://github.example/Choir/songs";
const API = "https://api.github.example/repos/Choir/songs";

const issues = [
  { number: 9, title: "Print the folders", blockedBy: [2, 4] },
  {
    number: 7,
    title: "Noël 🎄 in four parts",
    body: "Too high.\r\nLower it.",
    parent: "https://github.example/Choir/robes/issues/1",
  },
  {
    number: 5,
    title: "Add a rap",
    reason: "not_planned",
    labels: [{ name: "size: long, hard", color: "d73a4a" }],
  },
  {
    number: 4,
    title: "Add rounds",
    parent: `${SITE}/issues/1`,
    comments: [
      ["alto", "Which?"],
      ["ghost", "All; and canons."],
    ],
  },
  { number: 2, title: "Add hymns", reason: "completed", parent: `${SITE}/issues/1` },
  { number: 1, title: "Song index" },
].map((issue) => ({
  labels: [] as object[],
  comments: [] as string[][],
  blockedBy: [] as number[],
  ...issue,
  created: `2027-02-0${issue.number}T09:00:00Z`,
}));

const commentTime = (index: number) => `2027-02-1${index}T09:00:00Z`;

export const gitHubRest = [
  { number: 3, title: "Fix a typo", html_url: `${SITE}/pull/3`, state: "open", pull_request: {} },
  ...issues.map((issue) => ({
    url: `${API}/issues/${issue.number}`,
    html_url: `${SITE}/issues/${issue.number}`,
    id: 5_000_000_000 + issue.number,
    number: issue.number,
    title: issue.title,
    body: issue.body ?? null,
    user: { login: "tenor" },
    labels: issue.labels,
    state: issue.reason ? "closed" : "open",
    state_reason: issue.reason ?? null,
    comments: issue.comments.length,
    created_at: issue.created,
    parent_issue_url: issue.parent?.replace(SITE, API),
    issue_dependencies_summary: { total_blocked_by: issue.blockedBy.length },
  })),
];

export const gitHubComments = [
  { id: 1, issue_url: `${API}/issues/3`, user: { login: "alto" }, body: "Fine.", created_at: commentTime(0) },
  ...issues.flatMap(({ number, comments }) =>
    comments.map(([login, body], index) => ({
      id: 2 + index,
      issue_url: `${API}/issues/${number}`,
      user: { login },
      body,
      created_at: commentTime(index),
    })),
  ),
];

export const gh = issues.map((issue) => ({
  number: issue.number,
  url: `${SITE}/issues/${issue.number}`,
  title: issue.title,
  body: issue.body ?? "",
  author: { login: "tenor" },
  labels: issue.labels,
  state: issue.reason ? "CLOSED" : "OPEN",
  stateReason: issue.reason?.toUpperCase() ?? "",
  createdAt: issue.created,
  closedAt: null,
  parent: issue.parent ? { number: 1, url: issue.parent } : null,
  blockedBy: {
    nodes: issue.blockedBy.map((number) => ({ number, url: `${SITE}/issues/${number}` })),
    totalCount: issue.blockedBy.length,
  },
  comments: issue.comments.map(([login, body], index) => ({
    author: { login: login === "ghost" ? "" : login },
    body,
    createdAt: commentTime(index),
  })),
}));

/** Made on 1 February 2027 at 09:00. */
const cardId = (number: number) => `6b604990${String(number).padStart(16, "0")}`;
const said = (id: string, day: number, text: string) => ({
  id,
  type: "commentCard",
  date: `2027-02-0${day}T09:00:00.000Z`,
  data: { text, card: { id: cardId(2) } },
  memberCreator: { username: "skipper", fullName: "The Skipper" },
});

export const trello = {
  name: "Regatta",
  limits: { cards: { perBoard: 5000 } },
  actions: [
    { id: "a3", type: "updateCard", data: {} },
    said("a2", 4, "Make it **three**."),
    said("a1", 3, "Two buoys."),
  ],
  cards: [
    { name: "Hang flags", labels: [{ name: "", color: "red" }], due: "2027-03-25T23:30:00.000Z" },
    { name: "Lay the course", badges: { comments: 5 }, idMembers: ["m1"] },
    { name: "Hang flags", idList: "done" },
    { name: "Hire a band", closed: true },
    { name: "Race at night", idList: "old" },
  ].map((card, index) => ({ id: cardId(index + 1), idShort: index + 1, desc: "", idList: "todo", ...card })),
  lists: [
    { id: "todo", name: "To Do" },
    { id: "done", name: "Done 🎉" },
    { id: "old", name: "Ideas", closed: true },
  ],
  members: [{ id: "m1", fullName: "The Skipper" }],
  checklists: [
    {
      idCard: cardId(2),
      name: "Kit",
      checkItems: [
        { name: "Horn", state: "incomplete", pos: 2 },
        { name: "Anchor", state: "complete", pos: 1.5 },
      ],
    },
  ],
};

/** A Jira export of any size, with five comments to a task. Every tenth task is a parent, and every fifth is blocked. */
export function* largeJira(
  count: number,
  words = (length: number) => "word ".repeat(length / 5),
): Generator<string> {
  const headings = [...jiraHeadings];
  headings.splice(headings.indexOf("Comment"), 0, "Comment", "Comment");
  yield `${csv([headings])}\r\n`;
  for (let number = 1; number <= count; number++) {
    const day = `${String(1 + (number % 28)).padStart(2, "0")}/Feb/25`;
    const row: Cells = {
      ...filed,
      ...(number % 10 > 6 && { Status: "Done", "Status Category": "Done", Resolved: `${day} 6:00 PM` }),
      ...(number % 10 > 0 &&
        number % 10 < 4 && { Parent: `${Math.min(count, number - (number % 10) + 10)}` }),
      ...(number % 5 === 0 && { "Inward issue link (Blocks)": `BIG-${number - 1}` }),
      Summary: `${words(35)} ${number}`,
      "Issue key": `BIG-${number}`,
      "Issue id": `${number}`,
      Created: `${day} 9:00 AM`,
      Labels: `area-${number % 20}`,
      Description: `h2. Goal\n${words(200)}\n* *first* ${words(50)}\n* {{second}} ${words(50)}`,
      Comment: [1, 2, 3, 4, 5].map((hour) => `${day} ${hour}:00 PM;7:aa-01;${words(200)}`),
    };
    yield `${csv(sheet(headings, [row]).slice(1))}\r\n`;
  }
}
