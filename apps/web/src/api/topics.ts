/**
 * What a query's answer depends on, beyond the fields that the cache keeps current by itself.
 * `tasks`: which tasks are in which list. `task:ID`: anything about that task or its sub-tasks.
 * `updates`: when any task was last changed.
 * `thread:ID`: its thread. `edits:ID`: what its earlier comments say.
 * `blockers`: which tasks block which. `activity`: anything in any project, on a page that calls `useActivity`.
 */
export type Topic =
  | "activity"
  | "blockers"
  | "tasks"
  | "updates"
  | "runs"
  | "memory"
  | "inbox"
  | "trials"
  | `task:${string}`
  | `thread:${string}`
  | `edits:${string}`;

const listeners = new Set<(topic: Topic | "everything") => void>();

export function announce(topic: Topic | "everything"): void {
  for (const listener of [...listeners]) listener(topic);
}

/** `topics` is asked at each announcement, since a query may learn its topics from its own answer. */
export function listen(topics: () => readonly Topic[], onNews: () => void): () => void {
  const listener = (topic: Topic | "everything"): void => {
    if (topic === "everything" || topics().includes(topic)) onNews();
  };
  listeners.add(listener);
  return () => listeners.delete(listener);
}
