import type { IncomingMessage } from "node:http";
import { refuse } from "@dugout/core/kernel";
import { hasTooManyValues, tooManyValues } from "./json-values.ts";

export async function readJson(request: IncomingMessage, maxBodyBytes = 16_384): Promise<unknown> {
  const body = await readJsonBytes(request, maxBodyBytes);
  try {
    return JSON.parse(body.toString() || "{}");
  } catch {
    refuse("BAD_INPUT", "Send the body as JSON.");
  }
}

/** A body that is small enough to parse. */
export async function readJsonBytes(
  request: IncomingMessage,
  maxBodyBytes: number,
  tooLarge = (): never => refuse("TOO_LARGE", `Send a body of at most ${maxBodyBytes} bytes.`),
): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of request.iterator({ destroyOnReturn: false })) {
      bytes += chunk.length;
      if (bytes > maxBodyBytes) break;
      chunks.push(chunk);
    }
  } catch {
    refuse("BAD_INPUT", "The request broke off. Send it again.");
  }
  // Most clients read a refusal only once they have sent everything.
  request.resume();
  if (bytes > maxBodyBytes) tooLarge();
  const body = Buffer.concat(chunks);
  return hasTooManyValues(body) ? tooManyValues() : body;
}
