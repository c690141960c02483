import type { CheckState } from "@dugout/core/kernel";
import type { ForgeApi, ForgeCheck } from "@dugout/core/workspaces";
import { failingPart, failingPartOf } from "./failing-part.ts";
import { refuseForForge } from "./forge-fault.ts";
import { Declined, type GitHubClient } from "./github-client.ts";

/** A refusal counts against the rate limit, so it is not asked for again at every look. */
const REFUSAL_MILLISECONDS = 3_600_000;
const DOING = "show the checks";

interface Outcome {
  status: string | null;
  conclusion: string | null;
}

interface WorkflowRun extends Outcome {
  id: number | bigint;
  name?: string | null;
  workflow_id: number | bigint;
  event: string;
  check_suite_id?: number | bigint;
  html_url: string;
}

interface CheckRun extends Outcome {
  id: number | bigint;
  name: string;
  html_url: string | null;
  check_suite: { id: number | bigint } | null;
  output: { title: string | null };
}

/** A commit has statuses, check runs and the runs of Actions. A fine-grained token may be refused the check runs. */
export function githubChecks(client: GitHubClient): Pick<ForgeApi, "checks" | "failure"> {
  const { octokit, at } = client;
  let checkRunsRefusedUntil = 0;

  async function checkRuns(ref: string): Promise<CheckRun[] | null> {
    const now = client.access.now().getTime();
    if (now < checkRunsRefusedUntil) return null;
    const runs = await client.attempt(DOING, [403], () =>
      octokit.paginate("GET /repos/{owner}/{repo}/commits/{ref}/check-runs", { ...at, ref, per_page: 100 }),
    );
    if (!(runs instanceof Declined)) return runs;
    checkRunsRefusedUntil = now + REFUSAL_MILLISECONDS;
    return null;
  }

  /** The combined status says "pending" where there is no status at all, so only its list is read. */
  async function statuses(ref: string): Promise<ForgeCheck[]> {
    const all: ForgeCheck[] = [];
    for (let page = 1; ; page++) {
      const { data } = await client.call(DOING, () =>
        octokit.request("GET /repos/{owner}/{repo}/commits/{ref}/status", {
          ...at,
          ref,
          per_page: 100,
          page,
        }),
      );
      for (const { context, state, target_url, description } of data.statuses) {
        const shown = state === "success" ? "PASSED" : state === "pending" ? "PENDING" : "FAILED";
        all.push({ name: context, state: shown, url: target_url, summary: description, job: null });
      }
      if (data.statuses.length === 0 || all.length >= data.total_count) return all;
    }
  }

  function logOf(job_id: number): Promise<string> {
    return client.call("show the log", async () => {
      const request = { fetch: client.http.fetch, parseSuccessResponseBody: false };
      const { data } = await octokit.request("GET /repos/{owner}/{repo}/actions/jobs/{job_id}/logs", {
        ...at,
        job_id,
        request,
      });
      return failingPartOf(data as ReadableStream<Uint8Array>);
    });
  }

  return {
    async checks(head_sha) {
      const jobs = await checkRuns(head_sha);
      const runs = await client.attempt(DOING, [403, 404], () =>
        octokit.paginate("GET /repos/{owner}/{repo}/actions/runs", {
          ...at,
          head_sha,
          per_page: 100,
          exclude_pull_requests: true,
        }),
      );
      if (runs instanceof Declined && !jobs) refuseForForge(client.access, DOING, runs.status, runs.said);
      return [...(await statuses(head_sha)), ...joined(jobs ?? [], runs instanceof Declined ? [] : runs)];
    },
    async failure({ job }) {
      const [kind, number] = job?.split(" ") ?? [];
      const id = Number(number);
      if (kind === "job") return logOf(id);
      if (kind === "run") {
        const jobs = await client.call("list the jobs", () =>
          octokit.paginate("GET /repos/{owner}/{repo}/actions/runs/{run_id}/jobs", {
            ...at,
            run_id: id,
            per_page: 100,
          }),
        );
        // When one job of a matrix fails, the others are cancelled.
        const failed =
          jobs.find((each) => each.conclusion === "failure") ??
          jobs.find((each) => stateOf(each) === "FAILED");
        return failed ? `Job ${failed.name}:\n${await logOf(Number(failed.id))}` : null;
      }
      if (kind !== "check") return null;
      const run = { ...at, check_run_id: id };
      return client.call("show the check", async () => {
        const { output } = (await octokit.request("GET /repos/{owner}/{repo}/check-runs/{check_run_id}", run))
          .data;
        const notes = await octokit.request(
          "GET /repos/{owner}/{repo}/check-runs/{check_run_id}/annotations",
          run,
        );
        const places = notes.data.map(
          (note) => `${note.path}:${note.start_line}: ${note.annotation_level}: ${note.message}`,
        );
        return failingPart([output.summary, output.text, ...places].filter(Boolean).join("\n"));
      });
    },
  };
}

/**
 * A workflow that has run again for the same event leaves its earlier jobs on the commit, and they no longer count.
 * A run is itself shown where its jobs do not tell how it stands: they cannot be read, or have yet to be made.
 */
function joined(jobs: CheckRun[], runs: WorkflowRun[]): ForgeCheck[] {
  const newest = new Map(
    runs
      .toSorted((a, b) => Number(a.id) - Number(b.id))
      .map((run) => [`${run.workflow_id} ${run.event}`, run]),
  );
  const current = [...newest.values()];
  const runOf = (job: CheckRun): WorkflowRun | undefined =>
    runs.find((run) => run.check_suite_id === job.check_suite?.id);
  const checks = jobs.flatMap((job): ForgeCheck[] => {
    const run = runOf(job);
    if (run && !current.includes(run)) return [];
    // A job that may fail leaves its run a success.
    const state = run && stateOf(run) === "PASSED" ? "PASSED" : stateOf(job);
    const name = run?.name ? `${run.name} / ${job.name}` : job.name;
    return [
      {
        name,
        state,
        url: job.html_url,
        summary: job.output.title ?? wordsOf(job),
        job: `${run ? "job" : "check"} ${job.id}`,
      },
    ];
  });
  for (const run of current) {
    const state = stateOf(run);
    if (jobs.some((job) => runOf(job) === run && (state === "PASSED" || stateOf(job) === state))) continue;
    checks.push({
      name: run.name ?? "Workflow",
      state,
      url: run.html_url,
      summary: wordsOf(run),
      job: `run ${run.id}`,
    });
  }
  return checks;
}

function stateOf({ status, conclusion }: Outcome): CheckState {
  if (status !== "completed" || conclusion === "action_required") return "PENDING";
  return ["success", "neutral", "skipped"].includes(conclusion ?? "") ? "PASSED" : "FAILED";
}

function wordsOf({ conclusion }: Outcome): string | null {
  return conclusion && !["success", "failure"].includes(conclusion) ? conclusion.replaceAll("_", " ") : null;
}
