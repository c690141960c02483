import { type Draft, type ErrorCode, type Project, refuse } from "../../kernel/index.ts";
import {
  agentFolder,
  customPromptPath,
  fileAt,
  Lineage,
  projectFolder,
  promptPath,
  readTexts,
  starterText,
} from "../../memory/index.ts";
import type { AppliedChange } from "./change-rules.ts";
import { likenessOf, type Match, Passages, restates } from "./likeness.ts";
import { proposedRules, type RejectedRule, rejectedRules } from "./rejected-rules.ts";
import type { Rule, RuleBook } from "./rule-book.ts";

const PLATFORM = "platform.md";
const MAX_NAMED = 5;

interface Source {
  id: string;
  /** Follows the path in a refusal. */
  standing: string;
  passages: Passages;
}

type Found = Match & Pick<Source, "id" | "standing">;

/**
 * Refuses a new text that copies what its agents already get, or what a person rejected. Returns the rules that
 * restate a rejected one and were declared distinct: an admin decides on those.
 */
export async function checkCopies(
  draft: Draft,
  book: RuleBook,
  applied: AppliedChange[],
  rejectedIn: Map<string, RejectedRule[]>,
): Promise<Set<AppliedChange>> {
  const doubtful = new Set<AppliedChange>();
  const written = applied.filter((change) => change.distinctFrom);
  for (const project of new Set(written.map(({ rule }) => rule.owner.project))) {
    const rejected = rejectedIn.get(project.id) ?? [];
    const sources = await sourcesIn(draft, book, project);
    for (const change of written.filter(({ rule }) => rule.owner.project === project)) {
      const { rule } = change;
      const distinct = (change.distinctFrom ?? []).map((path) =>
        path.endsWith(`/${PLATFORM}`) ? PLATFORM : path,
      );
      const likeRejected = rejected.flatMap((other) => matchRejected(rule, other));
      const likePresent = sources
        .filter(({ id }) => id !== rule.id && reachesSameAgents(rule, id))
        .flatMap(({ passages, ...source }) => {
          const match = passages.match(rule.text);
          return match && (match.likeness === "COPY" || restates(rule.text, match.passage))
            ? [{ ...source, ...match }]
            : [];
        });
      const copies = (found: Found[]): Found[] => found.filter(({ likeness }) => likeness === "COPY");
      const unlisted = (found: Found[]): Found[] => found.filter(({ id }) => !distinct.includes(id));
      refuseAny("REJECTED_RULE", rule, copies(likeRejected));
      refuseAny("DUPLICATE_RULE", rule, copies(likePresent));
      refuseAny("REJECTED_RULE", rule, unlisted(likeRejected));
      refuseAny("DUPLICATE_RULE", rule, unlisted(likePresent));
      if (likeRejected.length > 0) doubtful.add(change);
    }
  }
  return doubtful;
}

/** By project: the task's, and HQ if the review changes the CEO's rules. */
export async function rejectedRulesFor(
  { core, project }: Draft,
  applied: AppliedChange[],
): Promise<Map<string, RejectedRule[]>> {
  const rejected = new Map<string, RejectedRule[]>();
  for (const each of new Set([project, ...applied.map(({ rule }) => rule.owner.project)]))
    rejected.set(each.id, await rejectedRules(core, each));
  return rejected;
}

/** All that a project's agents are told once this review applies, and what waits for approval. */
async function sourcesIn({ core, directory }: Draft, book: RuleBook, project: Project): Promise<Source[]> {
  const paths = [
    customPromptPath(project),
    ...directory.roster(project).map((agent) => promptPath(project, agent)),
  ];
  const prompts = await readTexts(
    core,
    paths.map((path) => fileAt(book.memory, path)),
  );
  const source = (id: string, text: string, standing = "already says"): Source => ({
    id,
    standing,
    passages: new Passages(text),
  });
  const lineage = await Lineage.of(core, projectFolder(project));
  const waiting = (await proposedRules(core, project, "WAITING"))
    .map(({ path, number, exists, text }) => ({ ...lineage.follow(path, number, { existed: exists }), text }))
    .filter(({ retiredAgentId }) => !retiredAgentId);
  return [
    ...[...book.rules.values()]
      .filter(({ owner }) => owner.project === project)
      .map(({ id, text }) => source(id, text)),
    ...[...book.shared.values()].map(({ share, text }) => source(share.id, text)),
    ...waiting.map(({ path, text }) => source(path, text, "waits for an admin's approval, and says")),
    ...paths.map((path, index) => source(path, prompts[index] ?? "")),
    source(PLATFORM, await starterText(core, PLATFORM)),
  ];
}

/** Whether any agent would get both this rule and the file at `path`. */
function reachesSameAgents({ owner: { project, agent } }: Rule, path: string): boolean {
  if (!agent || !/^projects\/[^/]+\/agents\//.test(path)) return true;
  return path.startsWith(`${agentFolder(project, agent)}/`);
}

function matchRejected(rule: Rule, { id, text, how }: RejectedRule): Found[] {
  // A rejected rule with a sentence added to it is still in there, as is one sentence of it on its own.
  const [within, part] = [new Passages(rule.text).match(text), new Passages(text).match(rule.text)];
  const restated =
    restates(rule.text, text) ||
    (within && restates(within.passage, text)) ||
    (part && restates(part.passage, rule.text));
  const likeness = likenessOf(rule.text, text) === "COPY" ? "COPY" : restated && "NEAR";
  return likeness
    ? [{ id, likeness, passage: text, standing: `was ${how.toLowerCase()} by a person, and said` }]
    : [];
}

function refuseAny(code: Extract<ErrorCode, `${string}_RULE`>, rule: Rule, found: Found[]): void {
  const [first] = found;
  if (!first) return;
  const named = found
    .slice(0, MAX_NAMED)
    .map(({ id, standing, passage }) => `${id} ${standing}: ${JSON.stringify(passage)}`);
  const consequence = code === "REJECTED_RULE" ? ", and an admin will decide" : "";
  const advice =
    first.likeness === "COPY"
      ? "Leave it out."
      : `If yours means the same, leave it out. If not, list ${found.length > 1 ? "those paths" : "that path"} in distinctFrom${consequence}.`;
  const what = first.likeness === "COPY" ? "a copy" : "a near copy";
  refuse(code, `The rule ${JSON.stringify(rule.text)} is ${what}. ${named.join(" ")} ${advice}`, {
    matches: found.map(({ id }) => id),
  });
}
