import { z } from "zod";
import { line, reference, text, textLimits } from "../../kernel/index.ts";
import { attachmentIds } from "../attachments/attachment.ts";
import { priorities, taskStatuses } from "./task.ts";

/** The fields that creating and updating share. */
export const taskFields = {
  title: line(textLimits.title),
  description: text(textLimits.description).nullish(),
  rules: text(textLimits.taskRules).nullish(),
  status: z.enum(taskStatuses),
  priority: z.enum(priorities),
  assignee: reference.nullish(),
  reviewer: reference.nullish(),
  parent: reference.nullish(),
  blockedBy: z.array(reference).max(200).nullish(),
  cadence: text(200).nullish(),
  attachments: attachmentIds,
};
