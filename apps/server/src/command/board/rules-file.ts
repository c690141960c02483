import { randomUUID } from "node:crypto";
import type { Stats } from "node:fs";
import { access, chmod, constants, readFile, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { findSections, marker } from "@dugout/core/rules-section";
import { SetupError } from "../../setup-error.ts";

const BOM = "\xef\xbb\xbf";

/** The file with the project's section replaced, or added at its end. Every other byte stays. */
export function withSection(name: string, file: Buffer, project: string, content: string): Buffer {
  if (file.includes(0)) throw new SetupError(`${name} is not text in UTF-8, so it is left as it is.`);
  // Latin-1 has one character for each byte, so bytes that are not UTF-8 come back as they were.
  const whole = file.toString("latin1");
  const bom = whole.startsWith(BOM) ? BOM : "";
  const text = whole.slice(bom.length);
  const found = findSections(text);
  if ("damagedAt" in found) {
    throw new SetupError(
      `${name} is left as it is: the marker on line ${text.slice(0, found.damagedAt).split("\n").length} is misspelt, repeated or without its partner. A section lies between one line ${marker(project, "begin")} and one line ${marker(project, "end")}.`,
    );
  }
  const old = found.sections.find((each) => each.project === project);
  const ending = /\r?\n/.exec(text.slice(old?.start))?.[0] ?? "\n";
  const lines = `${marker(project, "begin")}\n\n${content}\n\n${marker(project, "end")}`;
  const section = Buffer.from(lines.replaceAll("\n", ending)).toString("latin1");
  if (old) return Buffer.from(bom + text.slice(0, old.start) + section + text.slice(old.end), "latin1");
  const gap = text === "" || /\n\r?\n$/.test(text) ? "" : ending.repeat(text.endsWith("\n") ? 1 : 2);
  return Buffer.from(whole + gap + section + ending, "latin1");
}

export async function readIfPresent(file: string): Promise<Buffer> {
  const stats = await statIfPresent(file);
  if (stats && !stats.isFile()) throw new SetupError(`${file} is not an ordinary file.`);
  return stats ? readFile(file) : Buffer.alloc(0);
}

/** Whole or not at all, since the rest of the file is the person's own. A link stays a link, and the mode stays. */
export async function replaceFile(file: string, content: Buffer): Promise<void> {
  const stats = await statIfPresent(file);
  // A new file in its place would lose its other hard links, or its owner.
  if (!stats || stats.nlink > 1 || stats.uid !== process.getuid?.()) return writeFile(file, content);
  const target = await realpath(file);
  await access(target, constants.W_OK);
  const draft = `${target}.${randomUUID()}`;
  try {
    await writeFile(draft, content, { mode: 0o600, flag: "wx" });
    await chmod(draft, stats.mode);
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}

function statIfPresent(file: string): Promise<Stats | undefined> {
  return stat(file).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT") throw error;
    return undefined;
  });
}
