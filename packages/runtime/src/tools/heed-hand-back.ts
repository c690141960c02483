import { takeHandBackNews } from "@dugout/core/board";
import type { Caller } from "@dugout/core/kernel";
import type { Tool } from "./tool.ts";

/**
 * Tells a run, at its next call, that its task was handed back. A call that would change something is not made,
 * since the agent chose it without knowing.
 */
export function heedingHandBack(caller: Caller, tool: Tool): Tool {
  const goesAhead = tool.readOnly || tool.name === "answer_cancellation";
  return {
    ...tool,
    async call(input) {
      const output = goesAhead ? await tool.call(input) : null;
      const news = await takeHandBackNews(caller);
      if (!news) return output ?? tool.call(input);
      const result = typeof output === "string" ? { text: output } : output;
      if (result)
        return { ...result, text: `${news}\n\nThe result of your call:\n${result.text}`, news: true };
      return { text: `CONFLICT: This call was not made. ${news}`, isError: true, news: true };
    },
  };
}
