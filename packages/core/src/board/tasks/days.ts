import { DateTime, Duration } from "luxon";
import { z } from "zod";

const isDay = (text: string): boolean =>
  /^[1-9]\d{3}-\d\d-\d\d$/.test(text) && DateTime.fromISO(text).isValid;
const isSpan = (text: string): boolean => /^-?P\d{1,3}[DWMY]$/.test(text);

export const day = z.string().trim().refine(isDay, "is not a day. Write one like 2027-03-14");

/** A saved view that says `-P7D` goes on meaning the last week. */
export const dayOrSpan = z
  .string()
  .trim()
  .refine(
    (text) => isDay(text) || isSpan(text),
    "is not a day. Write one like 2027-03-14, or count from today, like P7D or -P1M",
  );

/** The start of a `dayOrSpan` in a time zone. */
export function startOfDay(given: string, zone: string, now: Date): DateTime {
  if (!isSpan(given)) return DateTime.fromISO(given, { zone });
  return DateTime.fromJSDate(now, { zone }).plus(Duration.fromISO(given)).startOf("day");
}

export function dayIn(given: string, zone: string, now: Date): string {
  return startOfDay(given, zone, now).toISODate() as string;
}

/** A time in a project's zone, as agents and notices give it. */
export function timeIn({ timeZone }: { timeZone: string }, time: Date, format = "yyyy-MM-dd HH:mm"): string {
  return DateTime.fromJSDate(time, { zone: timeZone }).toFormat(format, { locale: "en" });
}
