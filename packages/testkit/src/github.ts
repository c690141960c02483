import { spawn } from "node:child_process";
import { hash } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname } from "node:path";
import { buffer, text } from "node:stream/consumers";

const REPOSITORY = "/api/v3/repos/team/app";

/** A folder named app.git. */
interface BareRepository {
  url: string;
  git(...args: string[]): Promise<string>;
}

/**
 * A stand-in for GitHub that keeps state, over a real Git repository, for what takes a whole server to try. That Dugout's
 * requests are ones that GitHub takes is checked against its published description, in `forges/github.test.ts`.
 */
export async function standInGitHub<Remote extends BareRepository>(
  owner: { onStop(cleanup: () => unknown): void },
  remote: Remote,
) {
  const github = {
    remote,
    input: {},
    pulls: [] as any[],
    /** All are open, and labelled by their `labeller`. `said` has their comments. */
    issues: [] as any[],
    /** By commit. */
    statuses: new Map<string, object[]>(),
    rules: [] as object[],
    writers: ["ada"],
    /** With this set, it refuses to show any check. */
    checksHidden: false,
    /** With this set, it does what is asked and then answers 502. */
    answersLost: false,
    /** Called before a request is answered. */
    onRequest: (_path: string): void => {},
    /** The API's, each with the status that it got. */
    requests: [] as { method: string; path: string; status: number }[],
    review(number: number, login: string, state: string, body: string): void {
      const pull = github.pulls[number - 1];
      const id = number * 1000 + pull.reviews.length;
      const submitted_at = new Date(id * 1000).toISOString();
      pull.reviews.push({
        id,
        user: { login },
        state,
        body,
        submitted_at,
        html_url: `${pull.html_url}#review-${id}`,
      });
      pull.updated_at = submitted_at;
    },
    /** As the merge queue does when its turn has come. */
    async land(number: number): Promise<void> {
      const pull = github.pulls[number - 1];
      await remote.git("update-ref", "refs/heads/main", pull.head.sha);
      Object.assign(pull, { state: "closed", merged_at: "2030-01-07T09:00:00Z", queued: false });
    },
  };

  async function answer(method: string, path: string, body: any, search: string): Promise<unknown> {
    const [, kind, id = "", part = ""] = path.slice(REPOSITORY.length).split("/");
    if (path === "/api/graphql") {
      const pull = github.pulls[(body.variables.id ?? body.variables.number) - 1];
      if (body.variables.id) pull.queued = body.query.includes("enqueue");
      const nodes = pull.dropped ? [{ reason: pull.dropped }] : [];
      const pullRequest = {
        id: pull.node_id,
        state: pull.merged_at ? "MERGED" : "OPEN",
        isInMergeQueue: pull.queued,
        timelineItems: { nodes },
      };
      return { data: { repository: { pullRequest } } };
    }
    if (kind === "rules") return github.rules;
    if (kind === "collaborators") return { permission: github.writers.includes(id) ? "write" : "read" };
    if (kind === "issues" && !id) return github.issues;
    const issue = kind === "issues" && github.issues.find(({ number }) => number === Number(id));
    if (issue && part === "events")
      return [{ event: "labeled", label: { name: "dugout" }, actor: { login: issue.labeller } }];
    if (issue) return part ? (issue.said ?? []) : issue;
    if (kind === "issues") {
      const { comments, html_url } = github.pulls[Number(id) - 1];
      if (method === "GET") return comments;
      comments.push({ id: comments.length + 1, user: { login: "ada" }, html_url, created_at: "", ...body });
      return comments.at(-1);
    }
    if (kind === "actions") return { total_count: 0, workflow_runs: [] };
    if (part === "check-runs") return { total_count: 0, check_runs: [] };
    if (part === "status") {
      const statuses = (github.statuses.get(id) ?? []).map((each) => ({
        target_url: null,
        description: null,
        ...each,
      }));
      return { state: "pending", total_count: statuses.length, statuses };
    }
    if (kind !== "pulls") return undefined;
    if (search.includes("state=closed")) return github.pulls.filter(({ state }) => state === "closed");
    if (part) return { reviews: github.pulls[Number(id) - 1].reviews, comments: [] }[part];
    if (method === "POST") {
      const [number, repo] = [github.pulls.length + 1, { id: 1 }];
      const sides = { head: { ref: body.head, repo }, base: { ref: body.base, repo } };
      const html_url = `https://github.example/team/app/pull/${number}`;
      const fresh = {
        state: "open",
        merged_at: null,
        updated_at: "",
        user: { login: "dugout" },
        reviews: [],
        comments: [],
      };
      github.pulls.push({ number, node_id: `${number}`, html_url, ...sides, ...fresh });
    }
    const tips = await remote.git("for-each-ref", "--format=%(refname:short) %(objectname)", "refs/heads");
    const heads = new Map(tips.split("\n").map((line) => line.split(" ") as [string, string]));
    const open = github.pulls.filter(({ state }) => state === "open");
    for (const { head } of open) head.sha = heads.get(head.ref);
    return method === "POST" ? github.pulls.at(-1) : id ? github.pulls[Number(id) - 1] : open;
  }

  const server = createServer(async (request, response) => {
    const { pathname: path, search } = new URL(request.url as string, "http://github");
    const method = request.method as string;
    if (path.startsWith("/team/"))
      return serveGit(dirname(remote.url), path.slice("/team".length), search, request, response);
    github.onRequest(path);
    const hidden = github.checksHidden && /\/(commits|actions)\//.test(path);
    const data = await answer(method, path, JSON.parse((await text(request)) || "null"), search);
    const json = JSON.stringify(
      hidden ? { message: "Resource not accessible by personal access token" } : (data ?? {}),
    );
    const etag = `"${hash("sha1", json)}"`;
    let status = hidden ? 403 : !data ? 404 : request.headers["if-none-match"] === etag ? 304 : 200;
    if (github.answersLost && method === "POST") status = 502;
    github.requests.push({ method, path, status });
    response
      .writeHead(status, { "content-type": "application/json", etag })
      .end(status === 304 ? undefined : json);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  owner.onStop(() => server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  github.input = { url: `http://127.0.0.1:${port}/team/app.git`, forge: "GITHUB", token: "github_pat_test" };
  return github;
}

export async function serveGit(
  root: string,
  path: string,
  search: string,
  request: IncomingMessage,
  response: ServerResponse,
) {
  const env = {
    PATH: process.env.PATH,
    GIT_PROJECT_ROOT: root,
    GIT_HTTP_EXPORT_ALL: "1",
    REMOTE_USER: "dugout",
    REQUEST_METHOD: request.method,
    PATH_INFO: path,
    QUERY_STRING: search.slice(1),
    CONTENT_TYPE: request.headers["content-type"],
    HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
  };
  const backend = spawn("git", ["http-backend"], { env, stdio: ["pipe", "pipe", "ignore"] });
  request.pipe(backend.stdin.on("error", () => {}));
  const output = await buffer(backend.stdout);
  const end = output.indexOf("\r\n\r\n");
  const headers = output
    .subarray(0, end)
    .toString()
    .split("\r\n")
    .flatMap((line) => line.split(": "));
  response.writeHead(200, headers).end(output.subarray(end + 4));
}
