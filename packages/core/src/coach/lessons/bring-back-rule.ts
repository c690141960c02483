import { z } from "zod";
import { projectOperation, text } from "../../kernel/index.ts";
import {
  commitChanges,
  fileAt,
  Lineage,
  type MemoryChange,
  mergeEdits,
  parseRule,
  pathOnRoster,
  pendingOf,
  printRule,
  readTexts,
  refuseFile,
  tidyPath,
  visibleProjectAt,
} from "../../memory/index.ts";
import { rejectedRules } from "./rejected-rules.ts";

/** Writes a rejected rule again as it was, at its own path, so that it keeps its cost, its sources and its record. */
export const bringBackRule = projectOperation({
  input: z.object({ rule: text(1000).overwrite(tidyPath), text: text(2000) }),
  project: ({ viewer }, input) => visibleProjectAt(viewer, input.rule),
  permit: "changeRules",
  async handle(draft, input): Promise<MemoryChange> {
    const { core, project } = draft;
    const { tip } = await pendingOf(draft);
    const rejected =
      (await rejectedRules(core, project)).find(({ id, text }) => id === input.rule && text === input.text) ??
      refuseFile(
        input.rule,
        "has no rejected rule with this text. It may have been brought back already.",
        "NOT_FOUND",
      );
    const path = pathOnRoster({ path: rejected.id, retiredAgentId: rejected.retiredAgentId });

    // Where only a wording was rejected, the rule is still there, and keeps what it has gathered since.
    const file = fileAt(tip, path);
    const present = file && parseRule(path, (await readTexts(core, [file]))[0] as string);
    const tasks = [...new Set([...(present?.tasks ?? []), ...rejected.rule.tasks])];
    const content = printRule({ ...rejected.rule, tasks, marked: (present ?? rejected.rule).marked });

    if (rejected.proposalId) {
      const { proposalId, text } = rejected;
      const paths = (await Lineage.of(core, path)).staysOf(path).map((stay) => stay.path);
      for (const change of await draft.find("ReviewChange", { path: { in: paths }, proposalId, text }))
        draft.update("ReviewChange", change, { broughtBack: true });
    }
    const message = `Bring back ${path.split("/").slice(2).join("/")}`;
    return {
      commit: await commitChanges(draft, await mergeEdits(draft, [{ path, content }]), { message }),
      proposal: null,
    };
  },
});
