import { type Core, type Directory, idsOf, type Project } from "../../kernel/index.ts";
import { folderOf, type LearnedRule, type MemoryState, readRules } from "../../memory/index.ts";
import { citedIn, lessonsIn, ruleRecordsOf } from "./rule-record.ts";

/**
 * By a rule's path, the rules that other agents of its project got from the same mistake, such as a maker's rule and
 * the reviewer's check behind it. They came from one task and cite some of the same evidence; for a rule that has none
 * on record, the task is enough.
 */
export async function partnersIn(
  core: Core,
  directory: Directory,
  memory: MemoryState,
  project: Project,
): Promise<Map<string, LearnedRule[]>> {
  const owners = [null, ...directory.roster(project)];
  const rules = (await Promise.all(owners.map((agent) => readRules(core, memory, project, agent)))).flat();
  const fromItsTasks = ({ id, tasks }: LearnedRule): LearnedRule[] =>
    rules.filter(
      (other) => folderOf(other.id) !== folderOf(id) && other.tasks.some((key) => tasks.includes(key)),
    );
  const candidates = rules.filter((rule) => fromItsTasks(rule).length > 0);
  if (candidates.length === 0) return new Map();

  const records = await ruleRecordsOf(core, idsOf(candidates));
  const cited = new Map(candidates.map((rule, index) => [rule, citedIn(lessonsIn(records[index] ?? []))]));
  const shareEvidence = (a: string[] = [], b: string[] = []): boolean =>
    a.length === 0 || b.length === 0 || a.some((id) => b.includes(id));
  return new Map(
    candidates.map((rule) => [
      rule.id,
      fromItsTasks(rule).filter((other) => shareEvidence(cited.get(rule), cited.get(other))),
    ]),
  );
}
