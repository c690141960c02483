import { z } from "zod";
import { refuse } from "../../kernel/index.ts";
import type { ImportedEntry, ImportedTask, ImportRecord, Link } from "../records.ts";
import { nearestColour } from "./colours.ts";
import { instant, listOf, markdown, word } from "./json-fields.ts";
import { type JsonItem, jsonItems, parseItem } from "./json-items.ts";
import type { TextFile } from "./text-file.ts";

/** `gh issue list` fetches no more of an issue's comments. */
const GH_COMMENTS = 100;

// The REST API's names are in snake case, and those of `gh` in camel case.

const user = z
  .object({ login: word })
  .nullish()
  .transform((given) => (given?.login && given.login !== "ghost" ? given.login : null));
const linked = z.object({ number: z.int(), url: word });
const linkList = z.object({ nodes: listOf(linked), totalCount: z.int().nullish() }).nullish();

const commentShape = z.object({
  id: z.union([z.number(), z.string()]).nullish(),
  issue_url: word,
  user,
  author: user,
  body: markdown,
  created_at: instant,
  createdAt: instant,
});

const issueShape = z.object({
  number: z.int().min(1),
  title: z.string(),
  body: markdown,
  url: word,
  html_url: word,
  state: word,
  state_reason: word,
  stateReason: word,
  user,
  author: user,
  assignees: listOf(user),
  labels: listOf(
    z.union([
      z.string().transform((name) => ({ name, color: null })),
      z.object({ name: z.string(), color: word }),
    ]),
  ),
  milestone: z.object({ title: word }).nullish(),
  comments: z.union([z.int(), z.array(commentShape)]).nullish(),
  created_at: instant,
  createdAt: instant,
  updated_at: instant,
  updatedAt: instant,
  closed_at: instant,
  closedAt: instant,
  pull_request: z.unknown().optional(),
  parent: linked.nullish(),
  parent_issue_url: word,
  blockedBy: linkList,
  blocking: linkList,
  issue_dependencies_summary: z.object({ total_blocked_by: z.int().nullish() }).nullish(),
});

type Issue = z.output<typeof issueShape>;

/** Issues from the REST API or from `gh issue list`, and the REST API's comments, in any mixture. */
export async function* readGitHub(file: TextFile): AsyncGenerator<ImportRecord> {
  for await (const item of jsonItems(file)) {
    const has = (name: string): boolean => Object.hasOwn(Object(item.value), name);
    if (has("number")) yield* issueRecords(parseItem(issueShape, item), item.place);
    else if (has("issue_url")) {
      const comment = parseItem(commentShape, item);
      const on = (linkTo(comment.issue_url) ?? unknownItem(item)).id;
      yield { entry: entryOf(comment), on, sourceId: comment.id || null };
    } else if (!has("items")) unknownItem(item);
  }
}

function unknownItem({ place }: JsonItem): never {
  refuse(
    "BAD_INPUT",
    `What is in ${place} is neither a GitHub issue with its \`number\`, nor a comment on one, nor a Trello board. Export other tasks as CSV.`,
  );
}

function* issueRecords(issue: Issue, place: string): Generator<ImportRecord> {
  const url = issue.html_url ?? issue.url;
  const repository = addressIn(url)?.repository ?? "";
  const linkOf = ({ number, url }: z.output<typeof linked>): Link => linkTo(url) ?? link(repository, number);
  const { id, name: key } = link(repository, issue.number);
  const note = (what: string, where: string): ImportRecord => ({ note: { what, where } });
  if (issue.pull_request || /\/pull\/\d+$/.test(url ?? "")) {
    yield note("Pull requests are left out.", key);
    return;
  }
  const comments = Array.isArray(issue.comments) ? issue.comments : [];
  const blockedBy = issue.blockedBy?.nodes ?? [];
  yield {
    task: {
      // Without an address, the number may be that of another repository's issue, which was imported before.
      id: repository ? id : `${id} ${issue.created_at ?? issue.createdAt ?? issue.title}`,
      aliases: repository ? [] : [id],
      key,
      place,
      source: "GitHub",
      number: issue.number,
      url: url ?? null,
      title: issue.title,
      description: issue.body,
      ...statusOf(issue),
      author: issue.user ?? issue.author,
      assignee: issue.assignees.filter(Boolean).join(", "),
      labels: issue.labels.map(({ name, color }) => ({ name, ...nearestColour(color) })),
      createdAt: issue.created_at ?? issue.createdAt,
      updatedAt: issue.updated_at ?? issue.updatedAt,
      closedAt: issue.closed_at ?? issue.closedAt,
      parent: issue.parent ? linkOf(issue.parent) : linkTo(issue.parent_issue_url),
      blockedBy: blockedBy.map(linkOf),
      blocks: (issue.blocking?.nodes ?? []).map(linkOf),
      entries: comments.map(entryOf),
      commentCount: typeof issue.comments === "number" ? issue.comments : null,
    },
  };
  const counted = issue.blockedBy?.totalCount ?? issue.issue_dependencies_summary?.total_blocked_by ?? 0;
  if (counted > blockedBy.length)
    yield note("Blockers that the export only counts are missing.", `${key}: ${counted - blockedBy.length}`);
  if (comments.length === GH_COMMENTS)
    yield note(
      `gh exports only an issue's first ${GH_COMMENTS} comments, so later ones may be missing.`,
      key,
    );
  if (issue.milestone?.title) yield note("Milestones are left out.", `${key}: ${issue.milestone.title}`);
}

function statusOf(issue: Issue): Pick<ImportedTask, "status" | "statusName"> {
  const isClosed = issue.state ? /^closed$/i.test(issue.state) : Boolean(issue.closed_at ?? issue.closedAt);
  if (!isClosed) return { status: "BACKLOG", statusName: "Open" };
  const reason = (issue.state_reason ?? issue.stateReason ?? "").toLowerCase().replace("_", " ");
  return reason === "not planned" || reason === "duplicate"
    ? { status: "CANCELLED", statusName: `Closed as ${reason}` }
    : { status: "DONE", statusName: "Closed" };
}

/** The two exports give a comment different ids, and the same time. */
function entryOf(comment: z.output<typeof commentShape>): ImportedEntry {
  const createdAt = comment.created_at ?? comment.createdAt;
  return {
    id: createdAt ?? "undated",
    author: comment.user ?? comment.author,
    body: comment.body,
    createdAt,
  };
}

function addressIn(url: string | null | undefined): { repository: string; number: number } | null {
  const [owner, name, kind, number = ""] = url?.split("/").slice(-4) ?? [];
  if ((kind !== "issues" && kind !== "pull") || !/^\d{1,9}$/.test(number)) return null;
  return { repository: `${owner}/${name}`, number: Number(number) };
}

function linkTo(url: string | null | undefined): Link | null {
  const address = addressIn(url);
  return address && link(address.repository, address.number);
}

function link(repository: string, number: number): Link {
  const name = `${repository}#${number}`;
  return { id: `github ${name.toLowerCase()}`, name };
}
