import { refuse } from "@dugout/core/kernel";
import type { ForgeApi, Pull } from "@dugout/core/workspaces";
import { Octokit } from "@octokit/core";
import { paginateRest } from "@octokit/plugin-paginate-rest";
import { type ForgeAccess, networkCause, REQUEST_MILLISECONDS, refuseForForge } from "./forge-fault.ts";

interface GitHubPull {
  number: number;
  html_url: string;
  state: string;
  merged_at: string | null;
  head: { ref: string; sha: string };
  base: { ref: string };
}

interface RequestError {
  message: string;
  response?: { status: number; headers: Record<string, string | undefined> };
}

/** GitHub and GitHub Enterprise Server. Once told of a rate limit, it sends nothing until that has passed. */
export function github(access: ForgeAccess): ForgeApi {
  const { owner, repo } = access;
  const silent = (): void => {};
  const octokit = new (Octokit.plugin(paginateRest))({
    auth: access.token,
    baseUrl: access.apiUrl,
    userAgent: "dugout",
    log: { debug: silent, info: silent, warn: silent, error: silent },
    request: {
      fetch: (url: string, init: RequestInit) =>
        fetch(url, {
          ...init,
          signal: AbortSignal.any([access.signal, AbortSignal.timeout(REQUEST_MILLISECONDS)]),
        }),
    },
  });
  let limitedUntil = new Date(0);

  const call = async <T>(doing: string, request: () => Promise<T>): Promise<T> => {
    try {
      if (access.now() >= limitedUntil) return await request();
    } catch (error) {
      const { response, message } = error as RequestError;
      const until = response && rateLimitEnd(response, message, access.now());
      if (!until)
        refuseForForge(
          access,
          doing,
          response?.status,
          response ? message.replace(/ - https?:\S+$/, "") : networkCause(error),
        );
      limitedUntil = until;
    }
    refuse(
      "UNAVAILABLE",
      `The project's token has reached GitHub's rate limit. Try again after ${limitedUntil.toISOString()}.`,
    );
  };
  const update = (pull_number: number, fields: object): Promise<unknown> =>
    octokit.request("PATCH /repos/{owner}/{repo}/pulls/{pull_number}", {
      owner,
      repo,
      pull_number,
      ...fields,
    });

  return {
    listOpen: () =>
      call("list pull requests", async () => {
        const pulls = await octokit.paginate("GET /repos/{owner}/{repo}/pulls", {
          owner,
          repo,
          state: "open",
          per_page: 100,
        });
        return pulls.filter((pull) => pull.head.repo?.id === pull.base.repo.id).map(asPull);
      }),
    read: (pull_number) =>
      call(`show pull request ${pull_number}`, async () =>
        asPull(
          (
            await octokit.request("GET /repos/{owner}/{repo}/pulls/{pull_number}", {
              owner,
              repo,
              pull_number,
            })
          ).data,
        ),
      ),
    open: ({ branch, ...fields }) =>
      call("open the pull request", async () =>
        asPull(
          (
            await octokit.request("POST /repos/{owner}/{repo}/pulls", {
              owner,
              repo,
              head: branch,
              ...fields,
            })
          ).data,
        ),
      ),
    edit: async (number, fields) =>
      void (await call("change the pull request", () => update(number, fields))),
    close: async (number) =>
      void (await call("close the pull request", () => update(number, { state: "closed" }))),
    merge: (pull_number, sha) =>
      call("merge", async () => {
        const { data } = await octokit.request("GET /repos/{owner}/{repo}", { owner, repo });
        const merge_method =
          data.allow_merge_commit !== false ? "merge" : data.allow_squash_merge ? "squash" : "rebase";
        await octokit.request("PUT /repos/{owner}/{repo}/pulls/{pull_number}/merge", {
          owner,
          repo,
          pull_number,
          sha,
          merge_method,
        });
      }),
  };
}

/** As GitHub documents it: `retry-after`, else the reset of a spent allowance, else a minute for a secondary limit. */
function rateLimitEnd(
  { status, headers }: NonNullable<RequestError["response"]>,
  message: string,
  now: Date,
): Date | null {
  if (status !== 403 && status !== 429) return null;
  const inSeconds = (seconds: number): Date => new Date(now.getTime() + seconds * 1000);
  if (Number(headers["retry-after"]) > 0) return inSeconds(Number(headers["retry-after"]));
  const reset = Number(headers["x-ratelimit-reset"]);
  if (headers["x-ratelimit-remaining"] === "0" && reset > 0) return new Date(reset * 1000);
  return status === 429 || /rate limit/i.test(message) ? inSeconds(60) : null;
}

function asPull({ number, html_url, state, merged_at, head, base }: GitHubPull): Pull {
  const shown = merged_at ? "MERGED" : state === "open" ? "OPEN" : "CLOSED";
  return { number, url: html_url, state: shown, branch: head.ref, base: base.ref, head: head.sha };
}
