import { sectionsFor } from "@dugout/core/board";
import type { Caller } from "@dugout/core/kernel";
import { takeNews } from "@dugout/core/runs";
import type { Tool } from "./tool.ts";

/**
 * Gives a run the news of its task at its next call. A call that would change something is not made, since the agent
 * chose it without knowing. Only where Dugout makes a model's calls itself can it hold back the rest of that answer's
 * too, so only there does the news count as seen.
 */
export function heedingNews(caller: Caller, tool: Tool): Tool {
  const { run, actor } = caller.viewer;
  if (!run) return tool;
  const goesAhead = tool.readOnly || tool.name === "answer_cancellation";
  return {
    ...tool,
    async call(input) {
      const output = goesAhead ? await tool.call(input) : null;
      const news = await takeNews(caller, { seen: actor.runtime === "MODEL" });
      if (!news) return output ?? tool.call(input);
      const result = typeof output === "string" ? { text: output } : output;
      if (!result) {
        const text = `CONFLICT: This call was not made. Read the news below, and call again if that is still right.\n\n${news}`;
        return { text, isError: true, news: true };
      }
      const { section } = sectionsFor(caller.core, run);
      return { ...result, text: `${news}\n\n${section("the result of your call", result.text)}`, news: true };
    },
  };
}
