import type { Draft, Trial, TrialVerdict } from "../../kernel/index.ts";
import { type Case, listCases } from "../cases/read-cases.ts";
import { mayCount } from "../trials/plan.ts";
import type { Attempt } from "../trials/results.ts";

// A search keeps no state but its steps. Each time one ends, it works out from them all what comes next.

export interface Step {
  trial: Trial;
  attempts: Attempt[];
}

/** How a trial ends. */
export interface Finding extends Partial<Pick<Trial, "commitOid" | "proposalId">> {
  verdict: TrialVerdict;
  summary: string;
}

export function unclear(summary: string): Finding {
  return { verdict: "UNCLEAR", summary };
}

/** Those that have not been deleted or found unsound since the search began. */
export async function casesLeft(draft: Draft, search: Trial): Promise<Case[]> {
  return (await listCases(draft.core, draft.project)).filter(
    (each) => search.caseIds.includes(each.id) && mayCount(each),
  );
}
