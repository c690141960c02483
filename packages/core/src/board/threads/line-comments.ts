import { z } from "zod";
import { commitId, type Entry, filledText, fitsIn, refuse, textLimits } from "../../kernel/index.ts";

const MAX_LINE_COMMENTS = 200;

/** Words on one line of a task's code. */
export type LineComment = {
  path: string;
  /** From 1, in the file at `head`; for a line that the branch has `removed`, in the file as it was before. */
  line: number;
  removed: boolean;
  body: string;
  /** Null where the task had no branch. */
  head: string | null;
  /** The line's text, so that the words can be understood once the code has moved on. Null where it could not be read. */
  code: string | null;
};

export const lineCommentInput = z
  .object({
    path: filledText(4000),
    line: z
      .int()
      .min(1)
      .max(100_000_000)
      .meta({ apiDescription: "From 1, in the file as the branch has it." }),
    body: filledText(textLimits.comment),
    removed: z.boolean().nullish().meta({
      apiDescription: "The branch has removed the line, so `line` counts in the file as it was before.",
    }),
    head: commitId
      .nullish()
      .meta({ apiDescription: "The commit that you read. By default it is the branch's head." }),
  })
  .meta({ apiType: "LineCommentInput" });

export const lineCommentsInput = z.array(lineCommentInput).max(MAX_LINE_COMMENTS).nullish();

/** As they are stored, or null for none. They share the comment's limit, since briefings are measured by it. */
export function takeLines(comment: {
  body: string;
  lines?: z.output<typeof lineCommentsInput>;
}): LineComment[] | null {
  if (!comment.lines?.length) return null;
  const limit = textLimits.comment;
  if (!fitsIn(comment.body + comment.lines.map(({ path, body }) => path + body).join(""), limit))
    refuse(
      "TOO_LARGE",
      `\`body\` and \`lines\` together are longer than the limit of ${limit.toLocaleString("en")} characters. Send them as two comments.`,
      { field: "lines", limit },
    );
  return comment.lines.map((each) => ({
    ...each,
    removed: each.removed ?? false,
    head: each.head ?? null,
    code: null,
  }));
}

export function linesOf(entry: Pick<Entry, "lines">): LineComment[] {
  return (entry.lines ?? []) as LineComment[];
}

/** The pieces of Markdown that the author wrote, without the code that they are about. */
export function textsOf(entry: Pick<Entry, "body" | "lines">): string[] {
  return [entry.body, ...linesOf(entry).map(({ body }) => body)];
}

/** All that an entry says as one text: its body, and then each line comment under its place and its code. */
export function wordsOf(entry: Pick<Entry, "body" | "lines">): string {
  if (!entry.lines) return entry.body;
  const lines = linesOf(entry).map(({ path, line, removed, head, code, body }) => {
    const place = `On ${JSON.stringify(path)}, ${removed ? "removed " : ""}line ${line}${head ? ` at ${head.slice(0, 7)}` : ""}:`;
    return [place, ...(code?.trim() ? [`> ${code.trim()}\n`] : []), body].join("\n");
  });
  return [entry.body, ...lines].filter(Boolean).join("\n\n");
}

/** For whoever measures or cuts an entry by its body. */
export function withLinesInBody(entry: Entry): Entry {
  return entry.lines ? { ...entry, body: wordsOf(entry), lines: null } : entry;
}
