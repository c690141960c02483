import { taskLine } from "@dugout/core/board";
import { search } from "@dugout/core/search";
import { type BoardTool, operationTool } from "./operation-tool.ts";

export const searchTool: BoardTool = operationTool({
  name: "search",
  description: "Finds tasks, comments and memory files that hold all these words.",
  readOnly: true,
  operation: search,
  fields: { first: null, after: null },
  present: (hits, { viewer }) =>
    hits
      .map(
        ({ task, file, excerpt }) =>
          `${task ? taskLine(viewer.directory, task) : file?.path}\n  ${JSON.stringify(excerpt)}`,
      )
      .join("\n") || "Nothing found.",
});
