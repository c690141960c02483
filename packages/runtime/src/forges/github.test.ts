import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { refused } from "@dugout/testkit/client";
import { localServer } from "@dugout/testkit/code";
import { fileOfPackage } from "@dugout/testkit/npm-package";
import { buildSchema, parse, validate } from "graphql";
import { afterEach, beforeAll, expect, test } from "vitest";
import { z } from "zod";
import { github } from "./github.ts";

// GitHub itself is out of a test's reach. This stand-in takes only what GitHub's published
// OpenAPI description or GraphQL schema allows, and answers with the description's own examples.
let description: any;
let schema: any;
beforeAll(async () => {
  description = JSON.parse(
    readFileSync(await fileOfPackage("@octokit/openapi@24.0.0", "generated/api.github.com.json"), "utf8"),
  );
  const graphql = await fileOfPackage("@octokit/graphql-schema@15.26.1", "schema.graphql");
  schema = buildSchema(readFileSync(graphql, "utf8"), { assumeValid: true });
  return () => (description = schema = undefined);
}, 600_000);

const cleanups: (() => unknown)[] = [];
afterEach(() => void cleanups.splice(0).map((cleanup) => cleanup()));

const resolved = (node: any) =>
  node.$ref
    ? node.$ref
        .split("/")
        .slice(1)
        .reduce((at, name) => at[name], description)
    : node;
const shapeOf = (schema: any) => z.fromJSONSchema(schema, { defaultTarget: "openapi-3.0" });

function check(method: string, url: URL, body: any) {
  if (url.pathname === "/graphql") {
    expect(validate(schema, parse(body.query))).toEqual([]);
    return { id: "graphql", status: 200, data: { data: {} } };
  }
  const templates = Object.keys(description.paths).filter((path) =>
    new RegExp(`^${path.replace(/\{.*?\}/g, "[^/]+")}$`).test(url.pathname),
  );
  const operation = templates.map((path) => description.paths[path][method.toLowerCase()]).find(Boolean);
  for (const [name, value] of url.searchParams) {
    const { schema } = operation.parameters
      .map(resolved)
      .find((each) => each.in === "query" && each.name === name);
    shapeOf(schema).parse(["integer", "boolean"].includes(schema.type) ? JSON.parse(value) : value);
  }
  const fields = operation.requestBody?.content["application/json"].schema;
  if (fields || body) shapeOf({ ...fields, additionalProperties: false }).parse(body);
  const status = Object.keys(operation.responses)[0];
  const [example = {}] = Object.values(
    resolved(operation.responses[status]).content?.["application/json"].examples ?? {},
  );
  return {
    id: operation.operationId,
    operation,
    status: Number(status),
    data: structuredClone(resolved(example).value),
  };
}

async function forge(change: (answer: any, url: URL, body: any) => object | undefined = () => undefined) {
  const calls: [string, any][] = [];
  const clock = { now: new Date("2030-01-07T09:00:00Z") };
  const server = await localServer(
    { onStop: (cleanup) => cleanups.push(cleanup) },
    async (request, response) => {
      const url = new URL(request.url as string, server.url);
      if (url.pathname === "/elsewhere")
        return void response.end("npm test\n##[error]2 tests failed\nPost job cleanup.");
      const body = JSON.parse((await text(request)) || "null");
      try {
        const answer = check(request.method as string, url, body);
        calls.push([answer.id, body]);
        const { status, data, headers }: any = { ...answer, ...change(answer, url, body) };
        response
          .writeHead(status, { "content-type": "application/json", ...headers })
          .end(JSON.stringify(data));
      } catch (error) {
        response
          .writeHead(400, { "content-type": "application/json" })
          .end(JSON.stringify({ message: `Not in the description: ${error}` }));
      }
    },
  );
  const access = {
    apiUrl: server.url,
    owner: "team",
    repo: "app",
    token: "github_pat_test",
    now: () => clock.now,
  };
  return { api: github({ ...access, signal: new AbortController().signal }), calls, clock, server };
}

