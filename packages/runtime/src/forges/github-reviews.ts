import type { ForgeApi } from "@dugout/core/workspaces";
import { Declined, type GitHubClient } from "./github-client.ts";
import { lastLineOf, openRequests, PLAIN_NOTE, type UnvettedNote, vetted } from "./review-notes.ts";

const DOING = "show the reviews";
const verdicts: Record<string, UnvettedNote["verdict"]> = {
  APPROVED: "APPROVED",
  CHANGES_REQUESTED: "CHANGES",
};

interface Said {
  id: number | bigint;
  user: { login: string } | null;
  body?: string | null;
  html_url: string;
}

/** A `thread` is the id of the comment that began it. */
export function githubReviews(client: GitHubClient): Pick<ForgeApi, "reviews" | "reply"> {
  const { octokit, at } = client;

  return {
    async reviews(pull_number, writers) {
      const pull = { ...at, pull_number, per_page: 100 };
      const [reviews, lines, comments] = await client.call(
        DOING,
        async () =>
          [
            await octokit.paginate("GET /repos/{owner}/{repo}/pulls/{pull_number}/reviews", pull),
            await octokit.paginate("GET /repos/{owner}/{repo}/pulls/{pull_number}/comments", pull),
            await octokit.paginate("GET /repos/{owner}/{repo}/issues/{issue_number}/comments", {
              ...at,
              issue_number: pull_number,
              per_page: 100,
            }),
          ] as const,
      );
      // The token's own account is shown the review that it is still writing.
      const submitted = reviews.filter(({ state }) => state !== "PENDING");
      const notes: UnvettedNote[] = [
        ...submitted.map((each) => ({
          ...noteOf("review", each, each.submitted_at ?? ""),
          review: `review ${each.id}`,
          verdict: verdicts[each.state] ?? null,
        })),
        ...lines
          .filter(
            ({ pull_request_review_id: review }) => !review || submitted.some(({ id }) => id === review),
          )
          .map((each) => ({
            ...noteOf("line", each, each.created_at),
            review: each.pull_request_review_id ? `review ${each.pull_request_review_id}` : null,
            place: {
              path: each.path,
              line: each.subject_type === "file" ? null : (each.original_line ?? null),
              removed: each.side === "LEFT",
              head: each.original_commit_id,
              code: lastLineOf(each.diff_hunk),
            },
            thread: `${each.in_reply_to_id ?? each.id}`,
            isReply: Boolean(each.in_reply_to_id),
          })),
        ...comments.map((each) => noteOf("comment", each, each.created_at)),
      ];
      const all = await vetted(notes, (login) => mayWrite(client, login), writers);
      const dismissed = submitted
        .filter(({ state }) => state === "DISMISSED")
        .map(({ id }) => `review ${id}`);
      return { notes: all, changesRequestedBy: openRequests(all, new Set(dismissed)) };
    },
    async reply(number, thread, body) {
      await client.call<unknown>("take the reply", () =>
        thread
          ? octokit.request("POST /repos/{owner}/{repo}/pulls/{pull_number}/comments/{comment_id}/replies", {
              ...at,
              pull_number: number,
              comment_id: Number(thread),
              body,
            })
          : octokit.request("POST /repos/{owner}/{repo}/issues/{issue_number}/comments", {
              ...at,
              issue_number: number,
              body,
            }),
      );
    },
  };
}

export function noteOf(kind: string, { id, user, body, html_url }: Said, at: string): UnvettedNote {
  return {
    ...PLAIN_NOTE,
    id: `${kind} ${id}`,
    login: user?.login ?? "ghost",
    body: body ?? "",
    url: html_url,
    at,
  };
}

/** A comment's `author_association` would not do: a member or a collaborator may have only read access. */
export async function mayWrite(client: GitHubClient, username: string): Promise<boolean> {
  const { octokit, at } = client;
  if (username.endsWith("[bot]")) return false;
  const answer = await client.attempt("say who may write", [404], () =>
    octokit.request("GET /repos/{owner}/{repo}/collaborators/{username}/permission", { ...at, username }),
  );
  return !(answer instanceof Declined) && ["admin", "write"].includes(answer.data.permission);
}
