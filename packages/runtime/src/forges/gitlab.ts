import { setTimeout as pause } from "node:timers/promises";
import type { ForgeApi, Pull } from "@dugout/core/workspaces";
import { z } from "zod";
import { type ForgeAccess, refuseForForge } from "./forge-fault.ts";
import { ForgeRest } from "./forge-rest.ts";
import { gitlabChecks } from "./gitlab-checks.ts";
import { gitlabIssues } from "./gitlab-issues.ts";
import { gitlabReviews } from "./gitlab-reviews.ts";

const MERGE_TRIES = 20;
/** It checks a merge request in the background after each push, and says one of these until it has. */
const UNDECIDED = ["unchecked", "checking", "preparing", "approvals_syncing"];

const projectShape = z.object({
  id: z.int(),
  path_with_namespace: z.string(),
  web_url: z.string(),
  squash_option: z.string().optional(),
});
const requestShape = z.object({
  iid: z.int(),
  web_url: z.url({ protocol: /^https?$/ }),
  state: z.string(),
  source_branch: z.string(),
  target_branch: z.string(),
  source_project_id: z.int().nullable(),
  target_project_id: z.int(),
  sha: z.string().nullable(),
  author: z.object({ username: z.string() }).nullable(),
  updated_at: z.string(),
  user_notes_count: z.int(),
  detailed_merge_status: z.string().optional(),
});

export type GitLabProject = z.infer<typeof projectShape> & { root: string };

/** gitlab.com and GitLab Self-Managed, whose pull requests are called merge requests. */
export function gitlab(access: ForgeAccess): ForgeApi {
  const rest = new ForgeRest(access, { name: "GitLab", authorization: "Bearer", pageSize: "per_page" });
  let known: GitLabProject | undefined;
  // By its number from then on, since a project that has moved answers only reads at its old path.
  const readProject = async (): Promise<GitLabProject> => {
    const path = known?.root ?? `/projects/${encodeURIComponent(`${access.owner}/${access.repo}`)}`;
    const found = await rest.call(projectShape, "show the repository", "GET", path);
    known = { ...found, root: `/projects/${found.id}` };
    return known;
  };
  const project = async (): Promise<GitLabProject> => known ?? readProject();
  const request = async (
    doing: string,
    method: string,
    path: string,
    body?: object,
  ): Promise<z.infer<typeof requestShape>> =>
    rest.call(requestShape, doing, method, `${(await project()).root}/merge_requests${path}`, body);
  const read = (number: number): ReturnType<typeof request> =>
    request(`show merge request ${number}`, "GET", `/${number}`);

  return {
    ...gitlabChecks(rest, project),
    ...gitlabReviews(rest, project),
    issues: gitlabIssues(rest, project),
    async listMerged(count) {
      const path = `${(await project()).root}/merge_requests?state=merged&order_by=updated_at&sort=desc`;
      const shape = z.array(requestShape.extend({ title: z.string() }));
      const merged = await rest.pages(shape, "list merge requests", path, (all) => all.length >= count);
      return merged
        .slice(0, count)
        .map(({ iid, title, author }) => ({ number: iid, title, author: author?.username ?? "" }));
    },
    async listOpen() {
      const path = `${(await project()).root}/merge_requests?state=opened`;
      const all = await rest.pages(z.array(requestShape), "list merge requests", path);
      return all.filter((each) => each.source_project_id === each.target_project_id).map(asPull);
    },
    read: async (number) => asPull(await read(number)),
    async open({ branch, base, title, body }) {
      const fields = { source_branch: branch, target_branch: base, title, description: inert(body) };
      return asPull(await request("open the merge request", "POST", "", fields));
    },
    edit: async (number, { title, body }) =>
      void (await request("change the merge request", "PUT", `/${number}`, {
        title,
        description: body && inert(body),
      })),
    close: async (number) =>
      void (await request("close the merge request", "PUT", `/${number}`, { state_event: "close" })),
    // Whether it makes a merge commit or fast-forwards is the project's setting. Only squashing can be chosen.
    async merge({ number, head, method }) {
      const { root, squash_option: option } = await readProject();
      const squash =
        option === "always" ||
        (option !== "never" && (method ? method === "SQUASH" : option === "default_on"));
      for (let tried = 1; ; tried++) {
        const { detailed_merge_status: standing = "", sha } = await read(number);
        if ((UNDECIDED.includes(standing) || sha !== head) && tried < MERGE_TRIES) {
          await pause(100 * tried);
          continue;
        }
        const answer = await rest.send("merge", "PUT", `${root}/merge_requests/${number}/merge`, {
          sha: head,
          squash,
        });
        // It says 401 to a valid token that may not merge into a protected branch, and gives no reason with a 405.
        if (answer.status === 401)
          refuseForForge(access, "merge", 403, "the token's role may not merge into this branch");
        if (answer.status === 405)
          refuseForForge(access, "merge", 405, `its status is ${standing.replaceAll("_", " ")}`);
        const { state } = rest.parse(requestShape, "merge", answer);
        return state === "merged" ? "MERGED" : "QUEUED";
      }
    },
    async renamedTo() {
      const path = (await project()).path_with_namespace;
      return path === `${access.owner}/${access.repo}` ? null : path;
    },
  };
}

/** GitLab carries out a line such as `/approve` in a description, with the token's rights. */
function inert(text: string): string {
  return text.replace(/^([ \t]*)(?=\/[a-z_]+(?:\s|$))/gim, "$1\u200b");
}

function asPull(request: z.infer<typeof requestShape>): Pull {
  const { iid, web_url, state, source_branch, target_branch, sha, author, updated_at, user_notes_count } =
    request;
  return {
    number: iid,
    url: web_url,
    state: state === "merged" ? "MERGED" : state === "closed" ? "CLOSED" : "OPEN",
    branch: source_branch,
    base: target_branch,
    head: sha ?? "",
    author: author?.username ?? "",
    // It moves the time at most once a minute.
    activity: `${updated_at} ${user_notes_count} ${request.detailed_merge_status === "requested_changes"}`,
  };
}
