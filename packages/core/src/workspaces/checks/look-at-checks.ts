import { isDeepStrictEqual } from "node:util";
import {
  type Branch,
  type BranchChecks,
  type Core,
  type Draft,
  storable,
  type Task,
  write,
} from "../../kernel/index.ts";
import { shortened } from "../../runs/index.ts";
import type { BranchWork } from "../branch.ts";
import { causeOf } from "../cause-of.ts";
import type { Check, ForgeApi, ForgeCheck } from "../forge.ts";
import { isQueued, QUEUE_CHECK, reportedOf } from "./check-state.ts";
import { FAILURES_SHOWN, type Failure, reportFailures } from "./report-failures.ts";
import { settleChecks } from "./settle-checks.ts";

/** If none of a repository's last few branches had a check, none is expected. */
const BRANCHES_RECALLED = 5;

export async function storedChecks(core: Core, id: string): Promise<BranchChecks | undefined> {
  return (await core.db.byIds("BranchChecks", [id])).get(id);
}

/** Changes the checks of a head, unless the branch has another by now. */
export function changeChecks(
  { core, task: { id, projectId } }: Pick<BranchWork, "core" | "task">,
  head: string,
  change: (draft: Draft, task: Task, row: BranchChecks) => unknown,
): Promise<void> {
  return write(core, projectId, async (draft) => {
    const row = await draft.row("BranchChecks", id);
    if (row?.head !== head) return;
    const [task, shown] = [await draft.task(id), [row.reported, row.own, row.queue, row.fault]];
    await change(draft, task, row);
    await settleChecks(draft, task);
    const changed = !isDeepStrictEqual(shown, [row.reported, row.own, row.queue, row.fault]);
    if (changed && draft.outbox.events.length === 0) draft.emit("CHANGED", task);
  });
}

/** Asks the forge about the branch's head, and records the answer. */
export async function lookAtChecks(work: BranchWork, branch: Branch): Promise<void> {
  const { core, remote } = work;
  const before = await storedChecks(core, branch.id);
  if (before?.head !== branch.head) return;
  // A task that has gone to review meanwhile is owed a look that began afterwards.
  const answered = (row: BranchChecks): Partial<BranchChecks> => ({
    asked: row.asked || row.since <= before.since,
    fault: null,
  });
  const { forge } = remote;
  if (!forge || branch.unpushed)
    return changeChecks(work, branch.head, (draft, _, row) =>
      draft.update("BranchChecks", row, answered(row)),
    );

  const pull = branch.pullState === "OPEN" ? branch.pullNumber : null;
  const found = (await forge.checks(branch.head, pull))
    .map(tidy)
    .sort((a, b) => a.name.localeCompare(b.name));
  const failures = await failuresAmong(forge, found, before);
  const expected =
    before.expectsAny === null && found.length === 0 && (await isUsuallyChecked(core, forge, branch, before));
  const dropped = pull && isQueued(before) && (await forge.queue?.dropped(pull));
  const reported = found.map(({ job: _, ...check }) => check);
  await changeChecks(work, branch.head, async (draft, task, row) => {
    const moved = !isDeepStrictEqual(statesOf(reported), statesOf(reportedOf(row)));
    // A check that is run again, and fails again, is news again.
    const mended = (name: string): boolean =>
      reported.some((check) => check.name === name) && !failures.some((check) => check.name === name);
    draft.update("BranchChecks", row, {
      ...answered(row),
      ...(!isDeepStrictEqual(reported, row.reported) && { reported }),
      ...(moved && { since: draft.now, told: row.told.filter((name) => !mended(name)) }),
      expectsAny: row.expectsAny ?? expected,
    });
    if (!dropped || !isQueued(row)) return reportFailures(draft, task, row, failures);
    const queue: Check = { name: QUEUE_CHECK, state: "FAILED", url: branch.pullUrl, summary: dropped };
    draft.update("BranchChecks", row, { queue, overriddenById: null });
    await reportFailures(draft, task, row, [{ ...queue, log: null }]);
  });
}

/** Only those that the thread is about to show have their log read. A log that cannot be had hides no failure. */
async function failuresAmong(forge: ForgeApi, checks: ForgeCheck[], row: BranchChecks): Promise<Failure[]> {
  const failed = checks.filter(({ state }) => state === "FAILED");
  const shown = row.overriddenById ? [] : failed.filter(({ name }) => !row.told.includes(name));
  const failures: Failure[] = [];
  for (const check of failed) {
    const log = shown.slice(0, FAILURES_SHOWN).includes(check)
      ? await forge.failure(check, row.head).catch((error) => `Its log cannot be read. ${causeOf(error)}`)
      : null;
    failures.push({ ...check, log });
  }
  return failures;
}

/** For the first branch of a repository, the commit that it starts from has to tell. */
async function isUsuallyChecked(
  core: Core,
  forge: ForgeApi,
  branch: Branch,
  { repositoryId }: BranchChecks,
): Promise<boolean> {
  const others = await core.db.prisma.branchChecks.findMany({
    where: { repositoryId, id: { not: branch.id }, expectsAny: { not: null } },
    orderBy: { since: "desc" },
    take: BRANCHES_RECALLED,
    select: { reported: true, expectsAny: true },
  });
  if (others.some((other) => reportedOf(other).length > 0)) return true;
  const known = others.filter(({ expectsAny }) => !expectsAny).length >= BRANCHES_RECALLED;
  return !known && (await forge.checks(branch.forkPoint, null)).length > 0;
}

/** Whoever can post a status chooses its words and its link. */
function tidy({ name, state, url, summary, job }: ForgeCheck): ForgeCheck {
  const line = (text: string, length: number): string =>
    shortened(storable(text).replace(/\s+/g, " ").trim(), length);
  const link = url && URL.canParse(url) ? new URL(url) : null;
  return {
    name: line(name, 200) || "default",
    state,
    url: link && /^https?:$/.test(link.protocol) ? link.href : null,
    summary: line(summary ?? "", 500) || null,
    job,
  };
}

function statesOf(checks: Check[]): string[] {
  return checks.map(({ name, state }) => `${state} ${name}`);
}
