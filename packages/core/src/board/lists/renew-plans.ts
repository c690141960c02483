import type { Core, Draft } from "../../kernel/index.ts";
import { RENEW_STATISTICS } from "../tasks/sql.ts";

const FIRST_RENEWAL = 64;
const GROWTH = 4;

/** Ends the plans that were made for fewer rows, such as reading every task to check an entry's foreign key. */
export async function renewPlans({ db }: Core): Promise<void> {
  await db.query(RENEW_STATISTICS, undefined, { prepared: false });
}

/**
 * PostgreSQL looks at a table again only when a tenth of it has changed. Until then it takes a new project for empty,
 * and reads and sorts all its tasks for each page.
 */
export function renewPlansAsProjectGrows({ core, steps }: Draft, tasks: number): void {
  let due = FIRST_RENEWAL;
  while (due < tasks) due *= GROWTH;
  if (due !== tasks || core.fork) return;
  steps.afterCommit(
    () => void renewPlans(core).catch((err) => core.log.warn({ err }, "could not renew the query plans")),
  );
}
