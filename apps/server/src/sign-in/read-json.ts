import type { IncomingMessage } from "node:http";
import { refuse } from "@dugout/core/kernel";

export async function readJson(request: IncomingMessage, maxBodyBytes = 16_384): Promise<unknown> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    bytes += chunk.length;
    if (bytes > maxBodyBytes) refuse("TOO_LARGE", `Send a body of at most ${maxBodyBytes} bytes.`);
    chunks.push(chunk);
  }
  try {
    return JSON.parse(Buffer.concat(chunks).toString() || "{}");
  } catch {
    refuse("BAD_INPUT", "Send the body as JSON.");
  }
}
