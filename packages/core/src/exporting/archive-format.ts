// What docs/export.md describes. An export is written in these shapes, and an import takes nothing else.
import { z } from "zod";
import { day, fileName, labelName, MAX_ATTACHMENT_BYTES, MAX_BLOCKERS, MAX_FILES } from "../board/index.ts";
import {
  EntryKind,
  LabelColour,
  Priority,
  TaskField,
  TaskKind,
  TaskStatus,
} from "../generated/prisma/enums.ts";
import { line, newHandle, text, textLimits } from "../kernel/index.ts";

export const FORMAT = "dugout-export";
export const VERSION = 1;

const time = z.iso.datetime().regex(/^[1-9]/, "is not a time");
const short = text(1000);
const key = z.string().regex(/^[A-Z][A-Z0-9]{0,19}-[1-9]\d{0,8}$/, "is not a task's key");
/** A mask may be longer than the secret was, and the server's own notices quote whole texts. */
const long = text(2 * textLimits.comment);

export const manifest = z.object({
  format: z.literal(FORMAT),
  version: z.literal(VERSION),
  exportedAt: time,
  project: z.object({ id: short, key: short, name: short, timeZone: short }),
  labels: z.array(z.object({ name: labelName, colour: z.enum(LabelColour) })).max(10_000),
  agents: z
    .array(
      z.object({
        handle: newHandle,
        name: line(textLimits.name),
        manager: short.nullable(),
        runtime: z.enum(["MODEL", "ACP", "EXTERNAL"]),
      }),
    )
    .max(1000),
});

const archivedFile = z.object({
  name: fileName,
  mediaType: short.regex(/^[\w.+-]+\/[\w.+-]+$/, "is not a media type"),
  size: z.int().min(0).max(MAX_ATTACHMENT_BYTES),
  /** From the archive's folder. */
  path: text(2000),
});

const files = z.array(archivedFile).max(MAX_FILES);

const archivedEntry = z.object({
  id: short,
  kind: z.enum(EntryKind),
  author: line(3 * textLimits.name).nullable(),
  createdAt: time,
  editedAt: time.nullable(),
  body: long,
  replyTo: short.nullable(),
  options: z.array(short).max(100),
  change: z.object({ field: z.enum(TaskField), before: long.nullable(), after: long.nullable() }).nullable(),
  lines: z
    .array(
      z.object({
        path: text(4000),
        line: z.int().min(1).max(100_000_000),
        removed: z.boolean(),
        body: long,
        head: short.regex(/^[0-9a-f]*$/, "is not a commit's id").nullable(),
        code: long.nullable(),
      }),
    )
    .max(1000),
  files,
});

export const archivedTask = z.object({
  id: short,
  key,
  kind: z.enum(TaskKind),
  title: short,
  description: long,
  rules: text(textLimits.taskRules),
  summary: text(textLimits.summary),
  status: z.enum(TaskStatus),
  priority: z.enum(Priority),
  creator: line(3 * textLimits.name).nullable(),
  assignee: short,
  reviewer: short.nullable(),
  takenBy: short.nullable(),
  parent: key.nullable(),
  blockedBy: z.array(key).max(MAX_BLOCKERS),
  labels: z.array(labelName).max(1000),
  dueOn: day.nullable(),
  cadence: text(200).nullable(),
  onePullRequest: z.boolean(),
  rank: z.int(),
  pullRequest: z
    .url({ protocol: /^https?$/ })
    .max(2000)
    .nullable(),
  origin: z
    .object({
      source: line(textLimits.name),
      key: short.nullable(),
      url: z
        .url({ protocol: /^https?$/ })
        .max(2000)
        .nullable()
        .catch(null),
      assignee: short.nullable(),
      status: short.nullable(),
    })
    .nullable(),
  createdAt: time,
  updatedAt: time,
  closedAt: time.nullable(),
  files,
  thread: z.array(archivedEntry),
});

export type Manifest = z.output<typeof manifest>;
export type ArchivedTask = z.output<typeof archivedTask>;
export type ArchivedEntry = z.output<typeof archivedEntry>;
export type ArchivedFile = z.output<typeof archivedFile>;
