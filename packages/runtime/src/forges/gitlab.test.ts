import { text } from "node:stream/consumers";
import { locateOnForge } from "@dugout/core/workspaces";
import { refused } from "@dugout/testkit/client";
import { localServer } from "@dugout/testkit/code";
import { afterEach, expect, test } from "vitest";
import { z } from "zod";
import { gitlab } from "./gitlab.ts";

// GitLab is out of a test's reach, and no package holds its OpenAPI file (doc/api/openapi/openapi_v3.yaml).
// So this stand-in has a list of the operations that Dugout may call, and refuses any other path, parameter or field.
const paging = {
  page: z.coerce.number().int().optional(),
  per_page: z.coerce.number().int().max(100).optional(),
};
const order = {
  order_by: z.enum(["created_at", "updated_at"]).optional(),
  sort: z.enum(["asc", "desc"]).optional(),
};
const words = { title: z.string().optional(), description: z.string().optional() };
const operations: Record<string, z.ZodRawShape> = {
  "GET ": {},
  "GET /merge_requests": {
    ...paging,
    ...order,
    state: z.enum(["opened", "closed", "locked", "merged", "all"]),
  },
  "POST /merge_requests": {
    ...words,
    title: z.string(),
    source_branch: z.string(),
    target_branch: z.string(),
  },
  "GET /merge_requests/:n": {},
  "PUT /merge_requests/:n": { ...words, state_event: z.enum(["close", "reopen"]).optional() },
  "PUT /merge_requests/:n/merge": { sha: z.string(), squash: z.boolean().optional() },
  "GET /merge_requests/:n/pipelines": {},
  "GET /merge_requests/:n/reviewers": {},
  "GET /merge_requests/:n/discussions": paging,
  "POST /merge_requests/:n/discussions/:n/notes": { body: z.string() },
  "POST /merge_requests/:n/notes": { body: z.string() },
  "GET /issues": {
    ...paging,
    ...order,
    state: z.enum(["opened", "closed"]),
    labels: z.string(),
    confidential: z.enum(["true", "false"]),
  },
  "GET /issues/:n": {},
  "PUT /issues/:n": { state_event: z.enum(["close", "reopen"]) },
  "GET /issues/:n/resource_label_events": paging,
  "GET /issues/:n/notes": { ...paging, ...order },
  "POST /issues/:n/notes": { body: z.string() },
  "GET /members/all/:n": {},
  "GET /pipelines": { sha: z.string() },
  "GET /repository/commits/:n": {},
  "GET /repository/commits/:n/statuses": { ...paging, pipeline_id: z.coerce.number().int() },
  "GET /jobs/:n/trace": {},
};

const cleanups: (() => unknown)[] = [];
afterEach(() => void cleanups.splice(0).map((cleanup) => cleanup()));

const [HEAD, OLDER, MERGED] = ["a1", "b2", "c3"].map((digits) => digits.repeat(20));
const SITE = "https://gitlab.example/acme/web/app";
const project = { id: 7, path_with_namespace: "acme/web/app", web_url: SITE, squash_option: "default_off" };
const request = {
  iid: 3,
  web_url: `${SITE}/-/merge_requests/3`,
  state: "opened",
  source_branch: "dugout/web-1",
  target_branch: "main",
  source_project_id: 7,
  target_project_id: 7,
  sha: HEAD,
  author: { username: "dugout" },
  updated_at: "2030-01-07T09:00:00.000Z",
  user_notes_count: 0,
  detailed_merge_status: "mergeable",
};

