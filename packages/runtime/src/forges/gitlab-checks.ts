import type { CheckState } from "@dugout/core/kernel";
import type { ForgeApi, ForgeCheck } from "@dugout/core/workspaces";
import { z } from "zod";
import type { ForgeRest } from "./forge-rest.ts";
import type { GitLabProject } from "./gitlab.ts";

const DOING = "show the pipelines";

const pipelineShape = z.object({
  id: z.int(),
  sha: z.string(),
  ref: z.string(),
  status: z.string(),
  web_url: z.string(),
});
const statusShape = z.object({
  id: z.int(),
  name: z.string(),
  status: z.string(),
  allow_failure: z.boolean(),
  target_url: z.string().nullable(),
  description: z.string().nullable(),
});
type Pipeline = z.infer<typeof pipelineShape>;

/** A head's checks are the jobs and outside statuses of its newest pipeline, which is the one that GitLab goes by. */
export function gitlabChecks(
  rest: ForgeRest,
  project: () => Promise<GitLabProject>,
): Pick<ForgeApi, "checks" | "failure"> {
  async function pipelineOf(
    root: string,
    commit: string,
    pull: number | null,
  ): Promise<Pipeline | undefined> {
    const path = pull ? `/merge_requests/${pull}/pipelines` : `/pipelines?sha=${commit}`;
    const all = (await rest.call(z.array(pipelineShape), DOING, "GET", root + path)).sort(
      (a, b) => b.id - a.id,
    );
    const own = all.find(({ sha }) => sha === commit);
    // A pipeline for merged results runs on a commit of GitLab's making, which has the head as a parent.
    const merged = all.find(
      ({ ref, id }) => ref === `refs/merge-requests/${pull}/merge` && id > (own?.id ?? 0),
    );
    if (!merged) return own;
    const made = await rest.call(
      z.object({ parent_ids: z.array(z.string()) }),
      DOING,
      "GET",
      `${root}/repository/commits/${merged.sha}`,
    );
    return made.parent_ids.includes(commit) ? merged : own;
  }

  return {
    async checks(commit, pull) {
      const { root, web_url } = await project();
      const pipeline = await pipelineOf(root, commit, pull);
      if (!pipeline) return [];
      const path = `${root}/repository/commits/${pipeline.sha}/statuses?pipeline_id=${pipeline.id}`;
      const checks = (await rest.pages(z.array(statusShape), DOING, path)).map(
        ({ id, name, status, allow_failure, target_url, description }): ForgeCheck => {
          const excused = allow_failure && ["failed", "canceled", "manual"].includes(status);
          const words = excused && status === "failed" ? "failed, which is allowed" : wordsOf(status);
          return {
            name,
            state: excused ? "PASSED" : stateOf(status),
            url: target_url ?? `${web_url}/-/jobs/${id}`,
            summary: description ?? words,
            job: `${id}`,
          };
        },
      );
      // A pipeline can fail without a job, as when its file is not valid.
      const state = stateOf(pipeline.status);
      if (checks.some((check) => check.state === state)) return checks;
      return [
        ...checks,
        { name: "Pipeline", state, url: pipeline.web_url, summary: wordsOf(pipeline.status), job: null },
      ];
    },
    // An outside status, and a job that only starts another pipeline, have no log.
    failure: async ({ job }) =>
      job ? rest.failingPart(`${(await project()).root}/jobs/${job}/trace`) : null,
  };
}

function stateOf(status: string): CheckState {
  if (status === "success" || status === "skipped") return "PASSED";
  return status === "failed" || status === "canceled" ? "FAILED" : "PENDING";
}

function wordsOf(status: string): string | null {
  if (status === "manual") return "runs when somebody starts it";
  return status === "skipped" || status === "canceled" ? status : null;
}
