import type { ReactNode } from "react";
import { createStore, useStore } from "../api/store.ts";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

const minutes = createStore(0);
if (typeof window !== "undefined") setInterval(() => minutes.set(minutes.get() + 1), MINUTE);

const relative = new Intl.RelativeTimeFormat("en", { style: "narrow" });
const date = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const exact = new Intl.DateTimeFormat(undefined, { dateStyle: "full", timeStyle: "medium" });

/** Draws the component again every minute. */
export function useMinute(): void {
  useStore(minutes);
}

/** "5m ago", with the exact time on hover. What is `coming` has not happened, even where its time has just passed. */
export function Time({ at, coming }: { at: string; coming?: boolean }): ReactNode {
  useMinute();
  const time = new Date(at);
  return (
    <time dateTime={at} title={exact.format(time)}>
      {coming && time.getTime() - Date.now() < MINUTE ? "shortly" : inWords(time)}
    </time>
  );
}

function inWords(time: Date): string {
  const ahead = time.getTime() - Date.now();
  const distance = Math.abs(ahead);
  if (distance < MINUTE) return "just now";
  if (distance < HOUR) return relative.format(Math.trunc(ahead / MINUTE), "minute");
  if (distance < DAY) return relative.format(Math.trunc(ahead / HOUR), "hour");
  return distance < 14 * DAY ? relative.format(Math.round(ahead / DAY), "day") : date.format(time);
}