test("every call is one that the description has, and its examples are read", async () => {
  const { api, calls, server } = await forge();
  const pull = {
    number: 1347,
    url: "https://github.com/octocat/Hello-World/pull/1347",
    branch: "new-topic",
    base: "master",
  };
  expect(
    await api.open({ branch: "dugout/web-1", base: "main", title: "A title", body: "Words" }),
  ).toMatchObject(pull);
  expect(await api.read(1347)).toMatchObject({
    ...pull,
    state: "MERGED",
    head: "6dcb09b5b57875f334f61aebed695e2e4193db5e",
  });
  await api.edit(1347, { title: "Another", body: undefined });
  await api.close(1347);
  expect(calls).toEqual([
    ["pulls/create", { head: "dugout/web-1", base: "main", title: "A title", body: "Words" }],
    ["pulls/get", null],
    ["pulls/update", { title: "Another" }],
    ["pulls/update", { state: "closed" }],
  ]);
  expect(server.requests[0].headers.authorization).toBe("token github_pat_test");
  expect((await refused(api.edit(1347, { titel: "Misspelt" } as any), "UNAVAILABLE")).message).toContain(
    "Not in the description",
  );
});

test("it follows the pages of a listing, and leaves out pull requests from forks", async () => {
  const { api } = await forge(({ data: [example] }, url) => {
    const page = Number(url.searchParams.get("page") ?? 1);
    url.searchParams.set("page", `${page + 1}`);
    const fork = { ...example, head: { ...example.head, repo: page === 1 ? null : { id: 1 } } };
    return {
      data: [{ ...example, number: page, merged_at: null }, fork],
      headers: page < 3 ? { link: `<${url}>; rel="next"` } : {},
    };
  });
  expect((await api.listOpen()).map(({ number, state }) => `${number} ${state}`)).toEqual([
    "1 OPEN",
    "2 OPEN",
    "3 OPEN",
  ]);
});

const merging = (method = null) => ({ number: 1, head: "abc", base: "main", method });
const methodsTried = (calls) =>
  calls.filter(([id]) => id === "pulls/merge").map(([, body]) => body.merge_method);

test.each([
  ["no rule", [], {}, null, "merge"],
  ["the setting", [], {}, "REBASE", "rebase"],
  ["the repository's settings", [], { allow_merge_commit: false }, "MERGE", "squash"],
  ["linear history", [{ type: "required_linear_history" }], {}, null, "squash"],
  [
    "a ruleset's list",
    [{ type: "pull_request", parameters: { allowed_merge_methods: ["rebase"] } }],
    {},
    "SQUASH",
    "rebase",
  ],
])("it merges by the method that follows from %s", async (_, rules, settings, method: any, merge_method) => {
  const { api, calls } = await forge(
    ({ id, data }) =>
      ({ "repos/get-branch-rules": { data: rules }, "repos/get": { data: { ...data, ...settings } } })[id],
  );
  expect(await api.merge(merging(method))).toBe("MERGED");
  expect(calls.at(-1)).toEqual(["pulls/merge", { sha: "abc", merge_method }]);
});

test("what classic protection demands is learned from the refusal, and any other refusal is passed on", async () => {
  let message = "Merge commits are not allowed on this repository.";
  const { api, calls } = await forge(({ id }, _, body) => {
    if (id === "repos/get-branch-rules") return { status: 403, data: { message: "Upgrade to GitHub Pro" } };
    return body?.merge_method === "merge" ? { status: 405, data: { message } } : undefined;
  });
  expect(await api.merge(merging())).toBe("MERGED");
  expect(methodsTried(calls.splice(0))).toEqual(["merge", "squash"]);
  message = "Changes must be made through the merge queue";
  expect(await api.merge(merging())).toBe("QUEUED");
  expect(calls.at(-1)?.[1].variables).toEqual({ id: "MDExOlB1bGxSZXF1ZXN0MQ==", head: "abc" });
  message = "Pull Request is not mergeable";
  expect((await refused(api.merge(merging()), "UNAVAILABLE")).message).toContain(
    `would not merge: ${message} (405)`,
  );
});

test("it asks whether a pull request is still in the merge queue, and takes it out", async () => {
  const pullRequest = {
    state: "OPEN",
    isInMergeQueue: true,
    timelineItems: { nodes: [{ reason: "merge_conflict" }] },
  };
  const { api, calls } = await forge(() => ({ data: { data: { repository: { pullRequest } } } }));
  expect(await api.queue?.dropped(1)).toBeNull();
  await api.queue?.leave(1);
  expect(calls.at(-1)?.[1].query).toContain("dequeuePullRequest");
  pullRequest.isInMergeQueue = false;
  expect(await api.queue?.dropped(1)).toContain("merge_conflict");
});

