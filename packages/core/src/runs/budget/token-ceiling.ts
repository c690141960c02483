import { isOpen, originsOf, placeHold, shareHoldWithProjects, spreadHold } from "../../board/index.ts";
import { type Draft, type FollowUps, idsOf, limitsOf, type Project, type Task } from "../../kernel/index.ts";

/** Counts tokens for the task and for each from which agents filed it, and holds the work if that is too many. */
export async function passesCeiling(draft: Draft, task: Task, tokens: number): Promise<boolean> {
  const { here, inHq } = await originsOf(draft, task);
  const spent = (await charge(draft, [...here, task], tokens)) ?? predictHqCharge(draft, inHq, tokens);
  if (inHq.length > 0) {
    const holdExpected = spent?.projectId === draft.directory.hq.id;
    draft.followUp(draft.directory.hq.id, "chargeOrigins", { originIds: idsOf(inHq), tokens, holdExpected });
  }
  if (!spent) return false;

  if (spent.hold === "TOKEN_CEILING" && isOpen(task)) spreadHold(draft, task, spent);
  else await placeHold(draft, task, "TOKEN_CEILING", why(draft.directory.project(spent.projectId)));
  return true;
}

/** HQ's part of a report from another project. */
export async function chargeOrigins(
  draft: Draft,
  { originIds, tokens, holdExpected }: FollowUps["chargeOrigins"],
): Promise<void> {
  const origins = await draft.rows("Task", originIds);
  await charge(draft, origins, tokens);
  // The other project has held its task already, and must let it go if a person has stepped in here meanwhile.
  if (holdExpected) for (const origin of origins) await shareHoldWithProjects(draft, origin);
}

/** Returns the first of these tasks that has reached the ceiling, on hold. */
async function charge(draft: Draft, line: Task[], tokens: number): Promise<Task | undefined> {
  for (const each of line) draft.update("Task", each, { tokensSpent: each.tokensSpent + tokens });
  const spent = line.find((each) => each.tokensSpent >= limitsOf(draft.project).taskTokens);
  if (spent) await placeHold(draft, spent, "TOKEN_CEILING", why(draft.project));
  return spent;
}

/** What `charge` will return in HQ, whose turn comes after this write. */
function predictHqCharge({ directory }: Draft, line: Task[], tokens: number): Task | undefined {
  const spent = line.find((each) => each.tokensSpent + tokens >= limitsOf(directory.hq).taskTokens);
  return spent && !spent.hold ? { ...spent, hold: "TOKEN_CEILING", heldFromId: spent.id } : spent;
}

function why(project: Project): string {
  const ceiling = limitsOf(project).taskTokens.toLocaleString("en");
  return `With all that agents filed from it, this work has used ${ceiling} tokens since a person last commented.`;
}
