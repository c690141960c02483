import { stripVTControlCharacters } from "node:util";

const READ_CHARACTERS = 2_000_000;
const LINE_CHARACTERS = 300;
const END_CHARACTERS = 2000;
const FAULT_CHARACTERS = 3000;
const [BEFORE, AFTER] = [2, 8];

/** What runners put around a program's output: the time, GitLab's stream numbers, and the marks of folded groups. */
const STAMP = /^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z (?:[0-9a-f]{2}[OE][+ ])?/;
const FOLD = /^(?:##\[(?:end)?group\]|::(?:end)?group::)|section_(?:start|end):\d+:[\w.-]+(?:\[[^\]]*\])?/g;
/** GitHub goes on logging its own clearing up after the step that failed. */
const STEP_FAILED = /^##\[error\]/;
const FAULT =
  /\b(?:errors?|fail(?:ed|ures?|ing|s)?|fatal|panic(?:ked)?|traceback|assert(?:ion)?)\b|[a-z](?:Error|Exception)\b|^\s*(?:not ok|[✗✕×●]|E {3})/i;
const HARMLESS =
  /^\s*(?:[✓✔√]|ok\b|PASS\b)|\b(?:0|no) (?:errors?|fail)|(?:errors?|fail\w*)[:=] ?0\b|\bPASSED\b|\.\.\. ok$/;

/** Of a log of any length, what somebody who must mend the failure would read: the first faults, and the end. */
export function failingPart(log: string): string {
  const all = log.split("\n").flatMap((raw) => {
    // A progress bar redraws its line, and only the last drawing stays.
    const drawn = raw.replace(STAMP, "").trimEnd().split("\r").at(-1) ?? "";
    const line = stripVTControlCharacters(drawn.slice(0, LINE_CHARACTERS * 10))
      .replace(FOLD, "")
      .trimEnd();
    return line ? [line.length > LINE_CHARACTERS ? `${line.slice(0, LINE_CHARACTERS)}…` : line] : [];
  });
  const lines = all.slice(0, all.findLastIndex((line) => STEP_FAILED.test(line)) + 1 || undefined);
  const kept = new Set<number>();
  let room = END_CHARACTERS;
  const keep = (at: number): void => {
    if (room <= 0 || kept.has(at) || lines[at] === undefined) return;
    kept.add(at);
    room -= lines[at].length + 1;
  };
  for (let at = lines.length - 1; at >= 0; at--) keep(at);
  room = FAULT_CHARACTERS;
  for (const [at, line] of lines.entries()) {
    if (room <= 0 || !FAULT.test(line) || HARMLESS.test(line)) continue;
    for (let near = at - BEFORE; near <= at + AFTER; near++) keep(near);
  }
  return [...kept]
    .sort((a, b) => a - b)
    .map((at) => (at > 0 && !kept.has(at - 1) ? `[…]\n${lines[at]}` : lines[at]))
    .join("\n")
    .toWellFormed();
}

/** Holds only the end of a log that is very long. */
export async function failingPartOf(body: ReadableStream<Uint8Array> | null): Promise<string> {
  const decoder = new TextDecoder();
  let text = "";
  for await (const chunk of body ?? []) {
    text += decoder.decode(chunk, { stream: true });
    if (text.length > READ_CHARACTERS * 2) text = text.slice(-READ_CHARACTERS);
  }
  return failingPart(text);
}
