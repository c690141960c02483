import { type FileVersion, fileVersion, readText } from "@dugout/memory";
import { fitsIn, textLimits } from "../../kernel/index.ts";
import {
  type Fields,
  globsOf,
  isTrue,
  listOf,
  opening,
  printRule,
  splitLoosely,
  textOf,
} from "../../memory/index.ts";
import { type Item, slugOf } from "./item.ts";

export function isEditorRule(path: string, fields: Fields): boolean {
  if ("globs" in fields || "alwaysApply" in fields) return true;
  return /\.mdc$|(^|\/)\.cursorrules$|(^|\/)\.(cursor|claude)\/rules\/.+\.md$/i.test(path);
}

/**
 * A short rule that the editor always gives, or gives for certain files, becomes a rule of the roster. Any other
 * becomes a skill whose description says when to read it, since a rule is in every prompt and so is kept short.
 */
export function editorRule(path: string, file: FileVersion, folder: string): Item {
  const text = readText(file.bytes);
  const { fields, body } = splitLoosely(text ?? "");
  const stem = path.replace(/^.*\//, "").replace(/\.mdc?$/i, "");
  const name = slugOf(/^(\.cursorrules|rule)$/i.test(stem) ? folder : stem, "rules");
  const globs = globsOf(fields);
  const forEveryFile = globs.length === 0 && listOf(fields.globs ?? fields.paths).length > 0;
  const always =
    isTrue(fields.alwaysApply) ||
    forEveryFile ||
    (globs.length === 0 && !/\.mdc$/i.test(path) && !("alwaysApply" in fields));
  const about = textOf(fields.description);
  const when = always
    ? "Read before every task."
    : globs.length > 0
      ? `Read before working on ${globs.join(", ")}.`
      : "";
  const description = `${when} ${about || textOf(opening(body))}`.trim();
  // Cursor gives a rule that has none of the three only when somebody names it.
  const onRequest = when || about ? "" : "disable-model-invocation: true\n";
  const skill = `---\nname: ${name}\ndescription: ${JSON.stringify(description)}\n${onRequest}---\n\n${body}\n`;
  const asSkill = new Map([["/SKILL.md", fileVersion(Buffer.from(skill))]]);
  const item: Item = { kind: "SKILL", from: path, name, description, files: asSkill, notes: [] };
  if (!body) return { ...item, fault: text === null ? "It is not UTF-8 text." : "It has no text." };
  if (!when)
    return onRequest
      ? { ...item, notes: ["Only an agent for whom it is chosen by name will have it."] }
      : item;
  if (![body, globs.join()].every((part) => fitsIn(part, textLimits.learnedRule)))
    return {
      ...item,
      notes: [`A rule has at most ${textLimits.learnedRule} characters, so it becomes a skill.`],
    };
  const rule = printRule({ text: body, ...(globs.length > 0 && { globs }) });
  return {
    ...item,
    kind: "RULE",
    description: textOf(body),
    files: new Map([["", fileVersion(Buffer.from(rule))]]),
    asSkill,
  };
}
