import { createReadStream } from "node:fs";
import { SetupError } from "../setup-error.ts";

/** More than the longest text that the server takes, in any script. */
const MAX_BYTES = 1024 * 1024;

/** A file's text, or with `-` that of standard input. An endless one is refused before it fills the memory. */
export async function readText(file: string): Promise<string> {
  const name = file === "-" ? "Standard input" : file;
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of file === "-" ? process.stdin : createReadStream(file)) {
      size += chunk.length;
      if (size > MAX_BYTES)
        throw new SetupError(`${name} holds more than 1 MB, which is too long for a text.`);
      chunks.push(chunk);
    }
    return new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks));
  } catch (error) {
    const reasons: Record<string, string> = {
      ENOENT: "does not exist",
      EISDIR: "is a folder",
      ERR_ENCODING_INVALID_ENCODED_DATA: "is not text in UTF-8",
    };
    const reason = reasons[(error as NodeJS.ErrnoException).code ?? ""];
    throw reason ? new SetupError(`${name} ${reason}.`) : error;
  }
}
