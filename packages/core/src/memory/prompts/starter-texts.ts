import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { plainText } from "@dugout/memory";
import { type Core, perNode } from "../../kernel/index.ts";

type StarterText =
  | "platform.md"
  | "coherence-review.md"
  | "second-reader.md"
  | "judge.md"
  | "compaction.md"
  | `situations/${"may-recur" | "recurs" | "reviewing" | "reviewing-code" | "handed-back"}.md`
  | `hq/agents/${"ceo" | "coach"}/prompt.md`
  | `coach/${"platform" | "review" | "retrospective" | "history" | "conversation" | "correction"}.md`
  | `own-session/${"instructions" | "agent"}.md`;

const textsOf = perNode(() => new Map<string, string>());

/** One of the platform's own texts, which come with the server and are no part of any project's memory. */
export async function starterText(core: Core, name: StarterText): Promise<string> {
  const texts = textsOf(core);
  if (!texts.has(name))
    texts.set(name, plainText(await readFile(join(core.settings.starterMemory, name), "utf8")).trim());
  return texts.get(name) as string;
}
