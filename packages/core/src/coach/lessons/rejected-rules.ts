import { readText } from "@dugout/memory";
import type { Core, Project, ProposalStatus } from "../../kernel/index.ts";
import { parseRule, readContents } from "../../memory/index.ts";
import { proposedRuleFiles, type RuleRevision, ruleRevisionsByPeople } from "../sql.ts";
import { likenessOf, wordsOf } from "./likeness.ts";

export const rejections = ["REMOVED", "REVERTED", "DECLINED"] as const;

export interface RejectedRule {
  /** The path that it had, or would have had. */
  id: string;
  text: string;
  how: (typeof rejections)[number];
  byId: string;
  at: Date;
  commitOid: string | null;
  proposalId: string | null;
}

type Texts = { before: string | null; after: string | null };

/**
 * The rules that a person removed, reverted or declined and has not brought back, newest first. They are read off
 * the memory's history, so it makes no difference whether that was done by an edit, a revert, a restore or a push.
 */
export async function rejectedRules(core: Core, project: Project): Promise<RejectedRule[]> {
  const [revisions, declined] = await Promise.all([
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
      ({ number, after }) => number === revision.number && likenessOf(text, after ?? ""),
    );
    return reworded && !reverted
      ? []
      : [{ ...revision, text, how: reverted ? "REVERTED" : "REMOVED" } as const];
  });

  const rejected = new Map<string, RejectedRule>();
  const refused = declined.map((rule) => ({ ...rule, number: rule.number + 1, how: "DECLINED" }) as const);
  for (const rule of [...removed, ...refused].sort(
    (a, b) => b.at.getTime() - a.at.getTime() || b.number - a.number,
  )) {
    const { path, text, how, byId, at, commitOid, proposalId } = rule;
    const letters = lettersOf(text);
    if (rejected.has(letters) || (lastAdded.get(letters) ?? 0) >= rule.number) continue;
    rejected.set(letters, { id: path, text, how, byId, at, commitOid, proposalId });
  }
  return [...rejected.values()];
}

/** The new and reworded rules in proposals. `number` is that of the commit on which each is based. */
export async function proposedRules(
  core: Core,
  project: Project,
  status: ProposalStatus,
): Promise<(Omit<RuleRevision, "before"> & { text: string })[]> {
  const files = await core.db.query(proposedRuleFiles({ projectId: project.id, status }));
  return (await withTexts(core, files)).flatMap(({ before, after, ...rule }) =>
    after === null || lettersOf(after) === lettersOf(before ?? "") ? [] : [{ ...rule, text: after }],
  );
}

async function withTexts<T extends RuleRevision>(
  core: Core,
  rows: T[],
): Promise<(Omit<T, "before"> & Texts)[]> {
  const earlier = rows.map(({ before }) => (before ? { oid: before, executable: false } : null));
  const contents = await readContents(core, earlier);
  return rows.map((row, index) => {
    const textOf = (bytes: Buffer | null | undefined): string | null =>
      bytes ? parseRule(row.path, readText(bytes) ?? "").text : null;
    return { ...row, before: textOf(contents(earlier[index])?.bytes), after: textOf(row.content) };
  });
}

function lettersOf(text: string): string {
  return wordsOf(text).join("");
}
