import { sectionsFor } from "@dugout/core/board";
import type { ProviderFault } from "@dugout/core/credentials";
import { starterText } from "@dugout/core/memory";
import { fairShare } from "@dugout/core/runs";
import { clip } from "../clip.ts";
import type { Turn } from "../runtime.ts";
import { CHARACTERS_PER_TOKEN } from "./ask-model.ts";
import { askPatiently } from "./ask-patiently.ts";
import type { Conversation } from "./conversation.ts";
import type { Connection } from "./providers.ts";

/** Some providers count the answer's room in the context: a third of it, for the largest of OpenAI's. */
const FULL = 0.65;
/** Otherwise a briefing that fills the context by itself would be compacted at every step. */
const LEAST_GAIN = 0.25;
const SHORTEST = 4000;

export function isNearlyFull({ tokens, startTokens, contextTokens }: Conversation): boolean {
  return tokens > contextTokens * FULL && tokens - startTokens > contextTokens * LEAST_GAIN;
}

/** After the provider has found the conversation too long. Returns that fault if nothing more can go. */
export async function makeRoom(
  turn: Turn,
  connection: Connection,
  conversation: Conversation,
  fault: ProviderFault,
): Promise<ProviderFault | null> {
  conversation.contextTokens = Math.min(conversation.contextTokens, Math.max(SHORTEST, conversation.tokens));
  if (conversation.messages.length > 1) return compact(turn, connection, conversation);
  const [notes = ""] = conversation.steps;
  const { briefing } = conversation;
  if (Math.max(briefing.length, notes.length) <= SHORTEST) return fault;
  if (briefing.length > notes.length) {
    turn.reporter.log("The briefing is too long for the model. Its middle is left out.");
    const advice = "Part of this briefing is left out. read_task and read_thread have all of it.";
    conversation.briefing = `${clip(briefing, briefing.length / 2)}\n\n${sectionsFor(turn.core, turn.claim.run).section(advice)}`;
  }
  conversation.restart(briefing.length > notes.length ? notes : clip(notes, notes.length / 2));
  return null;
}

/** Has the model sum up its steps so far, and goes on from the briefing with those notes. */
export async function compact(
  turn: Turn,
  connection: Connection,
  conversation: Conversation,
): Promise<ProviderFault | null> {
  const { section } = sectionsFor(turn.core, turn.claim.run);
  const { steps, briefing } = conversation;
  const system = await starterText(turn.core, "compaction.md");
  let room = Math.max(SHORTEST, Math.floor((conversation.contextTokens * CHARACTERS_PER_TOKEN) / 2));
  for (; ; room = Math.floor(room / 2)) {
    const content = `${clip(briefing, Math.floor(room / 4))}\n\n${section("the run so far", fitted(steps, Math.floor(room * 0.75)))}`;
    const question = { system, messages: [{ role: "user" as const, content }], tools: [] };
    const answer = await askPatiently(turn, connection, question, "underWay");
    if ("kind" in answer && answer.kind === "context" && room > SHORTEST) continue;
    if ("kind" in answer) return answer;
    const notes = answer.text.trim() || fitted(steps, Math.floor(room / 4));
    turn.reporter.log(`Compacted the context. The notes:\n${notes}`);
    conversation.restart(
      [
        section("your notes on this run so far; go on from there", notes),
        section("your last step", clip(steps.at(-1) ?? "", Math.floor(room / 4))),
      ].join("\n\n"),
    );
    return null;
  }
}

/** Every step keeps its start and its end, and what a short one does not need goes to the longer. */
function fitted(steps: string[], room: number): string {
  const share = fairShare(
    steps.map((step) => step.length),
    room,
  );
  return clip(steps.map((step) => clip(step, share)).join("\n\n"), Math.floor(room * 1.1));
}
