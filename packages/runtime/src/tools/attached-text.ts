import { isPlainUtf8 } from "@dugout/core/board";
import { quoted, refuse } from "@dugout/core/kernel";

/** What Excel saves a CSV in, by the language of Windows. */
const LEGACY = ["windows-1252", "windows-1250", "windows-1251", "shift_jis", "gbk", "euc-kr", "big5"];
const MARKS: [string, string][] = [
  ["fffe0000", "utf-32le"],
  ["0000feff", "utf-32be"],
  ["fffe", "utf-16le"],
  ["feff", "utf-16be"],
];
const SAMPLE_BYTES = 60;

/** The encoding that a file's first bytes declare, unless that is UTF-8. */
export function markedEncoding(start: Buffer): string | undefined {
  return MARKS.find(([mark]) => start.toString("hex", 0, 4).startsWith(mark))?.[1];
}

/**
 * A whole file as UTF-8. Old encodings leave no mark and look alike, so none is guessed: the refusal shows a passage in
 * each, and the reader, who knows the language, names the one that reads rightly.
 */
export async function asUtf8(
  name: string,
  bytes: Buffer,
  encoding: string | null | undefined,
): Promise<Buffer> {
  // Node's own decoder takes windows-1252 for Latin-1 in some versions, and so loses the euro sign.
  const { default: iconv } = await import("iconv-lite");
  if (encoding) {
    if (!iconv.encodingExists(encoding))
      refuse("BAD_INPUT", `${quoted(encoding)} is no encoding. Name one such as windows-1252 or utf-16le.`);
    const text = iconv.decode(bytes, encoding);
    // The decoder puts this sign for bytes that are no letter. A log may have a few of those, and still be in that encoding.
    const lost = countOf(text, /\uFFFD/g);
    if (lost <= countOf(text, /[^ -~\s]/g) / 2) return Buffer.from(text);
  } else if (isPlainUtf8(bytes, true)) return bytes;
  const wide = bytes.includes(0);
  const odd = wide ? 0 : bytes.findIndex((byte) => byte > 0x7f);
  const from = Math.max(odd - SAMPLE_BYTES / 3, bytes.lastIndexOf("\n", odd) + 1);
  const sample = bytes.subarray(wide ? 0 : from).subarray(0, SAMPLE_BYTES);
  const readings = (wide ? ["utf-16le", "utf-16be"] : LEGACY).map(
    (each) => `${each}: ${JSON.stringify(iconv.decode(sample, each))}`,
  );
  refuse(
    "BAD_INPUT",
    `${quoted(name)} is not in ${encoding ?? "UTF-8"}. Call again with the \`encoding\` that reads rightly, such as:\n${readings.join("\n")}`,
  );
}

function countOf(text: string, characters: RegExp): number {
  return text.length - text.replace(characters, "").length;
}
