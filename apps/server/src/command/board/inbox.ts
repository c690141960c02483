import type { Document } from "@dugout/client";
import { graphql, type ResultOf, type VariablesOf } from "@dugout/client/graphql";
import { SetupError } from "../../setup-error.ts";
import { connect } from "../remote/connect.ts";
import { printList, readPages } from "./lists.ts";
import type { BoardFlags } from "./names.ts";
import { type Column, inWords, timeColumn } from "./output.ts";

interface Flags extends BoardFlags {
  kind?: string[];
  all?: boolean;
  markRead?: boolean;
  limit: number;
}

const items =
  graphql(`query ($project: String, $kinds: [InboxKind!], $open: Boolean, $first: Int, $after: String) {
  inbox(project: $project, kinds: $kinds, open: $open, first: $first, after: $after) {
    nodes { id kind text read open createdAt project { key } task { key title } entry { id ... on Comment { body options } } }
    pageInfo { hasNextPage endCursor }
  }
}`);
const kindNames: Document<{ __type: { enumValues: { name: string }[] } }> =
  '{ __type(name: "InboxKind") { enumValues { name } } }';
const markRead = graphql("mutation ($items: [ID!]!) { markInboxRead(items: $items) { id } }");

type Item = ResultOf<typeof items>["inbox"]["nodes"][number];
type Kinds = VariablesOf<typeof items>["kinds"];

const columns: Column<Item>[] = [
  {
    heading: "KIND",
    value: ({ kind }) => kind,
    shown: ({ kind, read }) => `${read ? " " : "*"} ${inWords(kind)}`,
    style: ({ read }) => (read ? undefined : "bold"),
  },
  { heading: "ON", value: ({ task, project }) => (task ?? project).key },
  timeColumn("WHEN", ({ createdAt }) => createdAt),
  { heading: "READ", value: ({ read }) => (read ? "read" : "unread"), onlyInPipe: true },
  {
    heading: "WHAT",
    value: ({ text, entry }) => (entry && "body" in entry ? `${text} ${entry.body}` : text),
  },
];

/** A default project hides nothing here: only `--project` narrows it. */
export async function inbox(flags: Flags): Promise<void> {
  const { dugout } = connect();
  const kinds = flags.kind?.map((kind) => kind.toUpperCase().replace(/[ -]/g, "_"));
  if (kinds) {
    const known = (await dugout.request(kindNames)).__type.enumValues.map(({ name }) => name);
    const unknown = kinds.find((kind) => !known.includes(kind));
    const typed = (kind: string): string => kind.toLowerCase().replaceAll("_", "-");
    if (unknown)
      throw new SetupError(
        `There is no kind "${typed(unknown)}". Choose from ${known.map(typed).join(", ")}.`,
      );
  }
  const filter = { project: flags.project, kinds: kinds as Kinds, open: flags.all ? null : true };
  const listed = await readPages(
    flags.limit,
    async (page) => (await dugout.request(items, { ...filter, ...page })).inbox,
  );
  printList(listed, columns, { json: flags.json, none: "Nothing waits for you." });
  const unread = flags.markRead ? listed.rows.filter(({ read }) => !read).map(({ id }) => id) : [];
  while (unread.length > 0) await dugout.request(markRead, { items: unread.splice(0, 200) });
}
