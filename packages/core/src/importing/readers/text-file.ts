import { isAscii } from "node:buffer";
import { buffer } from "node:stream/consumers";
import { TextDecoder } from "node:util";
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

/** ASCII is the same in UTF-8 and Windows-1252, so a file is read as far as that goes before its encoding is known. */
export async function openText(file: UploadedFile): Promise<TextFile> {
  const start = await buffer(file.bytes(0, HEAD_BYTES));
  const utf16 = utf16Of(start);
  let encoding = utf16;
  async function* decoded(pieces: AsyncIterable<Buffer> | Buffer[], whole: boolean): AsyncGenerator<string> {
    let [decoder, at]: [TextDecoder | undefined, number] = [undefined, 0];
    const decode = async (bytes?: Buffer): Promise<string> => {
      try {
        return decoder?.decode(bytes, { stream: bytes !== undefined }) ?? bytes?.toString("latin1") ?? "";
      } catch {
        return refuseEncoding(file, await oddBytesOf(file));
      }
    };
    for await (const bytes of pieces) {
      if (!decoder && (utf16 || !isAscii(bytes))) {
        encoding ??= await narrowEncodingOf(file, at + bytes.findIndex((byte) => byte > 127));
        decoder = new TextDecoder(encoding, { fatal: encoding === "utf-8", ignoreBOM: at > 0 });
      }
      at += bytes.length;
      yield await decode(bytes);
    }
    if (whole) yield await decode();
  }
  return {
    name: file.name,
    head: (await decoded([start], false).next()).value,
    chunks: () => decoded(file.bytes(), true),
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
 * no other page's text has. Any other is refused, since a guess would garble every word without a sign. `from` is the
 * first byte that is not ASCII.
 */
async function narrowEncodingOf(file: UploadedFile, from: number): Promise<string> {
  const sample = await buffer(file.bytes(from, from + HEAD_BYTES));
  if (isUtf8(sample, from + HEAD_BYTES < file.size)) return "utf-8";
  const odd = await oddBytesOf(file);
  if (odd.wide * 20 <= odd.broken && odd.crowded * 5 <= odd.broken) return "windows-1252";
  refuseEncoding(file, odd);
}

function isUtf8(sample: Buffer, goesOn: boolean): boolean {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(sample, { stream: goesOn });
    return true;
  } catch {
    return false;
  }
}

/** Read as UTF-8: the characters beyond ASCII, the broken ones, those of them in clusters, and the first one's line. */
type OddBytes = Record<"wide" | "broken" | "crowded" | "firstBroken", number>;

async function oddBytesOf(file: UploadedFile): Promise<OddBytes> {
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
  for await (const bytes of file.bytes()) take(decoder.decode(bytes, { stream: true }));
  take(decoder.decode());
  return { wide, broken, crowded, firstBroken };
}

function refuseEncoding({ name }: UploadedFile, { firstBroken }: OddBytes): never {
  refuse(
    "BAD_INPUT",
    `Line ${firstBroken} of ${name} is not UTF-8. Save the file as "CSV UTF-8", or export it again.`,
  );
}

/** A cell's or a field's text with the line ends that Dugout stores. */
export function plainLines(text: string): string {
  return text.replace(/\r+\n?/g, (ends) => (ends.endsWith("\n") ? "\n" : "\n".repeat(ends.length)));
}
