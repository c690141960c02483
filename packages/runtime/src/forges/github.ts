import type { ForgeApi, MergedPull, Pull } from "@dugout/core/workspaces";
import type { ForgeAccess } from "./forge-fault.ts";
import { githubChecks } from "./github-checks.ts";
import { GitHubClient } from "./github-client.ts";
import { githubIssues } from "./github-issues.ts";
import { githubMerging } from "./github-merging.ts";
import { githubReviews } from "./github-reviews.ts";
import { hasEnough } from "./review-notes.ts";

interface GitHubPull {
  number: number;
  html_url: string;
  state: string;
  merged_at: string | null;
  updated_at: string;
  user: { login: string } | null;
  head: { ref: string; sha: string };
  base: { ref: string };
}

export function github(access: ForgeAccess): ForgeApi {
  const client = new GitHubClient(access);
  const { octokit, at } = client;
  const update = async (doing: string, pull_number: number, fields: object): Promise<void> =>
    void (await client.call(doing, () =>
      octokit.request("PATCH /repos/{owner}/{repo}/pulls/{pull_number}", { ...at, pull_number, ...fields }),
    ));

  return {
    ...githubChecks(client),
    ...githubReviews(client),
    ...githubMerging(client),
    issues: githubIssues(client),
    listMerged: (count) =>
      client.call("list pull requests", async () => {
        const query = { ...at, state: "closed", sort: "updated", direction: "desc", per_page: 100 } as const;
        const [closed, merged]: [number[], MergedPull[]] = [[], []];
        for await (const page of octokit.paginate.iterator("GET /repos/{owner}/{repo}/pulls", query)) {
          for (const { number, title, user, merged_at } of page.data) {
            closed.push(number);
            if (merged_at) merged.push({ number, title, author: user?.login ?? "" });
          }
          if (hasEnough(count, merged, closed)) break;
        }
        return merged.slice(0, count);
      }),
    async listOpen() {
      const pulls = await client.call("list pull requests", () =>
        octokit.paginate("GET /repos/{owner}/{repo}/pulls", { ...at, state: "open", per_page: 100 }),
      );
      return pulls.filter((pull) => pull.head.repo?.id === pull.base.repo.id).map(asPull);
    },
    async read(pull_number) {
      const { data } = await client.call(`show pull request ${pull_number}`, () =>
        octokit.request("GET /repos/{owner}/{repo}/pulls/{pull_number}", { ...at, pull_number }),
      );
      return asPull(data);
    },
    async open({ branch, ...fields }) {
      const { data } = await client.call("open the pull request", () =>
        octokit.request("POST /repos/{owner}/{repo}/pulls", { ...at, head: branch, ...fields }),
      );
      return asPull(data);
    },
    edit: (number, fields) => update("change the pull request", number, fields),
    close: (number) => update("close the pull request", number, { state: "closed" }),
    async renamedTo() {
      if (!client.http.redirected) return null;
      return (
        await client.call("show the repository", () => octokit.request("GET /repos/{owner}/{repo}", at))
      ).data.full_name;
    },
  };
}

function asPull({ number, html_url, state, merged_at, updated_at, user, head, base }: GitHubPull): Pull {
  return {
    number,
    url: html_url,
    state: merged_at ? "MERGED" : state === "open" ? "OPEN" : "CLOSED",
    branch: head.ref,
    base: base.ref,
    head: head.sha,
    author: user?.login ?? "",
    activity: updated_at,
  };
}
