import type { ForgeIssues, Issue } from "@dugout/core/workspaces";
import { z } from "zod";
import type { ForgeRest } from "./forge-rest.ts";
import type { GitLabProject } from "./gitlab.ts";
import { mayWrite, noteShape, user } from "./gitlab-reviews.ts";
import { isNamed, isWriter, PLAIN_NOTE, vetted } from "./review-notes.ts";

const issueShape = z.object({
  id: z.int(),
  iid: z.int(),
  title: z.string(),
  description: z.string().nullable(),
  state: z.string(),
  author: user,
  web_url: z.url({ protocol: /^https?$/ }),
  created_at: z.string(),
  updated_at: z.string(),
});
const eventsShape = z.array(
  z.object({
    id: z.int(),
    action: z.string(),
    user: user.nullable(),
    label: z.object({ name: z.string() }).nullable(),
  }),
);

export function gitlabIssues(rest: ForgeRest, project: () => Promise<GitLabProject>): ForgeIssues {
  const pathOf = async (tail: string): Promise<string> => `${(await project()).root}/issues${tail}`;
  const writes = async (id: number | undefined): Promise<boolean> =>
    mayWrite(rest, (await project()).root, id);
  const read = async (number: number): Promise<z.infer<typeof issueShape>> =>
    rest.call(issueShape, `show issue ${number}`, "GET", await pathOf(`/${number}`));
  return {
    async labelled(labels) {
      // A confidential issue is hidden from some who may read the task.
      const query = new URLSearchParams({
        state: "opened",
        labels,
        confidential: "false",
        order_by: "created_at",
        sort: "asc",
      });
      const listed = await rest.pages(z.array(issueShape), "list issues", await pathOf(`?${query}`));
      return { issues: listed.map(asIssue), cursor: null };
    },
    async labeller(number, label, writers) {
      const events = await rest.pages(
        eventsShape,
        "show an issue's history",
        await pathOf(`/${number}/resource_label_events`),
      );
      const last = events.toSorted((a, b) => a.id - b.id).findLast((event) => isNamed(event.label, label));
      const by = last?.action === "add" && last.user;
      return by && (await isWriter(by.username, () => writes(by.id), writers)) ? by.username : null;
    },
    async notes({ number, opening }, writers) {
      const path = await pathOf(`/${number}/notes?order_by=created_at&sort=asc`);
      const listed = await rest.pages(z.array(noteShape), "show an issue's comments", path);
      const said = listed.filter(({ system, internal }) => !system && !internal);
      const notes = said.map(({ id, body, author, created_at }) => ({
        ...PLAIN_NOTE,
        id: `note ${id}`,
        login: author.username,
        body,
        url: `${opening.url}#note_${id}`,
        at: created_at,
      }));
      const idOf = async (login: string): Promise<number> =>
        (said.find(({ author }) => author.username === login) ?? (await read(number))).author.id;
      return vetted([opening, ...notes], async (login) => writes(await idOf(login)), writers);
    },
    read: async (number) => asIssue(await read(number)),
    async comment(number, body) {
      await rest.call(
        z.unknown(),
        `take a comment on issue ${number}`,
        "POST",
        await pathOf(`/${number}/notes`),
        { body },
      );
    },
    async close(number) {
      await rest.call(z.unknown(), `close issue ${number}`, "PUT", await pathOf(`/${number}`), {
        state_event: "close",
      });
    },
  };
}

function asIssue(issue: z.infer<typeof issueShape>): Issue {
  const { id, iid, title, description, state, author, web_url, created_at, updated_at } = issue;
  const said = {
    id: `issue ${id}`,
    login: author.username,
    body: description ?? "",
    url: web_url,
    at: created_at,
  };
  return {
    id: `${id}`,
    number: iid,
    title,
    open: state === "opened",
    opening: { ...PLAIN_NOTE, ...said },
    activity: updated_at,
  };
}
