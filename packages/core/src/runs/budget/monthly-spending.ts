import { DateTime } from "luxon";
import {
  type Actor,
  type Core,
  type Directory,
  type Draft,
  type MonthlySpending,
  type Project,
  refuse,
} from "../../kernel/index.ts";
import { usedByTasks } from "../sql.ts";

export type Used = Pick<MonthlySpending, "tokens" | "cost" | "unpricedTokens">;

/** What a monthly limit can be set for. */
export type Payer = Project | Actor;

export interface MonthSpending extends Used {
  month: string;
  /** The dearest first. */
  byAgent: (Used & { agentId: string })[];
  byModel: (Used & { model: string | null })[];
}

export function dayIn(zone: string, now: Date): string {
  return DateTime.fromJSDate(now, { zone }).toISODate() as string;
}

function monthIn(project: Project, now: Date): string {
  return dayIn(project.timeZone, now).slice(0, 7);
}

export function sumOf(parts: Used[]): Used {
  const sum = (of: keyof Used): number => parts.reduce((total, part) => total + part[of], 0);
  return { tokens: sum("tokens"), cost: sum("cost"), unpricedTokens: sum("unpricedTokens") };
}

/** Null where tokens were used and none of them had a price: that is not free. */
export function knownCost({ cost, tokens, unpricedTokens }: Used): number | null {
  return cost === 0 && unpricedTokens > 0 && unpricedTokens >= tokens ? null : cost;
}

export async function addToMonth(
  draft: Draft,
  agentId: string,
  model: string | null,
  used: Used,
): Promise<MonthlySpending> {
  const [projectId, month] = [draft.project.id, monthIn(draft.project, draft.now)];
  const id = `${projectId} ${month} ${agentId} ${model ?? ""}`;
  const row = await draft.row("MonthlySpending", id);
  return row
    ? draft.update("MonthlySpending", row, sumOf([row, used]))
    : draft.insert("MonthlySpending", { id, projectId, month, agentId, model, told: false, ...used });
}

/** No project's present month is as early as this one, whatever its time zone. */
export function pastMonth(now: Date): string {
  return DateTime.fromJSDate(now, { zone: "UTC" })
    .minus({ days: 1 })
    .minus({ months: 1 })
    .toFormat("yyyy-MM");
}

/** The CEO and the Coach work in every project, and each project's month is its own. */
export function usedThisMonth(directory: Directory, payer: Payer, rows: MonthlySpending[], now: Date): Used {
  const own = rows.filter((row) => row.projectId === payer.id || row.agentId === payer.id);
  const months = new Map(
    [...new Set(own.map((row) => row.projectId))].map((id) => [id, monthIn(directory.project(id), now)]),
  );
  return sumOf(own.filter((row) => row.month === months.get(row.projectId)));
}

export async function spentThisMonth(
  core: Core,
  directory: Directory,
  payers: readonly Payer[],
): Promise<Used[]> {
  const now = core.clock.now();
  const among = { in: payers.map(({ id }) => id) };
  const rows = await core.db.prisma.monthlySpending.findMany({
    where: { month: { gt: pastMonth(now) }, OR: [{ projectId: among }, { agentId: among }] },
  });
  return payers.map((payer) => usedThisMonth(directory, payer, rows, now));
}

export async function spendingInMonth(
  core: Core,
  project: Project,
  asked?: string | null,
): Promise<MonthSpending> {
  const month = asked ?? monthIn(project, core.clock.now());
  if (!/^\d{4}-(0[1-9]|1[0-2])$/.test(month))
    refuse("BAD_INPUT", "`month` is not a month. Give one such as 2030-01.", { field: "month" });
  const rows = await core.db.prisma.monthlySpending.findMany({
    where: { projectId: project.id, month },
    orderBy: { id: "asc" },
  });
  const by = <Key extends "agentId" | "model">(key: Key): (Used & Pick<MonthlySpending, Key>)[] =>
    [...new Set(rows.map((row) => row[key]))]
      .map((value) => ({
        ...({ [key]: value } as Pick<MonthlySpending, Key>),
        ...sumOf(rows.filter((row) => row[key] === value)),
      }))
      .sort((a, b) => b.cost - a.cost || b.tokens - a.tokens);
  return { month, ...sumOf(rows), byAgent: by("agentId"), byModel: by("model") };
}

/** For each task, what its runs and those of all the tasks under it have used. `cost` is null where none had a price. */
export async function spentOnTasks(
  core: Core,
  taskIds: readonly string[],
): Promise<(Omit<Used, "cost"> & { cost: number | null })[]> {
  const rows = await core.db.query(usedByTasks({ taskIds: [...new Set(taskIds)] }));
  const byId = new Map(rows.map((row) => [row.id, row]));
  return taskIds.map((id) => byId.get(id) ?? { tokens: 0, cost: null, unpricedTokens: 0 });
}
