// A day comes as a date in the project's time zone, which parses as midnight in UTC.
const format = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", timeZone: "UTC" });

export function dayName(day: string): string {
  return format.format(new Date(day));
}
