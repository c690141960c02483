// The copy of a project's rules that `dugout rules` keeps in somebody's file. The command imports this file alone.

export interface RulesSection {
  project: string;
  /** From the start of its first marker to the end of its last, without that line's ending. */
  start: number;
  end: number;
}

/** A line that is meant as a marker, whether or not it is whole. */
const MARKER_LINE = /(?<=^|\n)[ \t]*<!--[ \t]*dugout:rules\b[^\r\n]*/g;
const MARKER = /^<!-- dugout:rules ([A-Z][A-Z0-9]*) (begin|end) -->[ \t]*$/;

export function marker(project: string, which: "begin" | "end"): string {
  return `<!-- dugout:rules ${project} ${which} -->`;
}

/** Where a marker is missing, repeated or misspelt, nobody can tell which lines are the person's: `damagedAt` is its offset. */
export function findSections(text: string): { sections: RulesSection[] } | { damagedAt: number } {
  const sections: RulesSection[] = [];
  let open: { project: string; start: number } | undefined;
  for (const { 0: line, index } of text.matchAll(MARKER_LINE)) {
    const [, project, which] = MARKER.exec(line) ?? [];
    if (project && which === "begin" && !open && !sections.some((each) => each.project === project)) {
      open = { project, start: index };
    } else if (which === "end" && open && open.project === project) {
      sections.push({ ...open, end: index + line.trimEnd().length });
      open = undefined;
    } else return { damagedAt: index };
  }
  return open ? { damagedAt: open.start } : { sections };
}

/** Dugout's own agents get the rules as they are now. A copy would bring back a removed one, and spoil a trial. Lines keep their numbers. */
export function withoutSections(text: string): string {
  const found = findSections(text);
  return ("sections" in found ? found.sections : []).reduceRight(
    (rest, { start, end }) =>
      rest.slice(0, start) + rest.slice(start, end).replace(/[^\n]+/g, "") + rest.slice(end),
    text,
  );
}

/** A rule's words, unable to act as a marker, to hide what follows in a comment, or to import a file as `@path` does. */
export function inert(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/<!--(?=[ \t]*dugout:rules)/g, "\\<!--")
    .replace(/`[^`\n]*`|(?<!\\)<!--|(?<=^|[\s(])@[^\s`]*[./~][^\s`]*[\p{L}\p{N}]/gu, (found) =>
      found.startsWith("`") ? found : found.startsWith("@") ? `\`${found}\`` : `\\${found}`,
    );
}
