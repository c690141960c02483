import { buffer } from "node:stream/consumers";
import { refuse } from "../../kernel/index.ts";
import type { UploadedFile } from "../records.ts";

const HEAD_BYTES = 64 * 1024;

export interface TextFile {
  name: string;
  /** Its first 64 kB. */
  head: string;
  /** Without a byte order mark. */
  chunks(): AsyncIterable<string>;
}

export async function openText(file: UploadedFile): Promise<TextFile> {
  const start = await buffer(file.bytes(0, HEAD_BYTES));
  const encoding = utf16Of(start) ?? (await narrowEncodingOf(file));
  const decoder = (): ((bytes?: Buffer) => string) => {
    const decoding = new TextDecoder(encoding);
    return (bytes) => decoding.decode(bytes, { stream: bytes !== undefined });
  };
  return {
    name: file.name,
    head: decoder()(start),
    async *chunks() {
      const decode = decoder();
      for await (const bytes of file.bytes()) yield decode(bytes);
      yield decode();
    },
  };
}

/** PowerShell and Excel write it with a mark. Without one, the first character is taken to be ASCII. */
function utf16Of([first, second]: Buffer): string | undefined {
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return "utf-16be";
  return undefined;
}

/**
 * Excel's plain "CSV" is in the system's code page. Western text has a few accented letters among plain ones, which
 * no other page's text has. Any other is refused, since a guess would garble every word without a sign.
 */
async function narrowEncodingOf(file: UploadedFile): Promise<string> {
  const decoder = new TextDecoder();
  let [wide, broken, crowded, lines, firstBroken] = [0, 0, 0, 1, 0];
  const take = (text: string): void => {
    for (const { 0: found, index } of text.matchAll(/\n|\ufffd+|[\u0080-\ufffc]+/g)) {
      if (found === "\n") lines++;
      else if (found[0] !== "\ufffd") wide += found.length;
      else {
        broken += found.length;
        firstBroken ||= lines;
        if (found.length > 2 || (text.codePointAt(index + found.length) ?? 0) > 127) crowded += found.length;
      }
    }
  };
  if (await isUtf8(file)) return "utf-8";
  for await (const bytes of file.bytes()) take(decoder.decode(bytes, { stream: true }));
  take(decoder.decode());
  if (wide * 20 <= broken && crowded * 5 <= broken) return "windows-1252";
  refuse(
    "BAD_INPUT",
    `Line ${firstBroken} of ${file.name} is not UTF-8. Save the file as "CSV UTF-8", or export it again.`,
  );
}

async function isUtf8(file: UploadedFile): Promise<boolean> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  const takes = (bytes?: Buffer): boolean => {
    try {
      decoder.decode(bytes, { stream: bytes !== undefined });
      return true;
    } catch {
      return false;
    }
  };
  for await (const bytes of file.bytes()) if (!takes(bytes)) return false;
  return takes();
}

/** A cell's or a field's text with the line ends that Dugout stores. */
export function plainLines(text: string): string {
  return text.replace(/\r+\n?/g, (ends) => (ends.endsWith("\n") ? "\n" : "\n".repeat(ends.length)));
}
