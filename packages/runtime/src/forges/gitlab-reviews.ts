import type { ForgeApi } from "@dugout/core/workspaces";
import { z } from "zod";
import type { ForgeRest } from "./forge-rest.ts";
import type { GitLabProject } from "./gitlab.ts";
import { openRequests, PLAIN_NOTE, type UnvettedNote, vetted } from "./review-notes.ts";

const DOING = "show the reviews";
const DEVELOPER = 30;

export const user = z.object({ id: z.int(), username: z.string() });
const positionShape = z.object({
  head_sha: z.string(),
  old_path: z.string().nullable(),
  new_path: z.string().nullable(),
  old_line: z.int().nullish(),
  new_line: z.int().nullish(),
});
export const noteShape = z.object({
  id: z.int(),
  body: z.string(),
  author: user,
  created_at: z.string(),
  system: z.boolean(),
  internal: z.boolean().optional(),
  position: positionShape.nullish(),
});
const discussionsShape = z.array(z.object({ id: z.string(), notes: z.array(noteShape) }));
const reviewersShape = z.array(z.object({ user, state: z.string() }));

/** A verdict shows as a note that GitLab writes in its author's name. */
const verdicts = new Map<string, UnvettedNote["verdict"]>([
  ["approved this merge request", "APPROVED"],
  ["requested changes", "CHANGES"],
]);

/** A `thread` is a discussion's id. */
export function gitlabReviews(
  rest: ForgeRest,
  project: () => Promise<GitLabProject>,
): Pick<ForgeApi, "reviews" | "reply"> {
  return {
    async reviews(number, writers) {
      const { root, web_url } = await project();
      const path = `${root}/merge_requests/${number}`;
      const discussions = await rest.pages(discussionsShape, DOING, `${path}/discussions`);
      const ids = new Map(
        discussions.flatMap(({ notes }) => notes.map(({ author }) => [author.username, author.id])),
      );
      const notes = discussions.flatMap(({ id: thread, notes }) =>
        notes.flatMap(({ id, body, author, created_at, system, internal, position }, at): UnvettedNote[] => {
          const verdict = (system && verdicts.get(body)) || null;
          // An internal note is hidden from some who may read the task.
          if ((system && !verdict) || internal) return [];
          const url = `${web_url}/-/merge_requests/${number}#note_${id}`;
          const note = { ...PLAIN_NOTE, id: `note ${id}`, login: author.username, url, at: created_at };
          if (verdict) return [{ ...note, body: "", verdict }];
          return [{ ...note, body, place: position ? placeOf(position) : null, thread, isReply: at > 0 }];
        }),
      );
      const all = await vetted(notes, (login) => mayWrite(rest, root, ids.get(login)), writers);
      const reviewers = await rest.call(reviewersShape, DOING, "GET", `${path}/reviewers`);
      // Somebody who is not among the reviewers can ask for changes too, and then only their note shows it.
      const changesRequestedBy = openRequests(all, new Set()).filter(
        (login) => !reviewers.some(({ user }) => user.username === login),
      );
      for (const { user, state } of reviewers)
        if (state === "requested_changes" && (await mayWrite(rest, root, user.id)))
          changesRequestedBy.push(user.username);
      return { notes: all, changesRequestedBy };
    },
    async reply(number, thread, body) {
      const path = `${(await project()).root}/merge_requests/${number}${thread ? `/discussions/${thread}` : ""}/notes`;
      await rest.call(z.unknown(), "take the reply", "POST", path, { body });
    },
  };
}

export async function mayWrite(rest: ForgeRest, root: string, id: number | undefined): Promise<boolean> {
  const doing = "say who may write";
  const answer = await rest.send(doing, "GET", `${root}/members/all/${id}`);
  return (
    answer.status !== 404 &&
    rest.parse(z.object({ access_level: z.int() }), doing, answer).access_level >= DEVELOPER
  );
}

function placeOf({
  head_sha,
  old_path,
  new_path,
  old_line,
  new_line,
}: z.infer<typeof positionShape>): UnvettedNote["place"] {
  return {
    path: new_path ?? old_path ?? "",
    line: new_line ?? old_line ?? null,
    removed: !new_line,
    head: head_sha,
    code: null,
  };
}
