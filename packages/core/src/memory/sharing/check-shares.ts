import { type FileChange, findMoves, readText, type Tree } from "@dugout/memory";
import { type Draft, may, refuse } from "../../kernel/index.ts";
import { kindOf, projectAt, refuseFile } from "../files/layout.ts";
import { pointersTo, pointerText, SHAREABLE, shareAt, sharesOf } from "./shares.ts";

/**
 * A new pointer shows one project's file to another and puts it in that one's prompts, so it takes an admin of both,
 * whichever way it comes in. To propose one it is enough to see the file. `tree` is the memory with the changes.
 */
export function checkShares(
  { viewer, directory, core }: Draft,
  tree: Tree,
  changes: FileChange[],
  way: "COMMIT" | "PROPOSAL" | "PUSH",
): void {
  for (const { path, before, after } of changes) {
    const share = after && shareAt(path);
    if (!share || !viewer) continue;
    const { source, owner, handle } = share;
    if (readText(after.bytes)?.trim() !== pointerText(source).trim())
      refuseFile(path, `only points to ${source}, and holds nothing but that path. Change the file itself.`);
    if (before) continue;

    const home = projectAt(directory, source);
    const allowed = home
      ? may(viewer, way === "PROPOSAL" ? "read" : "administer", home.id)
      : viewer.actor.globalAdmin;
    if (!allowed)
      refuse(
        "FORBIDDEN",
        `Sharing ${source} takes somebody who is an admin of both projects. Ask one, or a global admin.`,
      );
    const kind = kindOf(source);
    if (!SHAREABLE.includes(kind))
      refuseFile(source, "is no rule, document or SKILL.md. Only those are shared.");
    // A pushed history may be older than the file's move.
    if (way !== "PUSH" && !tree.file(source))
      refuseFile(source, "does not exist. Check the path.", "NOT_FOUND");
    if (home === projectAt(directory, path))
      refuseFile(source, "is this project's own. Share it with another.");
    if (handle && kind !== "RULE")
      refuseFile(source, "is shared with a whole project. Only a rule is shared with one agent.");
    const limit = core.settings.maxRules;
    if (kind === "RULE" && sharesOf(tree, owner, "RULE").length > limit)
      refuse("RULE_LIMIT", `${owner} would get more than ${limit} shared rules. Stop sharing one first.`, {
        limit,
      });
  }
}

/** Has the other projects' pointers follow the shared files that these changes move, and go with those that they delete. */
export function followSharedFiles(draft: Draft, tree: Tree, changes: FileChange[]): void {
  const gone = changes.flatMap(({ path, after }) => (after ? [] : path));
  const pointers = gone.length > 0 ? pointersTo(tree, gone) : [];
  if (pointers.length === 0) return;
  const targets = new Map([...findMoves(changes)].map(([to, from]) => [from, to]));
  for (const project of new Set(pointers.flatMap(({ id }) => projectAt(draft.directory, id) ?? []))) {
    const sources = pointers
      .filter(({ id }) => projectAt(draft.directory, id) === project)
      .map(({ source }) => source);
    const moves = [...new Set(sources)].map((from) => {
      const to = targets.get(from);
      return { from, to: to && kindOf(to) === kindOf(from) ? to : null };
    });
    draft.followUp(project.id, "movePointers", { moves });
  }
}
