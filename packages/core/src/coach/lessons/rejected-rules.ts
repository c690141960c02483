import { readText } from "@dugout/memory";
import type { Caller, Core, Project, ProposalStatus, ReviewChange } from "../../kernel/index.ts";
import { Lineage, parseRule, projectFolder, type RuleFile, readContents } from "../../memory/index.ts";
import { proposedRuleFiles, type RuleRevision, ruleRevisionsByPeople } from "../sql.ts";
import { onlyAddsTo, wordsOf } from "./likeness.ts";

export const rejections = ["REMOVED", "REVERTED", "DECLINED"] as const;

export interface RejectedRule {
  /** The path that it had or would have had, under the present handle of its agent. */
  id: string;
  /** Its agent, if that is retired. Another may have the handle now. */
  retiredAgentId: string | null;
  text: string;
  /** Its whole file, with its cost and the tasks that taught it. */
  rule: RuleFile;
  how: (typeof rejections)[number];
  byId: string;
  at: Date;
  commitOid: string | null;
  proposalId: string | null;
}

type Texts = {
  before: string | null;
  after: string | null;
  rules: Record<"before" | "after", RuleFile | null>;
};

/**
 * The rules that a person removed, reverted or declined and has not brought back, newest first. They are read off
 * the memory's history, so it makes no difference whether that was done by an edit, a revert, a restore or a push.
 */
export async function rejectedRules(core: Core, project: Project): Promise<RejectedRule[]> {
  const [lineage, revisions, declined] = await Promise.all([
    Lineage.of(core, projectFolder(project)),
    core.db.query(ruleRevisionsByPeople({ projectId: project.id })).then((rows) => withTexts(core, rows)),
    proposedRules(core, project, "DECLINED"),
  ]);

  const added = revisions.filter(({ before, after }) => after !== null && after !== before);
  const lastAdded = new Map(added.map(({ after, number }) => [lettersOf(after as string), number]));
  const removed = revisions.flatMap(({ before: text, ...revision }) => {
    // An approved change is the Coach's own doing.
    if (text === null || text === revision.after || revision.proposalId) return [];
    const reverted = revision.kind === "REVERT" || revision.kind === "RESTORE";
    const reworded = added.some(
      ({ number, after }) => number === revision.number && onlyAddsTo(text, after ?? ""),
    );
    return reworded && !reverted
      ? []
      : [
          {
            ...revision,
            text,
            rule: revision.rules.before as RuleFile,
            base: revision.number,
            exists: revision.after !== null,
            how: reverted ? "REVERTED" : "REMOVED",
          } as const,
        ];
  });

  const rejected = new Map<string, RejectedRule>();
  const refused = declined.map(
    (rule) => ({ ...rule, base: rule.number, number: rule.number + 1, how: "DECLINED" }) as const,
  );
  for (const rule of [...removed, ...refused].sort(
    (a, b) => b.at.getTime() - a.at.getTime() || b.number - a.number,
  )) {
    const { path, text, how, byId, at, commitOid, proposalId } = rule;
    const letters = lettersOf(text);
    if (rejected.has(letters) || (lastAdded.get(letters) ?? 0) >= rule.number) continue;
    // A reworded rule is still there, and may have been moved.
    const found = lineage.follow(path, rule.base, { existed: rule.exists });
    rejected.set(letters, {
      id: found.path,
      retiredAgentId: found.retiredAgentId,
      text,
      rule: rule.rule,
      how,
      byId,
      at,
      commitOid,
      proposalId,
    });
  }
  return [...rejected.values()];
}

/** For each change that wrote a rule's text: its rejection, if a person has rejected that text. */
export async function rejectionsOf(
  { core, viewer }: Caller,
  changes: readonly ReviewChange[],
): Promise<(RejectedRule | null)[]> {
  const writes = ({ kind }: ReviewChange): boolean => kind === "ADD" || kind === "REWORD" || kind === "MERGE";
  const rejected = new Map<string, RejectedRule>();
  for (const projectId of new Set(changes.filter(writes).map((change) => change.projectId))) {
    for (const rule of await rejectedRules(core, viewer.directory.project(projectId)))
      rejected.set(projectId + lettersOf(rule.text), rule);
  }
  return changes.map(
    (change) => (writes(change) && rejected.get(change.projectId + lettersOf(change.text))) || null,
  );
}

/** The new and reworded rules in proposals. `number` is that of the commit on which each is based. */
export async function proposedRules(
  core: Core,
  project: Project,
  status: ProposalStatus,
): Promise<(Omit<RuleRevision, "before"> & { text: string; rule: RuleFile; exists: boolean })[]> {
  const files = await core.db.query(proposedRuleFiles({ projectId: project.id, status }));
  return (await withTexts(core, files)).flatMap(({ before, after, ...rule }) =>
    after === null || lettersOf(after) === lettersOf(before ?? "")
      ? []
      : [{ ...rule, text: after, rule: rule.rules.after as RuleFile, exists: before !== null }],
  );
}

async function withTexts<T extends RuleRevision>(
  core: Core,
  rows: T[],
): Promise<(Omit<T, "before"> & Texts)[]> {
  const earlier = rows.map(({ before }) => (before ? { oid: before, executable: false } : null));
  const contents = await readContents(core, earlier);
  return rows.map((row, index) => {
    const [before = null, after = null] = [contents(earlier[index])?.bytes, row.content].map((bytes) =>
      bytes ? parseRule(row.path, readText(bytes) ?? "") : null,
    );
    return { ...row, before: before?.text ?? null, after: after?.text ?? null, rules: { before, after } };
  });
}

function lettersOf(text: string): string {
  return wordsOf(text).join("");
}