/** Answers with these runs of Actions and check runs, each made from the description's example, and with no status. */
function withRuns(runs: object[], jobs: object[] | "refused") {
  return forge(({ id, data }, url) => {
    const listOf = (key: string, all: object[]) => ({
      data: {
        total_count: all.length,
        [key]: all.map((each) => ({ ...data[key][0], status: "completed", ...each })),
      },
    });
    if (id === "repos/get-combined-status-for-ref")
      return { data: { ...data, state: "pending", total_count: 0, statuses: [] } };
    if (id === "actions/list-workflow-runs-for-repo") return listOf("workflow_runs", runs);
    if (id === "actions/list-jobs-for-workflow-run")
      return listOf("jobs", [
        { name: "mac", conclusion: "cancelled" },
        { name: "linux", conclusion: "failure" },
      ]);
    if (id === "actions/download-job-logs-for-workflow-run")
      return { headers: { location: `${url.origin}/elsewhere` } };
    if (id !== "checks/list-for-ref") return undefined;
    return jobs === "refused"
      ? { status: 403, data: { message: "Resource not accessible" } }
      : listOf("check_runs", jobs);
  });
}
const statesOf = (checks) => checks.map(({ name, state }) => `${name} ${state}`);

test("a commit with no status and no run has no checks, although its combined status says pending", async () => {
  expect(await (await withRuns([], [])).api.checks("abc", 1)).toEqual([]);
  expect(statesOf(await (await forge()).api.checks("abc", 1))).toContain(
    "continuous-integration/jenkins PASSED",
  );
});

test("jobs of a run that was superseded do not count, and a run counts while it has jobs yet to make", async () => {
  const run = (id: number, name: string, more: object) => ({
    id,
    check_suite_id: id,
    name,
    workflow_id: name.length,
    ...more,
  });
  const job = (suite: number, name: string, conclusion: string) => ({
    check_suite: { id: suite },
    name,
    conclusion,
  });
  const { api } = await withRuns(
    [
      run(2, "CI", { conclusion: "failure" }),
      run(1, "CI", { conclusion: "cancelled" }),
      run(3, "Docs", { status: "in_progress" }),
    ],
    [
      job(1, "test", "cancelled"),
      job(2, "test", "failure"),
      job(3, "test", "success"),
      job(9, "Coverage", "timed_out"),
    ],
  );
  const checks = await api.checks("abc", 1);
  expect(statesOf(checks)).toEqual([
    "CI / test FAILED",
    "Docs / test PASSED",
    "Coverage FAILED",
    "Docs PENDING",
  ]);
  expect(await api.failure(checks[0], "abc")).toBe("npm test\n##[error]2 tests failed");
  expect(await api.failure(checks[2], "abc")).toContain("README.md:2: warning: Check your spelling");
});

test("a token that is refused check runs goes by the runs of Actions, and does not ask again at once", async () => {
  const { api, calls } = await withRuns([{ name: "CI", conclusion: "failure" }], "refused");
  await api.checks("abc", 1);
  const checks = await api.checks("abc", 1);
  expect(statesOf(checks)).toEqual(["CI FAILED"]);
  expect(calls.filter(([id]) => id === "checks/list-for-ref")).toHaveLength(1);
  expect(await api.failure(checks[0], "abc")).toMatch(/^Job linux:\n.*2 tests failed$/s);
});

test.each([
  ["write", ["octocat"]],
  ["read", []],
])(
  "it reads reviews and comments, by somebody who may %s, and replies to them",
  async (permission, objectors) => {
    const { api, calls } = await forge(({ id, data }) => {
      if (id === "repos/get-collaborator-permission-level") return { data: { ...data, permission } };
      const states = ["CHANGES_REQUESTED", "COMMENTED", "PENDING"];
      return id === "pulls/list-reviews"
        ? { data: states.map((state, at) => ({ ...data[0], id: 42 + at, state })) }
        : undefined;
    });
    const { notes, changesRequestedBy } = await api.reviews(1);
    expect(notes).toMatchObject([
      { id: "review 42", verdict: "CHANGES", login: "octocat", writer: permission === "write" },
      { id: "review 43", verdict: null },
      {
        review: "review 42",
        body: "Great stuff!",
        place: { path: "file1.txt", line: 2, removed: false },
        thread: "8",
      },
      { body: "Me too", review: null },
    ]);
    expect(changesRequestedBy).toEqual(objectors);
    await api.reply(1, "8", "Mended.");
    await api.reply(1, null, "Thanks.");
    expect(calls.slice(-2).map(([id]) => id)).toEqual([
      "pulls/create-reply-for-review-comment",
      "issues/create-comment",
    ]);
  },
);

