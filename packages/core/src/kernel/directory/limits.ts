import { z } from "zod";
import type { Project } from "../store/rows.ts";

interface Limit {
  /** What a project has until an admin changes it. */
  standard: number;
  description: string;
  /** 1 unless given. */
  least?: number;
  /** The largest GraphQL `Int` unless given. */
  most?: number;
}

export const MAX_INT = 2 ** 31 - 1;

const table = {
  handOffs: { standard: 8, description: "Wakes between agents on a task since a person last commented." },
  idleHeartbeats: { standard: 3, description: "Heartbeat runs in a row without progress." },
  attempts: { standard: 3, description: "Failed attempts in a row." },
  taskTokens: {
    standard: 20_000_000,
    most: Number.MAX_SAFE_INTEGER,
    description: "Tokens on a task, with all that was filed from it, since a person last commented.",
  },
  runSteps: { standard: 200, description: "Requests to the model in one run." },
  runMinutes: { standard: 60, description: "Of one run." },
  logMegabytes: { standard: 200, description: "Of one run's log." },
  logDays: {
    standard: 0,
    least: 0,
    most: 36_500,
    description: "For which an ended run's log is kept. With 0, for ever.",
  },
  uploadMegabytes: { standard: 10_000, description: "Of all the project's attachments." },
  retrospectiveEveryDays: { standard: 2, most: 365, description: "From one retrospective to the next." },
  // Look-alikes are remembered for twelve weeks.
  retrospectiveWindowDays: { standard: 7, most: 84, description: "How far back a retrospective counts." },
  effortRuns: { standard: 20, description: "Runs of one open branch that make an EFFORT signal." },
  effortPercent: {
    standard: 50,
    most: 99,
    description: "The share of the project's runs that such a branch must exceed.",
  },
  fanOutSubtasks: { standard: 5, description: "New sub-tasks of one task that make a FAN_OUT signal." },
  lookAlikeTasks: {
    standard: 2,
    most: 50,
    description: "Earlier tasks like a new one that make a LOOK_ALIKE signal.",
  },
  unreadDocuments: { standard: 5, description: "New, unopened documents that make an UNREAD_OUTPUT signal." },
  reworkTimes: {
    standard: 3,
    description: "Send-backs and reopenings of one task that make a REWORK signal.",
  },
  repeatPercent: {
    standard: 150,
    least: 100,
    description: "A settled signal comes again at this share of its value then.",
  },
  findings: { standard: 3, most: 25, description: "The most that one retrospective posts." },
} satisfies Record<string, Limit>;

export type Limits = Record<keyof typeof table, number>;

/** One value for each limit, under its name. */
export function mapLimits<T>(
  make: (limit: Required<Limit>, name: keyof Limits) => T,
): Record<keyof Limits, T> {
  const names = Object.keys(table) as (keyof Limits)[];
  const entries = names.map((name) => [name, make({ least: 1, most: MAX_INT, ...table[name] }, name)]);
  return Object.fromEntries(entries);
}

const defaults: Limits = mapLimits(({ standard }) => standard);

/** Null brings the default back. */
export const limitsInput = z.strictObject(
  mapLimits(({ least, most }) => z.int().min(least).max(most).nullish()),
);

export function limitsOf(project: Project): Limits {
  return { ...defaults, ...(project.limits as Partial<Limits>) };
}
