import type { Branch, CodeRepository } from "../../../kernel/index.ts";
import type { CodeState, Scene } from "../scene.ts";
import type { RunThen } from "./run-then.ts";

export interface CodeThen {
  branch: Branch | null;
  /** All that the repository is to hold, by the full name of the ref. */
  refs: Record<string, string>;
  /** The branch and the commit to check out, where the task has a branch. */
  name: string;
  head: string | null;
}

/** The code as the run found it or, with `state`, with the task's branch at that head. Null where it had none. */
export function codeThen({ code }: Scene, state: CodeState | null): CodeThen | null {
  if (!code) return null;
  const tips = { ...code.tips };
  let { branch } = code;
  if (branch && state && state.head !== state.forkPoint) {
    branch = { ...branch, head: state.head, forkPoint: state.forkPoint, ahead: 1, mergedHead: null };
    tips[branch.base] = state.forkPoint;
  }
  if (branch?.ahead) tips[branch.name] = branch.head;
  const refs = Object.fromEntries(
    Object.entries(tips).map(([name, commit]) => [`refs/heads/${name}`, commit]),
  );
  if (!branch) return { branch, refs, name: "", head: null };
  refs["refs/kept/head"] = branch.head;
  const head = branch.ahead > 0 ? branch.head : (tips[branch.base] ?? branch.head);
  return { branch: { ...branch, unpushed: false, problem: null }, refs, name: branch.name, head };
}

/** In the fork, the repository is a plain remote, with no credential. */
export function placeCode(
  { core: { fork } }: RunThen,
  repository: CodeRepository,
  branch: Branch | null,
): void {
  fork.put("CodeRepository", {
    ...repository,
    forge: "PLAIN",
    apiUrl: null,
    username: null,
    sealedToken: null,
  });
  if (branch) fork.put("Branch", branch);
}