/** An answer is data, a function of the parameters that gives data, or a `Response`. Lists come in pages of two. */
async function forge(answers: Record<string, any>) {
  const calls: [string, any][] = [];
  const clock = { now: new Date("2030-01-07T09:00:00Z") };
  const server = await localServer(
    { onStop: (cleanup) => cleanups.push(cleanup) },
    async (incoming, response) => {
      const url = new URL(incoming.url as string, server.url);
      const [, id, path = ""] = /^\/api\/v4\/projects\/(7|acme%2Fweb%2Fapp)(\/.*)?$/.exec(url.pathname) ?? [];
      const name = `${incoming.method} ${path.replace(/\/[0-9a-f]+(?=\/|$)/g, "/:n")}`;
      const given = {
        ...Object.fromEntries(url.searchParams),
        ...JSON.parse((await text(incoming)) || "{}"),
      };
      const fields = id && operations[name] && z.strictObject(operations[name]).safeParse(given).data;
      let answer = { "GET ": project, ...answers }[name];
      if (typeof answer === "function") answer = answer(fields, path);
      if (incoming.headers.authorization !== "Bearer glpat-test")
        answer = Response.json({ message: "401 Unauthorized" }, { status: 401 });
      else if (!fields) answer = Response.json({ error: `Not in the description: ${name}` }, { status: 400 });
      else if (id !== "7" && incoming.method !== "GET")
        answer = Response.json({ message: "Moved" }, { status: 405 });
      calls.push([`${incoming.method} ${path}`, fields]);
      if (fields && "page" in fields && Array.isArray(answer)) {
        const page = fields.page as number;
        const headers = { "x-next-page": page * 2 < answer.length ? `${page + 1}` : "" };
        answer = Response.json(answer.slice(page * 2 - 2, page * 2), { headers });
      }
      if (!(answer instanceof Response))
        answer = Response.json(answer ?? { message: "404 Not found" }, { status: answer ? 200 : 404 });
      response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
    },
  );
  const place = locateOnForge(`${server.url}/acme/web/app.git`, "GITLAB");
  const api = gitlab({
    ...place,
    token: "glpat-test",
    now: () => clock.now,
    signal: new AbortController().signal,
  });
  return { api, calls, clock };
}

test("it finds a project in nested groups, also where the site lies under a path", () => {
  const place = { owner: "acme/web", repo: "app" };
  expect(locateOnForge("git@gitlab.com:acme/web/app.git", "GITLAB")).toEqual({
    ...place,
    apiUrl: "https://gitlab.com/api/v4",
  });
  expect(
    locateOnForge("https://example.com/git/acme/web/app", "GITLAB", "https://example.com/git/api/v4"),
  ).toMatchObject(place);
});

test("it opens, lists, changes and closes merge requests, and no line of a description is a command", async () => {
  const { api, calls } = await forge({
    "POST /merge_requests": request,
    "PUT /merge_requests/:n": request,
    "GET /merge_requests": [
      request,
      { ...request, iid: 4, source_project_id: 8 },
      { ...request, iid: 5, state: "locked" },
    ],
  });
  const body = "See /etc/hosts\n/approve\n/target_branch release\n/usr/bin/env";
  const pull = await api.open({ branch: "dugout/web-1", base: "main", title: "A title", body });
  expect(pull).toMatchObject({ number: 3, state: "OPEN", branch: "dugout/web-1", base: "main", head: HEAD });
  expect(calls[1][1].description).toBe(
    "See /etc/hosts\n\u200b/approve\n\u200b/target_branch release\n/usr/bin/env",
  );
  expect((await api.listOpen()).map(({ number, state }) => `${number} ${state}`)).toEqual([
    "3 OPEN",
    "5 OPEN",
  ]);
  await api.edit(3, { title: "Another" });
  await api.close(3);
  expect(calls.slice(-2).map(([, fields]) => fields)).toEqual([
    { title: "Another" },
    { state_event: "close" },
  ]);
  expect(await api.renamedTo()).toBeNull();
});

test.each([
  ["default_off", null, false],
  ["default_off", "SQUASH", true],
  ["default_on", null, true],
  ["default_on", "MERGE", false],
  ["never", "SQUASH", false],
  ["always", "MERGE", true],
])("with squashing %s and the method %s, it squashes: %s", async (squash_option, method: any, squash) => {
  const standings = ["checking", "mergeable"];
  const { api, calls } = await forge({
    "GET ": { ...project, squash_option },
    "GET /merge_requests/:n": () => ({ ...request, detailed_merge_status: standings.shift() }),
    "PUT /merge_requests/:n/merge": () => standings.length === 0 && { ...request, state: "merged" },
  });
  expect(await api.merge({ number: 3, head: HEAD, base: "main", method })).toBe("MERGED");
  expect(calls.at(-1)?.[1]).toEqual({ sha: HEAD, squash });
});

