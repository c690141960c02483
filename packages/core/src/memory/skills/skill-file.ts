import {
  cutFrontMatter,
  type Fields,
  isTrue,
  splitFrontMatter,
  splitLoosely,
  textOf,
} from "../files/front-matter.ts";
import { refuseFile } from "../files/layout.ts";

export interface SkillFile {
  /** Its folder below `skills`, such as `deploy` or `office/pdf`. */
  name: string;
  /** The name in its front matter, which may have its maker's prefix. Empty where there is none. */
  alias: string;
  /** On one line: what it does and when to use it. */
  description: string;
  /** Its author wants it used only when a person asks for it. */
  onRequest: boolean;
}

/** A SKILL.md as Claude Code reads one: without a description, its opening describes it. Any text has a reading. */
export function parseSkill(path: string, content: string): SkillFile {
  const { fields, body } = splitLoosely(content);
  const description = textOf(fields.description) || textOf(opening(body));
  return {
    name: path.split("/").slice(3, -1).join("/"),
    alias: textOf(fields.name),
    description: `${description} ${textOf(fields.when_to_use)}`.trim(),
    onRequest: isTrue(fields["disable-model-invocation"]),
  };
}

/** Refuses a SKILL.md from which an agent would learn nothing. */
export function checkSkill(path: string, content: string): void {
  // Any front matter has a reading, and reading that of a thousand skills would hold up the server.
  if (cutFrontMatter(content)?.rest.trim()) return;
  const { fields, body } = splitFrontMatter(path, content, () => true);
  if (body) return;
  if (sourcesOf(fields).length > 0)
    refuseFile(
      path,
      "is empty: it only points to a skill elsewhere. Bring it in with `dugout import`, which fetches that.",
    );
  if (!textOf(fields.description))
    refuseFile(path, "has no description and no text. Say what it does and when to use it, or delete it.");
}

/** Where a file of a Paperclip package says that its text comes from. */
export function sourcesOf({ metadata, sources }: Fields): Fields[] {
  const listed = (metadata as Fields | null | undefined)?.sources ?? sources;
  return Array.isArray(listed) ? listed.filter((each) => typeof each === "object" && each !== null) : [];
}

export function opening(body: string): string {
  const prose = body.replace(/^#.*$/gm, "").trim() || body.replace(/^#+/, "");
  return (prose.split("\n\n", 1)[0] ?? "").slice(0, 200).toWellFormed();
}
