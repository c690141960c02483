import type { Caller, Core, Directory, Project, Trial } from "../../kernel/index.ts";
import {
  agentFolder,
  customPromptPath,
  headOf,
  type LearnedRule,
  Lineage,
  type MemoryState,
  memoryAt,
  readRules,
  skillsFolderOf,
  visibleProjectAt,
} from "../../memory/index.ts";
import { modelOf } from "./plan.ts";
import { ownerOf } from "./plan-rule.ts";
import { mayReadTrials, setupOf } from "./trial.ts";

export interface RuleProof {
  trial: Trial;
  /** Why it may no longer hold, a sentence each. */
  stale: string[];
}

/** The latest trial of each rule, in any of its wordings. One that was stopped with nothing to show hides no earlier one. */
export async function proofsOf(
  { core, viewer }: Caller,
  rules: readonly LearnedRule[],
): Promise<(RuleProof | null)[]> {
  const { directory } = viewer;
  const trials = await core.db.prisma.trial.findMany({
    where: {
      projectId: { in: [...new Set(rules.map(({ id }) => visibleProjectAt(viewer, id).id))] },
      OR: [
        { rulePath: { in: rules.map(({ id }) => id) } },
        { ruleText: { in: rules.map(({ text }) => text) } },
      ],
      NOT: { stopped: true, verdict: "UNCLEAR" },
    },
    orderBy: { id: "desc" },
  });
  const head = trials.length > 0 && (await headOf(core));
  return Promise.all(
    rules.map(async (rule) => {
      const project = visibleProjectAt(viewer, rule.id);
      const owner = ownerOf(directory, project, rule);
      const own = trials.filter(({ projectId, agentId }) => projectId === project.id && agentId === owner);
      const trial =
        own.find(({ ruleText }) => ruleText === rule.text) ??
        own.find(({ rulePath }) => rulePath === rule.id);
      if (!head || !trial || !mayReadTrials(viewer, project.id)) return null;
      return { trial, stale: await changedSince(core, directory, project, { trial, rule, head }) };
    }),
  );
}

async function changedSince(
  core: Core,
  directory: Directory,
  project: Project,
  { trial, rule, head }: { trial: Trial; rule: LearnedRule; head: MemoryState },
): Promise<string[]> {
  const then = await memoryAt(core, setupOf(trial, "CANDIDATE").commit);
  const differs = (path: string, earlier = path): boolean =>
    then.tree.file(earlier)?.oid !== head.tree.file(path)?.oid;
  const others = async (memory: MemoryState, owner: { handle: string } | null): Promise<string> =>
    JSON.stringify(
      (await readRules(core, memory, project, owner))
        .map(({ text }) => text)
        .filter((text) => text !== rule.text && text !== trial.ruleText)
        .sort(),
    );
  const reasons = [
    trial.ruleText !== rule.text && "The rule has been reworded.",
    differs(customPromptPath(project)) && "The Custom Prompt has changed.",
    (await others(then, null)) !== (await others(head, null)) && "The team's other rules have changed.",
    skillsFolderOf(then, project).oid !== skillsFolderOf(head, project).oid && "The skills have changed.",
    trial.caseIds.some((id) => differs(id)) && "One of its cases has been edited or deleted.",
  ];
  for (const [agentId, model] of Object.entries(trial.models as Record<string, string | null>)) {
    const agent = directory.actor(agentId);
    if (agent.retiredAt || agent.projectId !== project.id) continue;
    const folder = agentFolder(project, agent);
    const earlier = then.tree.file(`${folder}/prompt.md`)
      ? folder
      : ((await Lineage.of(core, folder)).pathIn(then.number, folder) ?? folder);
    const present = modelOf(directory, agentId);
    reasons.push(
      model !== present && `@${agent.handle} has another model${present ? `, ${present}` : ""}.`,
      differs(`${folder}/prompt.md`, `${earlier}/prompt.md`) &&
        `@${agent.handle}'s instructions have changed.`,
      (await others(then, { handle: earlier.split("/").at(-1) as string })) !== (await others(head, agent)) &&
        `@${agent.handle}'s other rules have changed.`,
    );
  }
  return reasons.filter((reason) => reason !== false);
}
