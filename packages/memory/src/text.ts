import { isUtf8 } from "node:buffer";
import { isPause, type Work } from "./give-way.ts";

const BOM = "\uFEFF";

export function isText(bytes: Buffer): boolean {
  return !bytes.includes(0) && isUtf8(bytes);
}

/** Without a byte order mark, and with plain line feeds. */
export function plainText(text: string): string {
  const bare = text.startsWith(BOM) ? text.slice(1) : text;
  return bare.includes("\r") ? bare.replace(/(?<!\r)\r+\n/g, "\n") : bare;
}

/** Null for a binary file. */
export function readText(bytes: Buffer): string | null {
  return isText(bytes) ? plainText(bytes.toString()) : null;
}

/** Keeps the line endings and byte order mark of the file it replaces, so that a diff shows only the edit. */
export function writeText(text: string, replaced?: Buffer): Buffer {
  const plain = plainText(text);
  if (!replaced || !isText(replaced)) return Buffer.from(plain);
  const earlier = replaced.toString();
  if (plainText(earlier) === plain) return replaced;
  const crlf = earlier.includes("\r\n") && !/(?<!\r)\n/.test(earlier);
  return Buffer.from((earlier.startsWith(BOM) ? BOM : "") + (crlf ? plain.replaceAll("\n", "\r\n") : plain));
}

/** Each with its line feed, which only the last can lack. */
export function* splitLines(text: string): Work<string[]> {
  const lines: string[] = [];
  for (let from = 0; from < text.length; ) {
    const to = text.indexOf("\n", from) + 1 || text.length;
    if (isPause(lines.push(text.slice(from, to)))) yield;
    from = to;
  }
  return lines;
}
