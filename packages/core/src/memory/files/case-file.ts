import type { Tree } from "@dugout/memory";
import { stringify } from "yaml";
import { z } from "zod";
import { fitsIn, type Project, quoted, text } from "../../kernel/index.ts";
import { splitFrontMatter } from "./front-matter.ts";
import { casesFolder, refuseFile } from "./layout.ts";

/** A run that went wrong, and what right work shows: a criterion, a command or both. */
export interface CaseFile {
  runId: string;
  /** The path of the rule that was learned from the same mistake. */
  rule: string | null;
  criterion: string | null;
  command: string | null;
  /** How long the command may take. */
  seconds: number;
}

const MAX_CHARACTERS = 4000;
const USUAL_SECONDS = 120;
const LONGEST_SECONDS = 1800;
const RUN_ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

/** The check, as callers give it. */
export const caseFields = {
  criterion: text(MAX_CHARACTERS).trim().nullish(),
  command: text(MAX_CHARACTERS).trim().nullish(),
  seconds: z.int().min(1).max(LONGEST_SECONDS).nullish(),
};

/** Refuses a file that is no case, naming it and the cause. Whether its run exists is found out when it is used. */
export function parseCase(path: string, content: string): CaseFile {
  const { fields, body } = splitFrontMatter(path, content);
  const single = (name: string): string | null => {
    const value = fields[name];
    if (value != null && typeof value !== "string")
      refuseFile(path, `has a list or a map in \`${name}\`. Give plain text, in quotes.`);
    return value?.trim() || null;
  };
  const unknown = Object.keys(fields).find((name) => !["run", "rule", "command", "seconds"].includes(name));
  if (unknown !== undefined)
    refuseFile(
      path,
      `has ${quoted(unknown)} in its front matter. A case takes only run, rule, command and seconds.`,
    );

  const runId = single("run")?.toLowerCase() ?? "";
  if (!RUN_ID.test(runId)) refuseFile(path, "needs the id of the run that went wrong in `run`.");
  const [criterion, command] = [body || null, single("command")];
  if (!criterion && !command) refuseFile(path, "checks nothing. Give a criterion, a `command`, or both.");
  if (![criterion, command].every((part) => fitsIn(part ?? "", MAX_CHARACTERS))) {
    const cause = `has a criterion or a command of more than ${MAX_CHARACTERS.toLocaleString("en")} characters. Shorten it.`;
    refuseFile(path, cause, "TOO_LARGE", { limit: MAX_CHARACTERS });
  }
  const seconds = Number(single("seconds") ?? USUAL_SECONDS);
  if (!caseFields.seconds.safeParse(seconds).success)
    refuseFile(path, `needs a whole number from 1 to ${LONGEST_SECONDS} in \`seconds\`.`);
  return { runId, rule: single("rule"), criterion, command, seconds };
}

export function printCase({
  runId,
  rule,
  criterion,
  command,
  seconds,
}: Pick<CaseFile, "runId"> & { [Name in keyof CaseFile]?: CaseFile[Name] | null | undefined }): string {
  const fields = {
    run: runId,
    ...(rule && { rule }),
    ...(command && { command }),
    ...(command && seconds && seconds !== USUAL_SECONDS && { seconds }),
  };
  // In quotes and on one line, no line of a command can close the front matter.
  const options = {
    lineWidth: 0,
    blockQuote: false,
    doubleQuotedAsJSON: true,
    defaultKeyType: "PLAIN",
  } as const;
  const defaultStringType = /[\r\n]/.test(command ?? "") ? "QUOTE_DOUBLE" : "PLAIN";
  return `---\n${stringify(fields, { ...options, defaultStringType })}---\n${criterion ? `\n${criterion}\n` : ""}`;
}

/** Named for its task alone, since agents can read the message of the commit that adds it. */
export function newCasePath(tree: Tree, project: Project, taskKey: string, taken: string[] = []): string {
  const used = new Set([...tree.files(casesFolder(project))].map(([path]) => path.toLowerCase()));
  for (let number = 1; ; number++) {
    const path = `${casesFolder(project)}/${taskKey.toLowerCase()}${number > 1 ? `-${number}` : ""}.md`;
    if (!used.has(path) && !taken.includes(path)) return path;
  }
}
