import { hash } from "node:crypto";
import { quoted, refuse } from "../../kernel/index.ts";
import type { ImportedEntry, ImportedTask, ImportRecord, Link, Note, Source } from "../records.ts";
import type { Field } from "./columns.ts";
import { type DateChoices, dayBegunAt, instantsIn, readTime, type WrittenTime, writtenDay } from "./dates.ts";
import { jiraToMarkdown } from "./jira-markup.ts";
import { type Row, Sheet } from "./sheet.ts";
import { type Survey, survey } from "./survey.ts";
import type { TextFile } from "./text-file.ts";
import { plainWords, priorityNamed, statusNamed } from "./vocabulary.ts";

/** A key such as LIB-12. */
const TRACKER_KEY = /^[A-Z][A-Z0-9_]{0,30}-(\d{1,9})$/i;
const YES = /^(true|yes|y|x|1|done|checked|wahr|ja|[✓✔☑✅]\ufe0f?)$/iu;
const NO = /^(false|no|n|0|falsch|nein|none|null|n\/a|[-–—☐])$/i;

/** Linear's and Jira's exports, and any sheet with a column of titles. */
export async function readCsv(file: TextFile, choices: DateChoices): Promise<Source> {
  const sheet = await Sheet.open(file);
  const { source } = sheet.header;
  async function* records(): AsyncGenerator<ImportRecord> {
    const surveyed = await survey(sheet, choices.dateOrder);
    const reader = new RowReader(source, file.name, surveyed, choices.timeZone);
    for await (const row of sheet.rows(surveyed.lenient)) {
      yield { task: reader.taskOf(row) };
      for (const note of reader.notes.splice(0)) yield { note };
    }
    for (const where of surveyed.unread)
      yield { note: { what: "Columns for which Dugout has no field are left out.", where } };
  }
  return { format: source === "CSV" ? source : `${source} CSV`, records: records() };
}

class RowReader {
  readonly notes: Note[] = [];
  private readonly instantOf: (time: WrittenTime) => number;
  /** How many rows without a key have had each title. */
  private readonly titles = new Map<string, number>();

  constructor(
    private readonly source: "Jira" | "Linear" | "CSV",
    private readonly fileName: string,
    private readonly surveyed: Survey,
    private readonly timeZone: string,
  ) {
    this.instantOf = instantsIn(timeZone);
  }

  taskOf(row: Row): ImportedTask {
    const [key, title] = [row.one("key"), row.one("title")];
    const note = (what: string, particulars: string): void =>
      void this.notes.push({ what, where: `${key || row.place}: ${particulars}` });
    const priority = priorityNamed(row.one("priority"));
    if (!priority) note("Priorities that Dugout does not know become Normal.", quoted(row.one("priority")));
    for (const cell of row.all("attachment"))
      note(
        "Attachments are left out, since the export only has their addresses.",
        cell.split(";").slice(-2).join(" at "),
      );
    const id = this.idOf(key, title);
    const [parent] = row.all("parent");
    return {
      id,
      aliases: [key, row.one("innerId"), this.source === "CSV" ? title : ""]
        .filter(Boolean)
        .map((name) => this.link(name).id)
        .filter((alias) => alias !== id),
      place: row.place,
      source: this.source,
      key: key || null,
      number: Number(TRACKER_KEY.exec(key)?.[1]) || null,
      url: row.one("url"),
      title,
      description: this.markdown(row.one("description")),
      ...this.statusOf(row),
      priority: priority ?? "NORMAL",
      author: row.one("author"),
      assignee: row.one("assignee"),
      labels: this.listed(row, "labels").map((name) => ({ name })),
      dueOn: this.dueOn(row, note),
      createdAt: this.instant(row, "created"),
      updatedAt: this.instant(row, "updated"),
      parent: parent ? this.link(parent) : null,
      blockedBy: this.listed(row, "blockedBy").map((name) => this.link(name)),
      blocks: this.listed(row, "blocks").map((name) => this.link(name)),
      entries: row.all("comment").map((cell) => this.commentOf(cell)),
    };
  }

  /** Any two plain sheets may use the same keys, so there a row is known by its title too. */
  private idOf(key: string, title: string): string {
    if (key && this.source !== "CSV") return this.link(key).id;
    const id = `row ${digest(`${key}\n${title}`)}`;
    const earlier = this.titles.get(id) ?? 0;
    this.titles.set(id, earlier + 1);
    return earlier ? `${id} (${earlier})` : id;
  }

