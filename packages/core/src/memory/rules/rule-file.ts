import { stringify } from "yaml";
import { fitsIn, quoted, textLimits } from "../../kernel/index.ts";
import { isTrue, listOf, splitFrontMatter } from "../files/front-matter.ts";
import { refuseFile } from "../files/layout.ts";

export interface RuleFile {
  text: string;
  /** The keys of all the tasks that taught it. */
  tasks: string[];
  /** What following it costs. */
  cost: string | null;
  /** The key of the task on which it made work and prevented nothing. */
  marked: string | null;
  /** The files that it is for, where it was written for an editor and names some. */
  globs?: string[] | undefined;
}

/** Cursor's, Claude Code's and Windsurf's. */
const EDITORS_FIELDS = ["description", "globs", "paths", "alwaysApply", "trigger"];

const TASK_KEY = /^[A-Z][A-Z0-9]*-\d{1,9}$/;

/** Refuses a file that is no rule, naming it and the cause. */
export function parseRule(path: string, content: string): RuleFile {
  const { fields, body } = splitFrontMatter(path, content, (name) => EDITORS_FIELDS.includes(name));
  const text = body
    .split("\n")
    .map((line) => line.trimEnd())
    .join("\n");
  const { tasks, cost, marked, ...others } = fields;
  const unknown = Object.keys(others).find((name) => !EDITORS_FIELDS.includes(name));
  if (unknown !== undefined) {
    refuseFile(
      path,
      `has ${quoted(unknown)} in its front matter. A rule takes only tasks, cost, marked, and an editor's description, globs and alwaysApply.`,
    );
  }
  if (!text) refuseFile(path, "has no text. Write the rule, or delete the file.");

  const single = (name: string, value: unknown): string | null => {
    if (value != null && typeof value !== "string")
      refuseFile(path, `has a list or a map in \`${name}\`. Give plain text.`);
    return value?.trim() || null;
  };
  const taskKey = (name: string, value: string): string =>
    TASK_KEY.test(value.toUpperCase())
      ? value.toUpperCase()
      : refuseFile(path, `has ${quoted(value)} in \`${name}\`. Give a task's key, such as WEB-12.`);
  const keys = [tasks].flat().flatMap((item) => single("tasks", item)?.match(/[^\s,;]+/g) ?? []);
  const mark = single("marked", marked);
  const globs = globsOf(fields);
  const rule = {
    text,
    tasks: [...new Set(keys.map((key) => taskKey("tasks", key)))],
    cost: single("cost", cost),
    marked: mark && taskKey("marked", mark),
    ...(globs.length > 0 && { globs }),
  };

  const limit = textLimits.learnedRule;
  if (!fitsIn(globs.join(), limit))
    refuseFile(path, `has globs longer than the limit of ${limit} characters. Give fewer.`, "TOO_LARGE", {
      limit,
    });
  for (const part of ["text", "cost"] as const) {
    if (fitsIn(rule[part] ?? "", limit)) continue;
    const advice = Object.keys(others).length > 0 ? "`dugout import` makes a skill of it" : "Shorten it";
    refuseFile(path, `has a ${part} longer than the limit of ${limit} characters. ${advice}.`, "TOO_LARGE", {
      limit,
    });
  }
  return rule;
}

/** The files to which an editor's rule is limited. None where it is for all. */
export function globsOf(fields: Record<string, unknown>): string[] {
  const globs = listOf(fields.globs ?? fields.paths);
  return isTrue(fields.alwaysApply) || globs.some((glob) => /^(\*\*\/)?\*\*?$/.test(glob)) ? [] : globs;
}

export function printRule({
  text,
  tasks = [],
  cost,
  marked,
  globs,
}: Pick<RuleFile, "text"> & Partial<RuleFile>): string {
  const lines = [
    tasks.length > 0 ? `tasks: [${tasks.join(", ")}]\n` : "",
    cost
      ? stringify(
          { cost },
          {
            lineWidth: 0,
            blockQuote: false,
            defaultStringType: /\n/.test(cost) ? "QUOTE_DOUBLE" : "PLAIN",
            defaultKeyType: "PLAIN",
            doubleQuotedAsJSON: true,
          },
        )
      : "",
    marked ? `marked: ${marked}\n` : "",
    globs ? `globs: ${JSON.stringify(globs)}\n` : "",
  ].join("");
  const body = `${text.trim()}\n`;
  // The blank line lets an edit of the text merge with one of the front matter.
  return lines || body.startsWith("---") ? `---\n${lines}---\n\n${body}` : body;
}
