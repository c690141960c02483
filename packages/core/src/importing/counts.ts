import { refuse } from "../kernel/index.ts";

export const MAX_TASKS = 250_000;

export function tooMany(limit: number, what: string): never {
  const most = `${limit.toLocaleString("en")} ${what}`;
  refuse("TOO_LARGE", `One import takes at most ${most}. Export them in parts.`, { limit });
}
