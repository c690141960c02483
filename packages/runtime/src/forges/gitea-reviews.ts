import type { ForgeApi } from "@dugout/core/workspaces";
import { z } from "zod";
import type { ForgeRest } from "./forge-rest.ts";
import { lastLineOf, openRequests, PLAIN_NOTE, type UnvettedNote, vetted } from "./review-notes.ts";

const user = z.object({ login: z.string() });
const said = { id: z.int(), user: user.nullable(), body: z.string(), html_url: z.string() };
const reviewShape = z.object({
  ...said,
  state: z.string(),
  commit_id: z.string(),
  official: z.boolean(),
  dismissed: z.boolean(),
  comments_count: z.int(),
  submitted_at: z.string(),
});
export const commentShape = z.object({ ...said, created_at: z.string() });
const lineShape = commentShape.extend({
  path: z.string(),
  position: z.int(),
  original_position: z.int(),
  diff_hunk: z.string(),
});
const teamsShape = z.array(z.object({ units_map: z.record(z.string(), z.string()).nullish() }));

const verdicts: Record<string, UnvettedNote["verdict"]> = {
  APPROVED: "APPROVED",
  REQUEST_CHANGES: "CHANGES",
  COMMENT: null,
};
const WRITES = ["write", "admin", "owner"];

/** Gitea joins the comments on one line into a conversation, so a `thread` is that line, as a new comment names it. */
export function giteaReviews(rest: ForgeRest, root: string): Pick<ForgeApi, "reviews" | "reply"> {
  const doing = "show the reviews";

  /** The conversation takes a scope of its own, which the token may lack. */
  async function conversation(number: number): Promise<UnvettedNote[]> {
    const answer = await rest.send(doing, "GET", `${root}/issues/${number}/comments`);
    const comments = answer.status === 403 ? [] : rest.parse(z.array(commentShape), doing, answer);
    return comments.map((comment) => noteOf("comment", comment, comment.created_at));
  }

  return {
    async reviews(number, writers = new Map()) {
      const path = `${root}/pulls/${number}/reviews`;
      const reviews = (await rest.pages(z.array(reviewShape), doing, path)).filter(
        ({ state }) => state in verdicts,
      );
      const notes = await conversation(number);
      const begun = new Set<string>();
      for (const each of reviews) {
        const review = `review ${each.id}`;
        notes.push({
          ...noteOf("review", each, each.submitted_at),
          review,
          verdict: verdicts[each.state] ?? null,
        });
        if (each.comments_count === 0) continue;
        for (const comment of await rest.call(
          z.array(lineShape),
          doing,
          "GET",
          `${path}/${each.id}/comments`,
        )) {
          const { path, position, original_position, diff_hunk } = comment;
          const thread = JSON.stringify({ path, new_position: position, old_position: original_position });
          const place = {
            path,
            line: position || original_position || null,
            removed: !position,
            head: each.commit_id,
            code: lastLineOf(diff_hunk),
          };
          const isReply = begun.has(thread + each.commit_id);
          notes.push({ ...noteOf("comment", comment, comment.created_at), review, place, thread, isReply });
          begun.add(thread + each.commit_id);
        }
      }
      const official = reviews.flatMap((each) => (each.official && each.user?.login) || []);
      // An official review may prove what could not be told on another pull request.
      for (const login of official) if (writers.get(login) === false) writers.delete(login);
      const all = await vetted(
        notes,
        (login) => mayWrite(rest, root, login, official.includes(login)),
        writers,
      );
      const dismissed = reviews.filter((each) => each.dismissed).map(({ id }) => `review ${id}`);
      return { notes: all, changesRequestedBy: openRequests(all, new Set(dismissed)) };
    },
    // As a review, which takes no scope beyond the repository's.
    async reply(number, thread, body) {
      const words = thread ? { comments: [{ ...JSON.parse(thread), body }] } : { body };
      await rest.call(z.unknown(), "take the reply", "POST", `${root}/pulls/${number}/reviews`, {
        event: "COMMENT",
        ...words,
      });
    },
  };
}

export function noteOf(
  kind: string,
  { id, user, body, html_url }: z.infer<z.ZodObject<typeof said>>,
  at: string,
): UnvettedNote {
  return { ...PLAIN_NOTE, id: `${kind} ${id}`, login: user?.login ?? "Ghost", body, url: html_url, at };
}

/**
 * Only a repository's admin may ask about another account. Those who can be assigned are the writers, plus any team
 * that may read pull requests. Where there is such a team, only a review that Gitea counts as official proves more.
 */
export async function mayWrite(
  rest: ForgeRest,
  root: string,
  login: string,
  hasOfficialReview = false,
): Promise<boolean> {
  const doing = "say who may write";
  const answer = await rest.send(
    doing,
    "GET",
    `${root}/collaborators/${encodeURIComponent(login)}/permission`,
  );
  if (answer.status === 404) return false;
  if (answer.status !== 403)
    return WRITES.includes(rest.parse(z.object({ permission: z.string() }), doing, answer).permission);
  const assignees = await rest.call(z.array(user), doing, "GET", `${root}/assignees`);
  if (!assignees.some((each) => each.login === login)) return false;
  if (hasOfficialReview) return true;
  const teams = await rest.send(doing, "GET", `${root}/teams`);
  // A repository that one person owns has no teams.
  if (teams.status === 405) return true;
  return rest
    .parse(teamsShape, doing, teams)
    .every(({ units_map }) => WRITES.includes(units_map?.["repo.code"] ?? ""));
}
