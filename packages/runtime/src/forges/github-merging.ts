import type { ForgeApi, MergeRequest } from "@dugout/core/workspaces";
import { refuseForForge } from "./forge-fault.ts";
import { Declined, type GitHubClient } from "./github-client.ts";

type Method = "merge" | "squash" | "rebase";

const ENQUEUE = `mutation ($id: ID!, $head: GitObjectID!) {
  enqueuePullRequest(input: { pullRequestId: $id, expectedHeadOid: $head }) { mergeQueueEntry { position } }
}`;
const DEQUEUE = `mutation ($id: ID!) { dequeuePullRequest(input: { id: $id }) { clientMutationId } }`;
const QUEUE = `query ($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) {
    pullRequest(number: $number) {
      id
      state
      isInMergeQueue
      timelineItems(last: 1, itemTypes: [REMOVED_FROM_MERGE_QUEUE_EVENT]) {
        nodes { ... on RemovedFromMergeQueueEvent { reason } }
      }
    }
  }
}`;

interface Standing {
  id: string;
  state: string;
  isInMergeQueue: boolean;
  timelineItems: { nodes: { reason: string | null }[] };
}

export function githubMerging(client: GitHubClient): Pick<ForgeApi, "merge" | "queue"> {
  const { octokit, at } = client;

  /** The methods that the repository and the base's rulesets allow, the wanted one first. Null where a queue merges. */
  async function methodsFor({ base, method }: MergeRequest): Promise<Method[] | null> {
    // Rulesets come with some plans only.
    const found = await client.attempt("show the branch's rules", [403, 404], () =>
      octokit.paginate("GET /repos/{owner}/{repo}/rules/branches/{branch}", {
        ...at,
        branch: base,
        per_page: 100,
      }),
    );
    const rules = found instanceof Declined ? [] : found;
    if (rules.some(({ type }) => type === "merge_queue")) return null;
    const { data } = await client.call("show the repository", () =>
      octokit.request("GET /repos/{owner}/{repo}", at),
    );
    const allowed = {
      merge: data.allow_merge_commit,
      squash: data.allow_squash_merge,
      rebase: data.allow_rebase_merge,
    };
    for (const rule of rules) {
      if (rule.type === "required_linear_history") allowed.merge = false;
      const named = rule.type === "pull_request" && rule.parameters?.allowed_merge_methods;
      if (named)
        for (const each of Object.keys(allowed) as Method[]) if (!named.includes(each)) allowed[each] = false;
    }
    const order = new Set([method?.toLowerCase() ?? "merge", ...Object.keys(allowed)] as Method[]);
    return [...order].filter((each) => allowed[each] !== false);
  }

  async function enqueue({ number, head }: MergeRequest): Promise<"QUEUED"> {
    await client.call("put the pull request in the merge queue", async () => {
      const { data } = await octokit.request("GET /repos/{owner}/{repo}/pulls/{pull_number}", {
        ...at,
        pull_number: number,
      });
      await octokit.graphql(ENQUEUE, { id: data.node_id, head });
    });
    return "QUEUED";
  }

  async function standingOf(number: number): Promise<Standing> {
    const { repository } = await client.call("show the merge queue", () =>
      octokit.graphql<{ repository: { pullRequest: Standing } }>(QUEUE, { ...at, number }),
    );
    return repository.pullRequest;
  }

  return {
    // Classic branch protection can be read only by admins, so what it demands is learned from the refusal.
    async merge(request) {
      const methods = await methodsFor(request);
      if (!methods) return enqueue(request);
      let said = `The rules of ${request.base} and the repository's settings leave no way of merging`;
      for (const merge_method of methods) {
        const answer = await client.attempt("merge", [405], () =>
          octokit.request("PUT /repos/{owner}/{repo}/pulls/{pull_number}/merge", {
            ...at,
            pull_number: request.number,
            sha: request.head,
            merge_method,
          }),
        );
        if (!(answer instanceof Declined)) return "MERGED";
        ({ said } = answer);
        if (/merge queue/i.test(said)) return enqueue(request);
        if (!/merge commits|merges are not allowed|linear history|can't be rebased/i.test(said)) break;
      }
      refuseForForge(client.access, "merge", 405, said);
    },
    queue: {
      async dropped(number) {
        const { state, isInMergeQueue, timelineItems } = await standingOf(number);
        const reason = timelineItems.nodes[0]?.reason;
        if (state !== "OPEN" || isInMergeQueue || reason?.toLowerCase() === "merged") return null;
        return `GitHub took the pull request out of its merge queue${reason ? `: ${reason}` : ""}.`;
      },
      async leave(number) {
        const { id, isInMergeQueue } = await standingOf(number);
        if (isInMergeQueue)
          await client.call("take the pull request out of the merge queue", () =>
            octokit.graphql(DEQUEUE, { id }),
          );
      },
    },
  };
}
