import type { IncomingMessage, ServerResponse } from "node:http";
import { findTask } from "@dugout/core/board";
import type { Caller } from "@dugout/core/kernel";
import { reportRun } from "@dugout/core/runs";
import { callTool } from "../tools/call-tool.ts";
import { boardTools } from "../tools/catalogue.ts";
import { heedingNews } from "../tools/heed-news.ts";
import { withCodeFields } from "../workspaces/code-fields.ts";
import { codeTools } from "../workspaces/code-tool.ts";
import { pullRequestTools } from "../workspaces/pull-request-tools.ts";
import { guidanceFor } from "./guidance.ts";
import { serveMcp } from "./serve-mcp.ts";

/** The board's tools for a person, an agent or a run. An MCP client knows nothing of leases, so each request renews it. */
export async function serveBoard(
  caller: Caller,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { run } = caller.viewer;
  if (run) await reportRun(caller, {});
  const task = run?.taskId ? await findTask(caller, run.taskId) : null;
  const [board, ofRepository] = [boardTools(caller, task), await pullRequestTools(caller)];
  const tools = [
    ...(ofRepository.length > 0 ? await withCodeFields(caller, board) : board),
    ...ofRepository,
    ...(await codeTools(caller)),
  ];
  const heeding = tools.map((tool) => heedingNews(caller, tool));
  const guidance = caller.viewer.actor.kind === "PERSON" ? await guidanceFor(caller) : undefined;
  await serveMcp(
    tools,
    (name, input) => callTool(caller.core, heeding, name, input),
    request,
    response,
    guidance,
  );
}