  /** In a plain sheet, a name means something only within its file. */
  private link(name: string): Link {
    const scope = this.source === "CSV" ? `sheet ${this.fileName}` : this.source.toLowerCase();
    return { id: `${scope} ${name.replace(/^#/, "").toUpperCase()}`, name };
  }

  private listed(row: Row, field: Field): string[] {
    const separator = { Jira: /\n/, Linear: /,/, CSV: /[,;\n]/ }[this.source];
    return row.all(field).flatMap((cell) => cell.split(separator).flatMap((item) => item.trim() || []));
  }

  /** A team names its own statuses, so the dates of closing and Jira's category say more than the name does. */
  private statusOf(row: Row): Pick<ImportedTask, "status" | "statusName" | "closedAt"> {
    const [name, resolution, category] = [row.one("status"), row.one("resolution"), row.one("category")];
    const isSet = (field: Field): boolean => row.one(field) !== "" && !NO.test(row.one(field));
    const resolved = isSet("resolution") && plainWords(resolution) !== "unresolved";
    const closed = category
      ? statusNamed(category) !== "BACKLOG"
      : statusNamed(name) !== "BACKLOG" || resolved || isSet("completed") || isSet("cancelled");
    if (!closed && !isSet("archived")) return { status: "BACKLOG", statusName: name };
    const closedAt =
      this.instant(row, "cancelled") ?? this.instant(row, "completed") ?? this.instant(row, "archived");
    if (!closed)
      return { status: "CANCELLED", statusName: name ? `${name}, archived` : "Archived", closedAt };
    if (statusNamed(resolution) === "CANCELLED")
      return { status: "CANCELLED", statusName: `${name}, ${resolution}`, closedAt };
    const cancelled = isSet("cancelled") || statusNamed(name) === "CANCELLED";
    return { status: cancelled ? "CANCELLED" : "DONE", statusName: name, closedAt };
  }

  private instant(row: Row, field: Field): string | null {
    const text = row.one(field);
    if (!text || YES.test(text) || NO.test(text)) return null;
    return new Date(this.instantOf(this.timeIn(row, field))).toISOString();
  }

  private dueOn(row: Row, note: (what: string, particulars: string) => void): string | null {
    const text = row.one("due");
    if (!text || NO.test(text)) return null;
    if (!readTime(text, this.surveyed.dateOrder) && !/\d[-/.]\d+[-/.]\d/.test(text)) {
      note("Due dates that name no day are left out.", quoted(text));
      return null;
    }
    const time = this.timeIn(row, "due");
    // Linear writes the instant at which the day began for whoever set it.
    const isInstant = this.source === "Linear" && time.offset === 0;
    return isInstant ? dayBegunAt(time.wall, this.timeZone) : writtenDay(time.wall);
  }

  private timeIn(row: Row, field: Field): WrittenTime {
    const time = readTime(row.one(field), this.surveyed.dateOrder);
    if (time) return time;
    const heading = row.header.headings[row.header.columnsOf(field)[0] as number] as string;
    const cell = `${quoted(row.one(field))} under ${quoted(heading)} in ${row.place}`;
    refuse("BAD_INPUT", `${cell} is not a date. Write it like 2027-03-14 09:30.`);
  }

  /** Jira writes `time;author;text`. The id has the time as written, so that it is the same in any zone. */
  private commentOf(cell: string): ImportedEntry {
    const [start = "", when = "", author = ""] = /^([^;\n]{6,80});([^;\n]{0,200});/.exec(cell) ?? [];
    const time = readTime(when, this.surveyed.dateOrder);
    if (!time) return { id: digest(cell.replace(/\s+/g, " ")), body: this.markdown(cell) };
    return {
      id: `${Math.floor(time.wall / 60_000)} ${digest(author)}`,
      author: this.surveyed.people.get(author) ?? author,
      body: this.markdown(cell.slice(start.length)),
      createdAt: new Date(this.instantOf(time)).toISOString(),
    };
  }

  private markdown(text: string): string {
    return this.source === "Jira" ? jiraToMarkdown(text, this.surveyed.people) : text;
  }
}

function digest(text: string): string {
  return hash("sha256", text.normalize(), "base64url").slice(0, 16);
}
