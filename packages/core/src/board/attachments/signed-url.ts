import { createHmac, timingSafeEqual } from "node:crypto";
import { type Core, keyFor, perNode, refuse } from "../../kernel/index.ts";
import type { AttachedFile } from "./attachment.ts";

/** A URL stays the same for one step, so that a browser can cache the file, and is good for two more. */
const STEP_SECONDS = 300;

const signingKey = perNode((core) => keyFor(core, "attachments"));

/** A path on this server that gives the file to whoever has it, for 10 to 15 minutes. */
export function signedUrl(core: Core, { id, name }: AttachedFile): string {
  const expires = String((Math.floor(core.clock.now().getTime() / 1000 / STEP_SECONDS) + 3) * STEP_SECONDS);
  return `/files/${id}/${encodeURIComponent(name)}?expires=${expires}&signature=${sign(core, id, expires)}`;
}

export function requireSignature(core: Core, id: string, expires: string, signature: string): void {
  const [given, expected] = [Buffer.from(signature), Buffer.from(sign(core, id, expires))];
  const genuine = given.length === expected.length && timingSafeEqual(given, expected);
  if (genuine && Number(expires) * 1000 > core.clock.now().getTime()) return;
  refuse("FORBIDDEN", "This link has expired or was changed. Ask for the attachment's `url` again.");
}

function sign(core: Core, id: string, expires: string): string {
  return createHmac("sha256", signingKey(core)).update(`${id} ${expires}`).digest("base64url");
}
