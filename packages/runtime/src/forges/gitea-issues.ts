import type { ForgeIssues, Issue } from "@dugout/core/workspaces";
import { z } from "zod";
import type { ForgeRest } from "./forge-rest.ts";
import { commentShape, mayWrite, noteOf } from "./gitea-reviews.ts";
import { isNamed, isWriter, vetted } from "./review-notes.ts";

const MAX_TIMELINE_PAGES = 100;

const named = z.object({ name: z.string() });
const issueShape = commentShape.extend({
  number: z.int(),
  title: z.string(),
  state: z.string(),
  labels: z.array(named).nullable(),
  updated_at: z.string(),
});
/** A label's event has the body "1" where it was added, and none where it was removed. */
const timelineShape = z
  .array(
    z
      .object({
        id: z.int(),
        type: z.string(),
        body: z.string(),
        user: z.object({ login: z.string() }).nullable(),
        label: named.nullish(),
      })
      .nullable(),
  )
  .nullable();

export function giteaIssues(rest: ForgeRest, root: string): ForgeIssues {
  const writes = (login: string): Promise<boolean> => mayWrite(rest, root, login);
  return {
    // Gitea ignores a filter for a label that the repository lacks, and lists every issue. The cursor keeps that short.
    async labelled(label, cursor) {
      const query = new URLSearchParams({ state: "open", type: "issues", labels: label });
      if (cursor) query.set("since", cursor);
      const listed = await rest.pages(z.array(issueShape), "list issues", `${root}/issues?${query}`);
      const newest = listed.reduce((most, { updated_at }) => Math.max(most, Date.parse(updated_at)), 0);
      return {
        issues: listed
          .filter(({ labels }) => labels?.some((each) => isNamed(each, label)))
          .map(asIssue)
          .sort((a, b) => a.number - b.number),
        cursor: newest ? new Date(newest).toISOString() : cursor,
      };
    },
    async labeller(number, label, writers) {
      let [login, newest]: [string | undefined, number] = [undefined, 0];
      // The timeline's headers count only the page itself, so it is read until a page brings nothing new.
      for (let page = 1; page <= MAX_TIMELINE_PAGES; page++) {
        const path = `${root}/issues/${number}/timeline?limit=100&page=${page}`;
        const listed = await rest.call(timelineShape, "show an issue's history", "GET", path);
        const events = (listed ?? []).flatMap((event) => (event && event.id > newest ? event : []));
        if (events.length === 0) return login && (await isWriter(login, writes, writers)) ? login : null;
        newest = Math.max(...events.map(({ id }) => id));
        const last = events.findLast((event) => event.type === "label" && isNamed(event.label, label));
        if (last) login = last.body === "1" ? last.user?.login : undefined;
      }
      return null;
    },
    async notes({ number, opening }, writers) {
      const path = `${root}/issues/${number}/comments`;
      const comments = await rest.call(z.array(commentShape), "show an issue's comments", "GET", path);
      const notes = comments.map((comment) => noteOf("comment", comment, comment.created_at));
      return vetted([opening, ...notes], writes, writers);
    },
    read: async (number) =>
      asIssue(await rest.call(issueShape, `show issue ${number}`, "GET", `${root}/issues/${number}`)),
    async comment(number, body) {
      const path = `${root}/issues/${number}/comments`;
      await rest.call(z.unknown(), `take a comment on issue ${number}`, "POST", path, { body });
    },
    async close(number) {
      await rest.call(z.unknown(), `close issue ${number}`, "PATCH", `${root}/issues/${number}`, {
        state: "closed",
      });
    },
  };
}

function asIssue(issue: z.infer<typeof issueShape>): Issue {
  const { id, number, title, state, created_at, updated_at } = issue;
  const opening = noteOf("issue", issue, created_at);
  return { id: `${id}`, number, title, open: state === "open", opening, activity: updated_at };
}
