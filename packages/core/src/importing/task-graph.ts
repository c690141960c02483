import { MAX_BLOCKERS, MAX_LEVELS } from "../board/index.ts";

/** What decides whether a task can take a link. */
export interface TaskNode {
  id: string;
  parentId: string | null;
  blockerIds: string[];
  open: boolean;
  /** Somebody has changed it here, so its links are theirs to choose. */
  edited: boolean;
  /** It is held or handed back, which would have to spread to a new sub-task. */
  stopped: boolean;
  standing: boolean;
}

const linkFaults = {
  gone: "Links to tasks that are neither in the files nor in the project are left out.",
  edited: "Links of tasks that have been changed here are left as they are.",
  circle:
    "Links that would make tasks wait for each other are left out. A parent waits for its sub-tasks, so it cannot block one.",
  deep: "Sub-tasks that would lie more than two levels below the top become tasks of their own.",
  closed: "Open sub-tasks of a closed parent become tasks of their own.",
  many: `Blockers beyond a task's ${MAX_BLOCKERS} are left out.`,
};

export type LinkOutcome = "added" | "known" | keyof typeof linkFaults;

export function linkFault(outcome: LinkOutcome): string | null {
  return outcome === "added" || outcome === "known" ? null : linkFaults[outcome];
}

/**
 * A project's parents and blockers in memory, under the board's rules. The board checks one link by reading the
 * tasks around it, which a preview cannot do, and which would take quadratic time on a long chain.
 */
export class TaskGraph {
  private readonly nodes = new Map<string, TaskNode>();
  private readonly children = new Map<string, Set<string>>();
  private readonly blocked = new Map<string, Set<string>>();

  set(node: TaskNode): void {
    this.delete(node.id);
    this.nodes.set(node.id, node);
    if (node.parentId) list(this.children, node.parentId, node.id);
    for (const id of node.blockerIds) list(this.blocked, id, node.id);
  }

  delete(id: string): void {
    const node = this.nodes.get(id);
    if (node?.parentId) this.children.get(node.parentId)?.delete(id);
    for (const blockerId of node?.blockerIds ?? []) this.blocked.get(blockerId)?.delete(id);
    this.nodes.delete(id);
  }

  addParent(id: string, parentId: string): LinkOutcome {
    const [task, parent] = [this.nodes.get(id), this.nodes.get(parentId)];
    if (!task || !parent) return "gone";
    if (task.parentId === parentId) return "known";
    if (task.edited || task.parentId || task.standing || (parent.stopped && parent.edited)) return "edited";
    const above = this.withAncestors(parentId);
    if (above.includes(id)) return "circle";
    if (above.length + this.levelsOf(id) > MAX_LEVELS) return "deep";
    if (task.open && !parent.open) return "closed";
    if (this.waitsFor(task, parent)) return "circle";
    this.set({ ...task, parentId });
    return "added";
  }

  addBlocker(id: string, blockerId: string): LinkOutcome {
    const [task, blocker] = [this.nodes.get(id), this.nodes.get(blockerId)];
    if (!task || !blocker) return "gone";
    if (task.blockerIds.includes(blockerId)) return "known";
    if (task.edited || (blocker.standing && blocker.open && task.open)) return "edited";
    if (task.blockerIds.length >= MAX_BLOCKERS) return "many";
    if (task === blocker || this.waitsFor(blocker, task)) return "circle";
    this.set({ ...task, blockerIds: [...task.blockerIds, blockerId] });
    return "added";
  }

  private withAncestors(id: string): string[] {
    const parentId = this.nodes.get(id)?.parentId;
    return parentId ? [id, ...this.withAncestors(parentId)] : [id];
  }

  private levelsOf(id: string): number {
    let below = 0;
    for (const child of this.children.get(id) ?? []) below = Math.max(below, this.levelsOf(child));
    return below + 1;
  }

  /** An open task waits for its open blockers and sub-tasks. Searching from both ends costs only the nearer dead end. */
  private waitsFor(task: TaskNode, other: TaskNode): boolean {
    if (!task.open || !other.open) return false;
    const down = this.reach(task, (node) => [node.blockerIds, this.children.get(node.id) ?? []]);
    const up = this.reach(other, (node) => [[node.parentId ?? ""], this.blocked.get(node.id) ?? []]);
    for (;;) {
      const [below, above] = [down.next().value, up.next().value];
      if (below === other || above === task) return true;
      if (!below || !above) return false;
    }
  }

  private *reach(
    start: TaskNode,
    next: (node: TaskNode) => Iterable<string>[],
  ): Generator<TaskNode, undefined> {
    const seen = new Set([start]);
    for (const node of seen) {
      for (const ids of next(node)) {
        for (const id of ids) {
          const found = this.nodes.get(id);
          if (!found?.open || seen.has(found)) continue;
          seen.add(found);
          yield found;
        }
      }
    }
  }
}

function list(lists: Map<string, Set<string>>, key: string, id: string): void {
  lists.set(key, (lists.get(key) ?? new Set<string>()).add(id));
}
