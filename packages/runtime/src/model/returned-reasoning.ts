// Compatible servers disagree on where reasoning goes, and some refuse a field that they do not know.
// Each accepts what it sends, so reasoning goes back in the fields in which it came.
import type { MetadataExtractor } from "@ai-sdk/openai-compatible";
import type { AssistantModelMessage, ProviderMetadata } from "ai";

type Detail = { type?: string; index?: number; text?: string; signature?: string };
type Reasoning = { reasoning?: string; reasoning_content?: string; reasoning_details?: Detail[] };

export const reasoningReader: MetadataExtractor = {
  // Every request is streamed.
  extractMetadata: async () => undefined,
  createStreamExtractor() {
    const whole: Reasoning = {};
    return {
      processChunk(chunk) {
        const delta = (chunk as { choices?: { delta?: Reasoning }[] }).choices?.[0]?.delta ?? {};
        for (const field of ["reasoning", "reasoning_content"] as const)
          if (delta[field]) whole[field] = (whole[field] ?? "") + delta[field];
        for (const detail of delta.reasoning_details ?? [])
          whole.reasoning_details = joined(whole.reasoning_details ?? [], detail);
      },
      buildMetadata: () => ({ reasoning: whole }),
    };
  },
};

/** A text comes in pieces, and its signature holds only for the whole. */
function joined(details: Detail[], next: Detail): Detail[] {
  const last = details.at(-1);
  if (
    next.type !== "reasoning.text" ||
    last?.type !== next.type ||
    last.index !== next.index ||
    last.signature
  )
    return [...details, next];
  return details.with(-1, { ...last, ...next, text: (last.text ?? "") + (next.text ?? "") });
}

export function withReasoning(
  message: AssistantModelMessage,
  metadata: ProviderMetadata | undefined,
): AssistantModelMessage {
  if (typeof message.content === "string") return message;
  const content = message.content
    .filter((part) => part.type !== "reasoning")
    // The client files Gemini's thought signature under our name for the server, and looks for it under Google's.
    .map((part) =>
      part.type === "tool-call"
        ? { ...part, providerOptions: { google: part.providerOptions?.compatible ?? {} } }
        : part,
    );
  return { ...message, content, providerOptions: { openaiCompatible: metadata?.reasoning ?? {} } };
}
