const DAY_MS = 86_400_000;

/** Today, or some days on, as the project's calendar has it: 2027-03-14. */
export function dayIn(timeZone: string, daysOn = 0): string {
  const today = new Date().toLocaleDateString("sv", { timeZone });
  return new Date(Date.parse(today) + daysOn * DAY_MS).toISOString().slice(0, 10);
}

export function daysBetween(from: string, to: string): number {
  return Math.round((Date.parse(to) - Date.parse(from)) / DAY_MS);
}

const format = { month: "short", day: "numeric", timeZone: "UTC" } as const;
const thisYear = new Intl.DateTimeFormat(undefined, format);
const anyYear = new Intl.DateTimeFormat(undefined, { ...format, year: "numeric" });

/** "Mar 14". A day parses as its midnight in UTC. */
export function shortDayName(day: string): string {
  return thisYear.format(new Date(day));
}

/** "Mar 14", with its year unless that is this one. What is no day is given back as it is. */
export function dayName(day: string): string {
  if (Number.isNaN(Date.parse(day))) return day;
  return (day.startsWith(`${new Date().getFullYear()}`) ? thisYear : anyYear).format(new Date(day));
}
