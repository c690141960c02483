import { quoted, refuse } from "../../kernel/index.ts";
import { Counts } from "../counts.ts";
import type { Field } from "./columns.ts";
import { type DateOrder, orderShownBy, readTime } from "./dates.ts";
import { type Row, type Sheet, StrayQuote } from "./sheet.ts";

const DATE_FIELDS: Field[] = ["created", "updated", "completed", "cancelled", "archived", "due"];

/** What only the whole sheet tells about each of its rows. */
export interface Survey {
  lenient: boolean;
  dateOrder: DateOrder;
  /** Jira's comments and mentions have only people's ids. */
  people: Map<string, string>;
  /** The headings of the columns that hold something and are not read. */
  unread: Set<string>;
}

type Dated = { text: string; place: string };

export async function survey(sheet: Sheet, chosen: DateOrder | null, lenient = false): Promise<Survey> {
  const [people, unread] = [new Map<string, string>(), new Set<string>()];
  const shown: Partial<Record<DateOrder | "either", Dated>> = {};
  // Here too, since the rows are counted long before they have all been converted.
  const counts = new Counts();
  try {
    for await (const row of sheet.rows(lenient)) {
      counts.add("tasks", 1);
      counts.add("comments", row.filled("comment"));
      counts.add("links", Math.min(1, row.filled("parent")) + row.filled("blockedBy") + row.filled("blocks"));
      const { header, place } = row;
      for (const column of header.unread)
        if (row.cells[column]?.trim()) unread.add(header.headings[column]?.trim() || `Column ${column + 1}`);
      for (const [name, id] of header.people) if (row.cell(name)) people.set(row.cell(id), row.cell(name));
      for (const text of chosen ? [] : datesIn(row)) {
        const order = orderShownBy(text);
        if (order) shown[order] ??= { text, place };
      }
    }
  } catch (error) {
    if (error instanceof StrayQuote) return survey(sheet, chosen, true);
    throw error;
  }
  return { lenient, people, unread, dateOrder: chosen ?? orderOf(shown) };
}

function datesIn(row: Row): string[] {
  const ofComments = row.header
    .columnsOf("comment")
    .map((column) => /^[^;]{6,80}(?=;)/.exec(row.cells[column] ?? "")?.[0] ?? "");
  return [...DATE_FIELDS.map((field) => row.one(field)), ...ofComments].filter(Boolean);
}

function orderOf(shown: Partial<Record<DateOrder | "either", Dated>>): DateOrder {
  const { "day-first": dayFirst, "month-first": monthFirst, either } = shown;
  const named = ({ text, place }: Dated): string => `${quoted(text)} in ${place}`;
  if (dayFirst && monthFirst) {
    const both = `${named(dayFirst)} has the day first, and ${named(monthFirst)} the month`;
    refuse("BAD_INPUT", `The dates are not in one order: ${both}. Write them all alike.`);
  }
  if (dayFirst || monthFirst || !either) return monthFirst ? "month-first" : "day-first";
  const reading = (order: DateOrder): string =>
    new Date(readTime(either.text, order)?.wall ?? 0).toLocaleDateString("en-GB", {
      dateStyle: "long",
      timeZone: "UTC",
    });
  // A date that cannot be read either way is refused with its row.
  if (!readTime(either.text, "day-first")) return "day-first";
  const answers = { "day-first": reading("day-first"), "month-first": reading("month-first") };
  refuse(
    "BAD_INPUT",
    `${named(either)} can be ${answers["day-first"]} or ${answers["month-first"]}. Which is it?`,
    {
      question: "dateOrder",
      answers,
    },
  );
}