test.each([
  [405, {}, "its status is not approved (405)"],
  [401, {}, "the token's role may not merge into this branch"],
  [429, { "retry-after": "120" }, "rate limit. Try again after 2030-01-07T09:02"],
])("a merge that is answered with %s is refused with the true cause", async (status, headers, cause) => {
  const { api } = await forge({
    "GET /merge_requests/:n": { ...request, detailed_merge_status: "not_approved" },
    "PUT /merge_requests/:n/merge": Response.json({ message: `${status}` }, { status, headers }),
  });
  const { message } = await refused(
    api.merge({ number: 3, head: HEAD, base: "main", method: null }),
    "UNAVAILABLE",
  );
  expect(message).toContain(cause);
});

const pipeline = (id: number, sha: string, status: string, ref = "dugout/web-1") => ({
  id,
  sha,
  status,
  ref,
  web_url: `${SITE}/-/pipelines/${id}`,
});
const job = (id: number, name: string, status: string, allow_failure = false) => ({
  id,
  name,
  status,
  allow_failure,
  target_url: null,
  description: null,
});

test("the checks are the jobs of the head's newest pipeline, also one for merged results", async () => {
  let parent = HEAD;
  const { api } = await forge({
    "GET /merge_requests/:n/pipelines": [
      pipeline(9, MERGED, "failed", "refs/merge-requests/3/merge"),
      pipeline(8, OLDER, "success"),
    ],
    "GET /repository/commits/:n": () => ({ parent_ids: ["0".repeat(40), parent] }),
    "GET /repository/commits/:n/statuses": ({ pipeline_id }) =>
      pipeline_id === 9 && [
        job(1, "lint", "failed", true),
        job(2, "deploy", "manual", true),
        job(3, "test", "failed"),
      ],
    "GET /jobs/:n/trace": (_, path) =>
      path === "/jobs/3/trace" && new Response("$ make\nERROR: Job failed\n"),
  });
  const checks = await api.checks(HEAD, 3);
  expect(checks.map(({ name, state }) => `${name} ${state}`)).toEqual([
    "lint PASSED",
    "deploy PASSED",
    "test FAILED",
  ]);
  expect(checks[2].url).toBe(`${SITE}/-/jobs/3`);
  expect(await api.failure(checks[2], HEAD)).toBe("$ make\nERROR: Job failed");
  parent = OLDER;
  expect(await api.checks(HEAD, 3)).toEqual([]);
});

test.each([
  ["failed", "FAILED"],
  ["running", "PENDING"],
])("a pipeline that is %s counts, although none of its jobs is", async (status, state) => {
  const { api } = await forge({
    "GET /pipelines": [pipeline(8, HEAD, "success"), pipeline(9, HEAD, status)],
    "GET /repository/commits/:n/statuses": [job(1, "lint", "success")],
  });
  expect(await api.checks(HEAD, null)).toMatchObject([{ state: "PASSED" }, { name: "Pipeline", state }]);
});

