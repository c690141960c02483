import { Cron } from "croner";
import { DateTime, Duration } from "luxon";
import { latestPossible, quoted, refuse, type Task } from "../../kernel/index.ts";

const MINUTE = 60_000;
const HUNDRED_YEARS = 100 * 366 * 24 * 60 * MINUTE;

export function isDuration(cadence: string): boolean {
  return cadence.startsWith("P");
}

/** Checks an ISO 8601 duration or a five-field cron line, and returns it as it is stored. */
export function parseCadence(input: string, byAgent: boolean, now: Date): string {
  const spaced = input.trim().replace(/\s+/g, " ");
  const cadence = /^p/i.test(spaced) ? spaced.toUpperCase() : spaced;
  const gap = shortestGap(cadence, now);
  if (!(gap >= 1000 && gap <= HUNDRED_YEARS)) {
    refuse(
      "BAD_INPUT",
      `${quoted(input)} is not a cadence. Give a duration such as P1W, or a cron line such as "0 9 * * 1".`,
    );
  }
  if (byAgent && gap < 60 * MINUTE) {
    refuse("BAD_INPUT", "An agent may set no cadence under an hour. Choose a longer one, or ask @admin.");
  }
  return cadence;
}

/** The first time after `time` at which a round is due. Days and months are those of the time zone. */
export function nextRoundAfter(
  task: Pick<Task, "cadence" | "cadenceSince">,
  zone: string,
  time: Date,
): Date | null {
  if (!task.cadence || !task.cadenceSince) return null;
  if (!isDuration(task.cadence)) return cron(task.cadence, zone).nextRun(time);
  const step = Duration.fromISO(task.cadence, { conversionAccuracy: "longterm" });
  const start = DateTime.fromJSDate(task.cadenceSince, { zone });
  const elapsed = Math.floor((time.getTime() - start.toMillis()) / step.toMillis());
  for (let steps = Math.max(1, elapsed - 1); ; steps++) {
    const due = start.plus(step.mapUnits((amount) => amount * steps)).toJSDate();
    if (due > time) return due;
  }
}

/**
 * The schedule that a standing task should have, if its own was worked out while the clock was far ahead.
 * A round that is only the next but one stays, so that setting the clock back a little repeats none.
 */
export function correctedSchedule(
  {
    cadence,
    cadenceSince: since,
    nextRoundAt: stored,
  }: Pick<Task, "cadence" | "cadenceSince" | "nextRoundAt">,
  zone: string,
  now: Date,
): Pick<Task, "cadenceSince" | "nextRoundAt"> | null {
  if (!since || !stored || stored <= latestPossible(now, 0)) return null;
  const cadenceSince = since > now ? now : since;
  const nextRoundAt = nextRoundAfter({ cadence, cadenceSince }, zone, now);
  const nextButOne = nextRoundAt && nextRoundAfter({ cadence, cadenceSince }, zone, nextRoundAt);
  return nextButOne && stored > nextButOne ? { cadenceSince, nextRoundAt } : null;
}

/** In milliseconds; NaN where the text is no cadence. */
function shortestGap(cadence: string, now: Date): number {
  if (isDuration(cadence)) return cadence.includes("-") ? Number.NaN : Duration.fromISO(cadence).toMillis();
  try {
    const times = cron(cadence, "UTC").nextRuns(4, now);
    return Math.min(
      ...times.slice(1).map((time, index) => time.getTime() - (times[index] as Date).getTime()),
    );
  } catch {
    return Number.NaN;
  }
}

function cron(line: string, timezone: string): Cron {
  return new Cron(line, { timezone, mode: "5-part" });
}
