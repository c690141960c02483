import { idsOf, type Project, padded, type Where } from "../../kernel/index.ts";

/**
 * Picks `some` out of `all`, by naming whichever are fewer: PostgreSQL weighs each id against each index, which for
 * fifty takes longer than the query. It reads an index in order under an equality, and not under a list of one.
 */
export function inProjects(some: Project[], all: Project[]): Where<"Task">["projectId"] {
  const picked = new Set(some);
  const others = all.filter((project) => !picked.has(project));
  if (others.length === 0) return undefined;
  if (some.length === 1) return some[0]?.id;
  return others.length < some.length ? { notIn: padded(idsOf(others)) } : { in: padded(idsOf(some)) };
}
