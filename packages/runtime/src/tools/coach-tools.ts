import { submitHistoryStudy, submitRetrospective, submitReview } from "@dugout/core/coach";
import { MAX_PAGE, operation, reference } from "@dugout/core/kernel";
import { findRun, readLog } from "@dugout/core/runs";
import { z } from "zod";
import { type BoardTool, operationTool } from "./operation-tool.ts";

const PAGE_CHARACTERS = 30_000;

const readLines = operation(
  z.object({ run: reference, after: z.int32().nonnegative().nullish() }),
  async (caller, { run, after }) => readLog(caller, await findRun(caller, run), { after }),
);

export const readRunLogTool: BoardTool = operationTool({
  name: "read_run_log",
  description: "What an agent said and did in a run, by the run's id.",
  readOnly: true,
  operation: readLines,
  present(lines, { section }) {
    let room = PAGE_CHARACTERS;
    const shown = lines.filter(({ text }, at) => {
      room -= text.length;
      return at === 0 || room >= 0;
    });
    const last = shown.at(-1);
    if (!last) return "No more lines.";
    const text = shown.map((line) => line.text).join("\n");
    if (shown.length === lines.length && lines.length < MAX_PAGE) return section("log", text);
    return `${section("log", text)}\n\n${section(`for any further lines, pass after: ${last.number}`)}`;
  },
});

export const submitReviewTool: BoardTool = operationTool({
  name: "submit_review",
  description: "Posts your summary and commits your changes together. It ends your run.",
  operation: submitReview,
  explained: true,
  present: () => "Submitted. Your run has ended.",
});

export const submitRetrospectiveTool: BoardTool = operationTool({
  name: "submit_retrospective",
  description: "Posts your findings for the admins. It ends your run.",
  operation: submitRetrospective,
  present: () => "Submitted. Your run has ended.",
});

export const submitLessonsTool: BoardTool = operationTool({
  name: "submit_lessons",
  description: "Proposes your rules to the admins. It ends your run.",
  operation: submitHistoryStudy,
  explained: true,
  present: () => "Submitted. Your run has ended.",
});
