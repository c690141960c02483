import { Info } from "luxon";
import { plainWords } from "./vocabulary.ts";

export const dateOrders = ["day-first", "month-first"] as const;
export type DateOrder = (typeof dateOrders)[number];

export interface DateChoices {
  /** For dates such as 03/04/2027. */
  dateOrder: DateOrder | null;
  timeZone: string;
}

/** A time as it is written. */
export interface WrittenTime {
  /** What the clock showed, in milliseconds as if it were in UTC. */
  wall: number;
  /** In minutes. Null where no zone is named. */
  offset: number | null;
}

const [MINUTE, DAY] = [60_000, 86_400_000];
const LONGEST = 80;
/** A spreadsheet counts days from the end of 1899. */
const DAYS_BEFORE_1970 = 25_569;
/** Only those that mean one thing. */
const ZONES = new Map(
  Object.entries({
    z: 0,
    utc: 0,
    gmt: 0,
    cet: 1,
    cest: 2,
    est: -5,
    edt: -4,
    cdt: -5,
    mst: -7,
    mdt: -6,
    pst: -8,
    pdt: -7,
  }),
);

const CLOCK =
  /(?:^|[\st,])(\d{1,2})(?::(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?|(?=\s?[ap]\.?m))\s?(?:([ap])\.?\s?m\.?)?\s?([a-z]{1,4})?\s?(?:([+-])(\d\d?):?(\d\d)?)?(?:\s\([^)]*\))?$/;
const NUMERIC = /^(\d{1,2})([-/.]) ?(\d{1,2})[-/.] ?(\d{4}|\d\d)\.?$/;
const YEAR_FIRST = /^(\d{4})[-/.年] ?(\d{1,2})[-/.月] ?(\d{1,2})[.日]?$/;

/** Null for what is no date. A numeric one is read in `order`. */
export function readTime(given: string, order: DateOrder): WrittenTime | null {
  if (given.length > LONGEST) return null;
  const text = normal(given);
  if (/^\d{5}([.,]\d+)?$/.test(text)) {
    const days = Number(text.replace(",", ".")) - DAYS_BEFORE_1970;
    return days > 0 ? { wall: Math.round(days * 86_400) * 1000, offset: null } : null;
  }
  if (/^\d{10}(\d{3})?$/.test(text)) return { wall: Number(text.padEnd(13, "0")), offset: 0 };
  const clock = CLOCK.exec(text);
  const day = dayIn(dayPart(text, clock), order);
  if (day === null || !clock) return day === null ? null : { wall: day, offset: null };

  const [, hours, minutes = 0, seconds = 0, fraction = 0, half, zone, sign, zoneHours, zoneMinutes = 0] =
    clock;
  const hour = half ? (Number(hours) % 12) + (half === "p" ? 12 : 0) : Number(hours);
  if (hour > 23 || Number(minutes) > 59 || Number(seconds) > 60 || (zone && !ZONES.has(zone))) return null;
  const time = (hour * 60 + Number(minutes)) * MINUTE + Math.round(Number(`${seconds}.${fraction}`) * 1000);
  const named = zone ? (ZONES.get(zone) as number) * 60 : null;
  return {
    wall: day + time,
    offset: sign ? Number(`${sign}1`) * (Number(zoneHours) * 60 + Number(zoneMinutes)) : named,
  };
}

/** What a date such as 14/03/2027 shows of its file's order. "either" is one whose two readings differ. */
export function orderShownBy(given: string): DateOrder | "either" | null {
  if (given.length > LONGEST) return null;
  const text = normal(given);
  const [, first, separator, second] = NUMERIC.exec(dayPart(text, CLOCK.exec(text))) ?? [];
  const [a, b] = [Number(first), Number(second)];
  if (!first || a === b || (a > 12 && b > 12)) return null;
  if (b > 12) return "month-first";
  // Nobody who writes dots puts the month first.
  return a > 12 || separator === "." ? "day-first" : "either";
}

function normal(text: string): string {
  return text.toLowerCase().replace(/\s+/g, " ").trim();
}

function dayPart(text: string, clock: RegExpExecArray | null): string {
  return text.slice(0, clock?.index).replace(/(,| at| um| à| -)? ?$/, "");
}

function dayIn(text: string, order: DateOrder): number | null {
  const yearFirst = YEAR_FIRST.exec(text) ?? /^(\d{4})(\d\d)(\d\d)$/.exec(text);
  if (yearFirst) return dayOf(yearFirst[1], Number(yearFirst[2]), yearFirst[3]);
  const [, first, , second, year] = NUMERIC.exec(text) ?? [];
  if (year)
    return order === "day-first" ? dayOf(year, Number(second), first) : dayOf(year, Number(first), second);
  const [one = "", other = "", ...more] = text.match(/\d+/g) ?? [];
  // The last, since a weekday comes first and may be spelled like a month, as "mar" is in Spanish.
  const month = (plainWords(text).match(/\p{L}+/gu) ?? []).flatMap((word) => months().get(word) ?? []).at(-1);
  if (!month || more.length > 0) return null;
  return one.length === 4 ? dayOf(one, month, other) : dayOf(other, month, one);
}

function dayOf(year: string | undefined, month: number, day: string | undefined): number | null {
  if (!day || (year?.length !== 2 && year?.length !== 4)) return null;
  const whole = Number(year) + (year.length === 4 ? 0 : Number(year) < 70 ? 2000 : 1900);
  const date = new Date(Date.UTC(whole, month - 1, Number(day)));
  const exists = date.getUTCMonth() === month - 1 && date.getUTCDate() === Number(day);
  return exists && whole >= 1900 && whole < 3000 ? date.getTime() : null;
}

let monthNumbers: Map<string, number> | undefined;

/** Jira and spreadsheets write them in their user's language. */
function months(): Map<string, number> {
  monthNumbers ??= new Map([
    ...["ru", "pl", "sv", "nl", "it", "pt", "es", "fr", "de", "en"].flatMap((locale) =>
      (["long", "short"] as const).flatMap((length) =>
        [...Info.months(length, { locale }), ...Info.monthsFormat(length, { locale })].map(
          (name, index): [string, number] => [plainWords(name), (index % 12) + 1],
        ),
      ),
    ),
    ["sept", 9],
    ["mrz", 3],
  ]);
  return monthNumbers;
}

/** Turns written times into instants. Asking a zone for its offset is slow, so it is asked once for each day. */
export function instantsIn(timeZone: string): (time: WrittenTime) => number {
  const zone = Info.normalizeZone(timeZone);
  const offsets = new Map<number, number>();
  const offsetOn = (day: number): number => {
    if (!offsets.has(day)) offsets.set(day, zone.offset(day * DAY));
    return offsets.get(day) as number;
  };
  return ({ wall, offset }) => {
    if (offset !== null) return wall - offset * MINUTE;
    const day = Math.floor(wall / DAY);
    const before = offsetOn(day - 1);
    return wall - (before === offsetOn(day + 2) ? before : zone.offset(wall - before * MINUTE)) * MINUTE;
  };
}

export function dayAt(instant: number, timeZone: string): string {
  return writtenDay(instant + Info.normalizeZone(timeZone).offset(instant) * MINUTE);
}

export function writtenDay(wall: number): string {
  return new Date(wall).toISOString().slice(0, 10);
}

/** The day of which an instant is somebody's midnight: in this zone if it is so here, and otherwise the nearest. */
export function dayBegunAt(instant: number, timeZone: string): string {
  const here = dayAt(instant, timeZone);
  return dayAt(instant - 1, timeZone) === here ? writtenDay(instant + DAY / 2 - 1) : here;
}
