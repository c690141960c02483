import { setTimeout as pause } from "node:timers/promises";
import type { MergeMethod } from "@dugout/core/kernel";
import type { ForgeApi, ForgeCheck, Pull } from "@dugout/core/workspaces";
import { z } from "zod";
import { type ForgeAccess, refuseForForge } from "./forge-fault.ts";
import { ForgeRest } from "./forge-rest.ts";
import { giteaIssues } from "./gitea-issues.ts";
import { giteaReviews } from "./gitea-reviews.ts";
import { hasEnough } from "./review-notes.ts";

const MERGE_TRIES = 20;

const side = z.object({ ref: z.string(), label: z.string(), sha: z.string(), repo_id: z.number() });
const pullShape = z.object({
  number: z.int(),
  html_url: z.url({ protocol: /^https?$/ }),
  state: z.string(),
  merged: z.boolean(),
  head: side,
  base: side,
  user: z.object({ login: z.string() }).nullish(),
  updated_at: z.string(),
});
const titledShape = z.array(pullShape.extend({ title: z.string() }));
const repositoryShape = z.looseObject({ full_name: z.string(), default_merge_style: z.string().optional() });
/** The answer's own `state` covers only its page, and is empty where there is no status. */
const statusesShape = z
  .object({
    statuses: z
      .array(
        z.object({
          context: z.string(),
          status: z.string(),
          description: z.string(),
          target_url: z.string(),
        }),
      )
      .nullable(),
  })
  .transform(({ statuses }) => statuses ?? []);
const runsShape = z
  .object({ workflow_runs: z.array(z.object({ id: z.int() })) })
  .transform((page) => page.workflow_runs);
const jobsShape = z
  .object({ jobs: z.array(z.object({ id: z.int(), html_url: z.string() })) })
  .transform((page) => page.jobs);

/** Each way of merging, with the setting that allows it. */
const styles: [style: string, method: MergeMethod, setting: string][] = [
  ["merge", "MERGE", "allow_merge_commits"],
  ["squash", "SQUASH", "allow_squash_merge"],
  ["rebase", "REBASE", "allow_rebase"],
  ["rebase-merge", "MERGE", "allow_rebase_explicit"],
  ["fast-forward-only", "REBASE", "allow_fast_forward_only_merge"],
];

/**
 * Gitea and Forgejo. For a merged pull request they report the head that its branch has now,
 * so `mergedHead` reads the one that was merged from the pull request's own ref.
 */
export function gitea(access: ForgeAccess, mergedHead: (number: number) => Promise<string | null>): ForgeApi {
  const rest = new ForgeRest(access, { name: "Gitea", authorization: "token", pageSize: "limit" });
  const root = `/repos/${access.owner}/${access.repo}`;
  const settings = (): Promise<z.infer<typeof repositoryShape>> =>
    rest.call(repositoryShape, "show the repository", "GET", root);
  const change = async (doing: string, number: number, fields: object): Promise<void> =>
    void (await rest.call(pullShape, doing, "PATCH", `${root}/pulls/${number}`, fields));

  return {
    ...giteaReviews(rest, root),
    issues: giteaIssues(rest, root),
    async listMerged(count) {
      const path = `${root}/pulls?state=closed&sort=recentupdate`;
      const merged = (pulls: z.infer<typeof titledShape>): typeof pulls =>
        pulls.filter((pull) => pull.merged);
      const closed = await rest.pages(titledShape, "list pull requests", path, (all) =>
        hasEnough(count, merged(all), all),
      );
      return merged(closed)
        .slice(0, count)
        .map(({ number, title, user }) => ({ number, title, author: user?.login ?? "" }));
    },
    async listOpen() {
      const pulls = await rest.pages(z.array(pullShape), "list pull requests", `${root}/pulls?state=open`);
      return pulls.filter((pull) => pull.head.repo_id === pull.base.repo_id).map(asPull);
    },
    async read(number) {
      const pull = asPull(
        await rest.call(pullShape, `show pull request ${number}`, "GET", `${root}/pulls/${number}`),
      );
      return pull.state === "MERGED" ? { ...pull, head: (await mergedHead(number)) ?? pull.head } : pull;
    },
    open: async ({ branch, ...fields }) =>
      asPull(
        await rest.call(pullShape, "open the pull request", "POST", `${root}/pulls`, {
          head: branch,
          ...fields,
        }),
      ),
    edit: (number, fields) => change("change the pull request", number, fields),
    close: (number) => change("close the pull request", number, { state: "closed" }),
    async merge({ number, head, method }) {
      const repository = await settings();
      const allowed = styles.filter(([, , setting]) => repository[setting]);
      const [style] = allowed.find(([, each]) => each === method) ??
        allowed.find(([each]) => each === repository.default_merge_style) ??
        allowed[0] ?? ["merge"];
      const body = { Do: style, head_commit_id: head };
      for (let tried = 1; ; tried++) {
        const { status, said } = await rest.send("merge", "POST", `${root}/pulls/${number}/merge`, body);
        if (status < 300) return "MERGED";
        // It checks a pull request in the background after each push, and says this until it has.
        if (status !== 405 || !/try again later/i.test(said) || tried === MERGE_TRIES)
          refuseForForge(access, "merge", status, said);
        await pause(100 * tried);
      }
    },
    renamedTo: async () => (rest.http.redirected ? (await settings()).full_name : null),

    async checks(commit) {
      const statuses = await rest.pages(statusesShape, "show the checks", `${root}/commits/${commit}/status`);
      return statuses.map(
        ({ context, status, description, target_url }): ForgeCheck => ({
          name: context,
          state:
            status === "pending" ? "PENDING" : ["failure", "error"].includes(status) ? "FAILED" : "PASSED",
          // Its own Actions give a path without a host.
          url: target_url.startsWith("/") ? new URL(access.apiUrl).origin + target_url : target_url,
          summary: description,
          job: /\/actions\/runs\/\d+\/jobs\/\d+$/.exec(target_url)?.[0] ?? null,
        }),
      );
    },
    async failure({ job: page }, commit) {
      if (!page) return null;
      // The numbers in a job's page are not the API's, so the job is looked for by that page.
      const runs = await rest.send(
        "list the runs",
        "GET",
        `${root}/actions/runs?head_sha=${commit}&limit=50`,
      );
      if (runs.status === 403) return "Gitea shows its log only to a token of the repository's owner.";
      for (const run of runs.status === 404 ? [] : rest.parse(runsShape, "list the runs", runs)) {
        const jobs = await rest.pages(jobsShape, "list the jobs", `${root}/actions/runs/${run.id}/jobs`);
        const job = jobs.find(({ html_url }) => html_url.endsWith(page));
        if (job) return rest.failingPart(`${root}/actions/jobs/${job.id}/logs`);
      }
      return null;
    },
  };
}

function asPull({
  number,
  html_url,
  state,
  merged,
  head,
  base,
  user,
  updated_at,
}: z.infer<typeof pullShape>): Pull {
  return {
    number,
    url: html_url,
    state: merged ? "MERGED" : state === "open" ? "OPEN" : "CLOSED",
    branch: head.label,
    base: base.label,
    head: head.sha,
    author: user?.login ?? "",
    activity: updated_at,
  };
}
