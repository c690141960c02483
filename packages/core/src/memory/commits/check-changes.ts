import type { FileChange, Tree } from "@dugout/memory";
import { collision, readText } from "@dugout/memory";
import { fitsIn, type MemoryFileKind, refuse, textLimits } from "../../kernel/index.ts";
import { parseCase } from "../files/case-file.ts";
import { folderOf, placeOf, refuseFile } from "../files/layout.ts";
import { parseRule } from "../rules/rule-file.ts";
import { checkSkill } from "../skills/skill-file.ts";
import { faultOf, refuseAll } from "./faults.ts";

export const MAX_FILE_BYTES = 2 ** 20;

export interface Limits {
  /** Of the project's roster, as the change leaves it. */
  handles: string[];
  maxRules: number;
  /** The project is being deleted, so its Custom Prompt may go too. */
  emptying?: boolean | undefined;
}

/** The checks that every change passes, whichever way it came in. Returns the tree that it makes. */
export function checkChanges(
  before: Tree,
  changes: FileChange[],
  { handles, maxRules, emptying }: Limits,
): Tree {
  const ruleFolders = new Set<string>();
  const faults = changes.flatMap((change) =>
    faultOf(() => {
      if (checkChange(change, { handles, maxRules, emptying }) === "RULE")
        ruleFolders.add(folderOf(change.path));
    }),
  );
  const tree = before.with(changes.map(({ path, after }) => [path, after]));
  for (const { path } of changes.filter((change) => !change.before))
    faults.push(...faultOf(() => checkSpelling(tree, path)));
  for (const folder of ruleFolders)
    faults.push(...faultOf(() => checkRuleLimit(folder, before, tree, maxRules)));
  refuseAll(faults);
  return tree;
}

function checkChange({ path, after }: FileChange, { handles, emptying }: Limits): MemoryFileKind {
  const { kind, handle } = placeOf(path);
  const onRoster = handle === undefined || handles.includes(handle);
  if (after && !onRoster) {
    refuseFile(path, `belongs to no agent of the roster (${handles.join(", ")}). Hire the agent first.`);
  }
  if (!after && kind === "CUSTOM_PROMPT" && !emptying)
    refuseFile(path, "cannot be deleted. Empty it instead.");
  if (!after && kind === "INSTRUCTIONS" && onRoster) {
    refuseFile(
      path,
      `cannot be deleted while @${handle} is on the roster. Rename or retire the agent instead.`,
    );
  }
  if (after) checkContent(path, after.bytes);
  return kind;
}

function checkSpelling(tree: Tree, path: string): void {
  const other = collision(tree, path);
  if (other && `${path}/`.startsWith(`${other}/`))
    refuseFile(other, "would be both a file and a folder. Rename one.");
  if (other)
    refuseFile(path, `collides with ${JSON.stringify(other)} on a disk that ignores case. Use one spelling.`);
}

function checkRuleLimit(folder: string, before: Tree, after: Tree, maxRules: number): void {
  const [had, has] = [before.folder(folder).fileCount, after.folder(folder).fileCount];
  if (has <= maxRules || has < had) return;
  const advice =
    had > maxRules ? `A change to them must leave fewer than ${had}.` : "Remove or merge some to make room.";
  refuse("RULE_LIMIT", `${folder} would hold ${has} learned rules, and the limit is ${maxRules}. ${advice}`, {
    path: folder,
    limit: maxRules,
  });
}

export function checkSize(path: string, bytes: number): void {
  if (bytes <= MAX_FILE_BYTES) return;
  refuseFile(path, "is larger than the limit of 1 MB for a memory file. Split it.", "TOO_LARGE", {
    limit: MAX_FILE_BYTES,
  });
}

/** What can be said against one file by itself. */
export function checkContent(path: string, bytes: Buffer): void {
  checkSize(path, bytes.length);
  const { kind } = placeOf(path);
  if (kind === "SKILL_FILE") {
    if (/^(?:[^/]+\/){4}skill\.md$/i.test(path))
      refuseFile(path, "must be named SKILL.md, in capitals. Rename it.");
    return;
  }
  const text =
    readText(bytes) ?? refuseFile(path, "is binary, or text in another encoding. Save it as UTF-8 text.");
  if (kind === "RULE") parseRule(path, text);
  if (kind === "CASE") parseCase(path, text);
  if (kind === "SKILL") checkSkill(path, text);
  const limit = textLimits.instructions;
  if ((kind === "INSTRUCTIONS" || kind === "CUSTOM_PROMPT") && !fitsIn(text, limit)) {
    const cause = `is longer than the limit of ${limit.toLocaleString("en")} characters. Move detail into a skill.`;
    refuseFile(path, cause, "TOO_LARGE", { limit });
  }
}
