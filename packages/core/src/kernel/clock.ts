/** The source of every time that is stored or compared, so that a test can live a year in a second. */
export interface Clock {
  now(): Date;
}

export const systemClock: Clock = { now: () => new Date() };

export function secondsAfter(time: Date, seconds: number): Date {
  return new Date(time.getTime() + seconds * 1000);
}

/** By how much the clocks of two nodes may differ. */
export const SKEW_SECONDS = 60;

/** A wait of at most this long cannot end later. A stored time that does was set before the clock was put back. */
export function latestPossible(now: Date, longestSeconds: number): Date {
  return secondsAfter(now, longestSeconds + SKEW_SECONDS);
}

/** Whether a wait until `time`, which was at most this long when it began, is over. */
export function isDue(time: Date, now: Date, longestSeconds: number): boolean {
  return time <= now || time > latestPossible(now, longestSeconds);
}