test("it asks with the ETag of the last answer, and reads that answer again where nothing has changed", async () => {
  const { api, calls, server } = await forge(({ data: [example] }) =>
    calls.length === 1 ? { data: [example], headers: { etag: '"first"' } } : { status: 304 },
  );
  const first = await api.listOpen();
  expect([first.length, await api.listOpen()]).toEqual([1, first]);
  expect(server.requests.map(({ headers }) => headers["if-none-match"])).toEqual([undefined, '"first"']);
});

test("it finds the item that follows a full page, whose ETag that item does not change", async () => {
  let more = false;
  const { api, server } = await forge(({ data: [example] }, url) => {
    if (url.searchParams.has("page")) return { data: [example] };
    if (server.requests.at(-1).headers["if-none-match"]) return { status: 304 };
    const next = more && { link: `<${url}&page=2>; rel="next"` };
    return { data: Array(100).fill(example), headers: { etag: '"full"', ...next } };
  });
  expect(await api.listOpen()).toHaveLength(100);
  more = true;
  for (let look = 0; look < 2; look++) expect(await api.listOpen()).toHaveLength(101);
  expect(server.requests.filter(({ headers }) => headers["if-none-match"])).toHaveLength(1);
});

test.each([
  [
    "a spent allowance",
    403,
    { "x-ratelimit-remaining": "0", "x-ratelimit-reset": `${Date.parse("2030-01-07T09:30:00Z") / 1000}` },
    "09:30:00",
  ],
  ["retry-after", 429, { "retry-after": "120" }, "09:02:00"],
  ["a secondary limit", 403, {}, "09:01:00"],
])("after %s it sends nothing until the limit has passed", async (_, status, headers, until) => {
  const { api, calls, clock } = await forge(() =>
    calls.length === 1 ? { status, headers, data: { message: "You have exceeded a rate limit" } } : undefined,
  );
  for (const call of [() => api.read(1), () => api.listOpen()])
    expect((await refused(call(), "UNAVAILABLE")).message).toContain(`Try again after 2030-01-07T${until}`);
  expect(calls).toHaveLength(1);
  clock.now = new Date(`2030-01-07T${until}Z`);
  expect((await api.read(1)).number).toBe(1347);
});

test("labelled issues are listed without pull requests, and only the last labelling by a writer counts", async () => {
  const events = [["labeled", "ada"]];
  const { api, calls } = await forge(({ id, data }, url) => {
    if (id === "issues/list-for-repo")
      return { data: [data[0], { ...data[0], id: 9, number: 5, body: null, pull_request: undefined }] };
    if (id === "issues/list-events")
      return {
        data: [
          ...events.map(([event, login]) => ({
            ...data[0],
            event,
            actor: { login },
            label: { name: "Dugout", color: "red" },
          })),
          data[0],
        ],
      };
    if (id === "repos/get-collaborator-permission-level")
      return { data: { ...data, permission: url.pathname.includes("/ada/") ? "write" : "read" } };
  });
  const { issues } = await api.issues.labelled("dugout", null);
  expect(issues).toMatchObject([{ id: "9", number: 5, open: true, opening: { login: "octocat", body: "" } }]);
  const labeller = () => api.issues.labeller(5, "dugout", new Map());
  expect(await labeller()).toBe("ada");
  events.push(["unlabeled", "ada"]);
  expect(await labeller()).toBeNull();
  // As an issue template does, in its author's name.
  events.push(["labeled", "eve"]);
  expect(await labeller()).toBeNull();
  expect((await api.issues.notes(issues[0], new Map())).map(({ writer }) => writer)).toEqual([false, false]);
  await api.issues.read(5);
  await api.issues.comment(5, "Done.");
  await api.issues.close(5);
  expect(calls.slice(-3)).toEqual([
    ["issues/get", null],
    ["issues/create-comment", { body: "Done." }],
    ["issues/update", { state: "closed", state_reason: "completed" }],
  ]);
});

test("it stops listing closed pull requests once it has enough merged ones", async () => {
  const { api, calls } = await forge(({ data: [example] }, url) => {
    const page = Number(url.searchParams.get("page") ?? 1);
    url.searchParams.set("page", `${page + 1}`);
    return {
      data: [
        { ...example, number: page },
        { ...example, merged_at: null },
      ],
      headers: { link: `<${url}>; rel="next"` },
    };
  });
  expect((await api.listMerged(2)).map(({ number }) => number)).toEqual([1, 2]);
  expect(calls).toHaveLength(2);
});