test("discussions become notes, a Developer is a writer and a Reporter is not, and replies go to their discussion", async () => {
  const [ada, rex, eve, bo] = ["ada", "rex", "eve", "bo"].map((username, at) => ({ id: at + 1, username }));
  const note = (id: number, author: object, body: string, more = {}) => ({
    id,
    author,
    body,
    system: false,
    created_at: request.updated_at,
    ...more,
  });
  const position = { head_sha: HEAD, old_path: "a.ts", new_path: "a.ts", old_line: 4, new_line: null };
  const { api, calls } = await forge({
    "GET /merge_requests/:n/discussions": [
      { id: "d1", notes: [note(1, ada, "Keep this.", { position }), note(2, rex, "Yes.", { position })] },
      { id: "d2", notes: [note(3, ada, "added 1 commit", { system: true })] },
      { id: "d3", notes: [note(4, eve, "requested changes")] },
      { id: "d4", notes: [note(5, ada, "requested changes", { system: true })] },
      { id: "d5", notes: [note(6, ada, "Between us.", { internal: true })] },
    ],
    "GET /merge_requests/:n/reviewers": [
      { user: bo, state: "requested_changes" },
      { user: rex, state: "requested_changes" },
    ],
    "GET /members/all/:n": (_, path) =>
      [{ access_level: 30 }, { access_level: 20 }, undefined, { access_level: 40 }][path.at(-1) - 1],
    "POST /merge_requests/:n/discussions/:n/notes": {},
    "POST /merge_requests/:n/notes": {},
  });
  const { notes, changesRequestedBy } = await api.reviews(3);
  expect(notes).toMatchObject([
    {
      login: "ada",
      writer: true,
      thread: "d1",
      isReply: false,
      place: { path: "a.ts", line: 4, removed: true, head: HEAD },
    },
    { login: "rex", writer: false, isReply: true },
    { login: "eve", writer: false, verdict: null },
    { login: "ada", verdict: "CHANGES", url: `${SITE}/-/merge_requests/3#note_5` },
  ]);
  expect(changesRequestedBy).toEqual(["ada", "bo"]);
  await api.reply(3, "d1", "Kept.");
  await api.reply(3, null, "Done.");
  expect(calls.slice(-2).map(([call]) => call)).toEqual([
    "POST /merge_requests/3/discussions/d1/notes",
    "POST /merge_requests/3/notes",
  ]);
});

test("labelled issues come with who labelled them, without internal notes, and are closed", async () => {
  const [ada, eve] = [
    { id: 1, username: "ada" },
    { id: 2, username: "eve" },
  ];
  const at = "2030-01-07T09:00:00.000Z";
  const issue = {
    id: 76,
    iid: 6,
    title: "A fault",
    description: null,
    state: "opened",
    author: eve,
    web_url: `${SITE}/-/issues/6`,
    created_at: at,
    updated_at: at,
  };
  const event = (id: number, user: object, action: string, name = "dugout") => ({
    id,
    user,
    action,
    label: { name },
  });
  const events = [
    event(1, eve, "add"),
    event(2, ada, "add", "bug"),
    { ...event(3, ada, "add"), label: null },
  ];
  const note = (id: number, more: object) => ({
    id,
    body: `Note ${id}`,
    author: ada,
    created_at: at,
    system: false,
    ...more,
  });
  const { api, calls } = await forge({
    "GET /issues": [issue],
    "GET /issues/:n": issue,
    "PUT /issues/:n": issue,
    "GET /issues/:n/resource_label_events": events,
    "GET /issues/:n/notes": [note(1, { system: true }), note(2, { internal: true }), note(3, {})],
    "POST /issues/:n/notes": note(4, {}),
    // A Reporter may label an issue.
    "GET /members/all/:n": (_, path) => ({ access_level: path.endsWith("/1") ? 30 : 20 }),
  });
  const { issues } = await api.issues.labelled("dugout", null);
  expect(calls.at(-1)?.[1]).toMatchObject({ labels: "dugout", state: "opened", confidential: "false" });
  expect(await api.issues.labeller(6, "dugout", new Map())).toBeNull();
  events.push(event(4, ada, "remove"), event(5, ada, "add"));
  expect(await api.issues.labeller(6, "dugout", new Map())).toBe("ada");
  expect(await api.issues.notes(issues[0], new Map())).toMatchObject([
    { login: "eve", writer: false, body: "" },
    { login: "ada", writer: true, body: "Note 3", url: `${SITE}/-/issues/6#note_3` },
  ]);
  await api.issues.comment(6, "Done.");
  await api.issues.close(6);
  expect(calls.slice(-2)).toEqual([
    ["POST /issues/6/notes", { body: "Done." }],
    ["PUT /issues/6", { state_event: "close" }],
  ]);
});

test("it lists no more merged requests than are asked for", async () => {
  const merged = [1, 2, 3, 4, 5, 6].map((iid) => ({ ...request, iid, title: "A change", state: "merged" }));
  const { api, calls } = await forge({ "GET /merge_requests": merged });
  expect((await api.listMerged(3)).map(({ number }) => number)).toEqual([1, 2, 3]);
  expect(calls.at(-1)?.[1]).toMatchObject({ state: "merged", order_by: "updated_at", page: 2 });
});
