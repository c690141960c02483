import { plainWords } from "./vocabulary.ts";

/** For each field, the headings that mean it, the likeliest first. They are compared without case, spaces and signs. */
const HEADINGS = {
  title: [
    "title",
    "summary",
    "task name",
    "task title",
    "issue title",
    "card name",
    "subject",
    "name",
    "task",
    "issue",
    "titel",
    "titre",
    "titulo",
  ],
  key: [
    "issue key",
    "work item key",
    "key",
    "identifier",
    "id",
    "task id",
    "card id",
    "ticket",
    "number",
    "no",
  ],
  innerId: ["issue id", "work item id", "uuid"],
  url: ["url", "link", "card url"],
  description: [
    "description",
    "body",
    "details",
    "notes",
    "card description",
    "task content",
    "content",
    "beschreibung",
    "descripcion",
  ],
  status: [
    "status",
    "state",
    "list name",
    "list",
    "section column",
    "section",
    "column",
    "stage",
    "statut",
    "estado",
  ],
  category: ["status category"],
  resolution: ["resolution"],
  priority: ["priority", "prioritat", "priorite", "prioridad"],
  author: ["reporter", "author", "creator", "created by", "requester", "requested by"],
  assignee: ["assignee", "assignees", "assigned to", "owner", "owners", "members"],
  labels: ["labels", "label", "tags", "tag"],
  created: [
    "created",
    "created at",
    "created on",
    "created date",
    "date created",
    "creation date",
    "created time",
    "created at utc",
    "erstellt",
  ],
  updated: [
    "updated",
    "updated at",
    "updated on",
    "last updated",
    "last modified",
    "modified",
    "changed date",
    "updated at utc",
  ],
  completed: [
    "resolved",
    "completed",
    "completed at",
    "completed on",
    "closed at",
    "closed on",
    "closed date",
    "closed at utc",
    "closed",
    "done",
  ],
  cancelled: ["canceled", "cancelled"],
  archived: ["archived"],
  due: ["due date", "due", "due on", "deadline", "fallig"],
  parent: [
    "parent key",
    "parent",
    "parent id",
    "parent issue",
    "parent task",
    "custom field epic link",
    "epic link",
    "custom field parent link",
  ],
  blockedBy: [
    "inward issue link blocks",
    "inward work item link blocks",
    "blocked by",
    "blockers",
    "depends on",
    "dependencies",
    "blocked by dependencies",
  ],
  blocks: [
    "outward issue link blocks",
    "outward work item link blocks",
    "blocks",
    "blocking",
    "blocking dependencies",
  ],
  comment: ["comment", "comments"],
  attachment: ["attachment", "attachments"],
} satisfies Record<string, string[]>;

export type Field = keyof typeof HEADINGS;

/** All the columns of these are read. Of any other field only the likeliest heading is, and the rest are listed. */
const REPEATED: Field[] = ["labels", "parent", "blockedBy", "blocks", "comment", "attachment"];

/** They only repeat or identify what another column says. */
const REDUNDANT =
  /^(parentsummary|project(key|id|type|url|lead|leadid)|(assignee|reporter|creator|watchers)id|statuscategorychanged|lastviewed|timeinstatusminutes)$/;

function compact(heading: string): string {
  return plainWords(heading).replaceAll(" ", "");
}

const meanings = new Map(
  Object.entries(HEADINGS).flatMap(([field, headings]) =>
    headings.map((heading, rank) => [compact(heading), { field: field as Field, rank }] as const),
  ),
);

/** What the columns of a sheet mean. */
export class Header {
  /** The columns that no field reads. */
  readonly unread: number[];
  /** Jira's: each column of people's names with that of their ids. */
  readonly people: [name: number, id: number][] = [];
  private readonly names: string[];
  private readonly columns = new Map<Field, number[]>();

  constructor(readonly headings: string[]) {
    this.names = headings.map(compact);
    const known = this.names.flatMap((name, column) => {
      const meaning = meanings.get(name);
      return meaning ? [{ ...meaning, column }] : [];
    });
    for (const { field, column } of known.sort((a, b) => a.rank - b.rank)) {
      const columns = this.columns.get(field);
      if (!columns) this.columns.set(field, [column]);
      else if (REPEATED.includes(field)) columns.push(column);
    }
    const read = new Set([...this.columns.values()].flat());
    this.unread = [...this.names.keys()].filter(
      (at) => !read.has(at) && !REDUNDANT.test(this.names[at] as string),
    );
    for (const role of ["assignee", "reporter", "creator", "watchers"]) {
      const ids = this.all(`${role}id`);
      for (const [index, column] of this.all(role).slice(0, ids.length).entries())
        this.people.push([column, ids[index] as number]);
    }
  }

  /** How many fields it has, or none if a title is not among them. */
  get score(): number {
    return this.columns.has("title") ? this.columns.size : 0;
  }

  get source(): "Jira" | "Linear" | "CSV" {
    const has = (name: string): boolean => this.names.includes(name);
    if (has("summary") && (has("issuekey") || has("workitemkey"))) return "Jira";
    return has("id") && has("team") && ["cyclenumber", "triaged", "parentissue"].some(has) ? "Linear" : "CSV";
  }

  columnsOf(field: Field): number[] {
    return this.columns.get(field) ?? [];
  }

  private all(name: string): number[] {
    return [...this.names.keys()].filter((column) => this.names[column] === name);
  }
}
