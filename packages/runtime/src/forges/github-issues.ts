import type { ForgeIssues, Issue } from "@dugout/core/workspaces";
import type { GitHubClient } from "./github-client.ts";
import { mayWrite, noteOf } from "./github-reviews.ts";
import { isNamed, isWriter, vetted } from "./review-notes.ts";

type GitHubIssue = Parameters<typeof noteOf>[1] & {
  number: number;
  title: string;
  state: string;
  created_at: string;
  updated_at: string;
};

export function githubIssues(client: GitHubClient): ForgeIssues {
  const { octokit, at } = client;
  const writes = (login: string): Promise<boolean> => mayWrite(client, login);
  return {
    // It takes no cursor: the same address each time gets "not modified", which costs nothing.
    async labelled(labels) {
      const query = {
        ...at,
        labels,
        state: "open",
        sort: "created",
        direction: "asc",
        per_page: 100,
      } as const;
      const listed = await client.call("list issues", () =>
        octokit.paginate("GET /repos/{owner}/{repo}/issues", query),
      );
      return { issues: listed.filter((issue) => !issue.pull_request).map(asIssue), cursor: null };
    },
    async labeller(issue_number, label, writers) {
      const events = await client.call("show an issue's history", () =>
        octokit.paginate("GET /repos/{owner}/{repo}/issues/{issue_number}/events", {
          ...at,
          issue_number,
          per_page: 100,
        }),
      );
      const last = events.findLast((event) => "label" in event && isNamed(event.label, label));
      const login = last?.event === "labeled" && last.actor?.login;
      return login && (await isWriter(login, writes, writers)) ? login : null;
    },
    async notes({ number: issue_number, opening }, writers) {
      const comments = await client.call("show an issue's comments", () =>
        octokit.paginate("GET /repos/{owner}/{repo}/issues/{issue_number}/comments", {
          ...at,
          issue_number,
          per_page: 100,
        }),
      );
      return vetted(
        [opening, ...comments.map((each) => noteOf("comment", each, each.created_at))],
        writes,
        writers,
      );
    },
    async read(issue_number) {
      const { data } = await client.call(`show issue ${issue_number}`, () =>
        octokit.request("GET /repos/{owner}/{repo}/issues/{issue_number}", { ...at, issue_number }),
      );
      return asIssue(data);
    },
    async comment(issue_number, body) {
      await client.call(`take a comment on issue ${issue_number}`, () =>
        octokit.request("POST /repos/{owner}/{repo}/issues/{issue_number}/comments", {
          ...at,
          issue_number,
          body,
        }),
      );
    },
    async close(issue_number) {
      await client.call(`close issue ${issue_number}`, () =>
        octokit.request("PATCH /repos/{owner}/{repo}/issues/{issue_number}", {
          ...at,
          issue_number,
          state: "closed",
          state_reason: "completed",
        }),
      );
    },
  };
}

function asIssue(issue: GitHubIssue): Issue {
  const { id, number, title, state, created_at, updated_at } = issue;
  const opening = noteOf("issue", issue, created_at);
  return { id: `${id}`, number, title, open: state === "open", opening, activity: updated_at };
}
