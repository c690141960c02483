import { addToInboxes } from "../../board/index.ts";
import type { Draft, Trial } from "../../kernel/index.ts";
import { commitChanges, pendingOf, readContents, readRules } from "../../memory/index.ts";
import { ruleTitle } from "../trials/plan.ts";

/** Removes the rule that a trial found WORSE, unless it has been reworded or removed meanwhile, and tells the admins. */
export async function withdrawRule(draft: Draft, trial: Trial): Promise<void> {
  const { core, directory, project } = draft;
  const agent = trial.agentId ? directory.actor(trial.agentId) : null;
  if (agent?.retiredAt) return;
  const { tip } = await pendingOf(draft);
  const rule = (await readRules(core, tip, project, agent)).find(({ text }) => text === trial.ruleText);
  if (!rule) return;

  const contents = await readContents(core, [rule.file]);
  const whose = agent ? `@${agent.handle}` : "the whole team";
  const commit = await commitChanges(draft, [{ path: rule.id, before: contents(rule.file), after: null }], {
    message: `Withdraw a rule of ${whose} that made the work worse`,
  });
  addToInboxes(draft, directory.adminsOf(project), {
    kind: "PROBLEM",
    subjectId: trial.id,
    text: `A new rule of ${whose} made the work worse in a trial, and was withdrawn: ${ruleTitle(rule.text)} ${trial.summary}`,
  });
  draft.update("Trial", trial, {
    commitOid: commit?.oid ?? null,
    summary: `${trial.summary} The rule was withdrawn.`,
  });
}
