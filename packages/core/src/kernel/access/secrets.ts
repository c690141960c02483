import { createCipheriv, createDecipheriv, hash, hkdfSync, randomBytes } from "node:crypto";
import type { Core } from "../core.ts";

type KeyHolder = { settings: Pick<Core["settings"], "secretKey"> };

export const RUN_TOKEN_PREFIX = "dgr_";
export const RUNNER_TOKEN_PREFIX = "dgn_";

export function newTokenSecret(
  prefix: "dgt_" | typeof RUN_TOKEN_PREFIX | typeof RUNNER_TOKEN_PREFIX,
): string {
  return prefix + randomBytes(32).toString("base64url");
}

/** Tokens are long and random, so a fast hash keeps them safe. */
export function tokenHash(secret: string): string {
  return hash("sha256", secret);
}

/** A key for one purpose, derived from the instance's secret key. */
export function keyFor(core: KeyHolder, purpose: string): Buffer {
  return Buffer.from(hkdfSync("sha256", core.settings.secretKey, "dugout", purpose, 32));
}

/** AES-256-GCM, as base64 of nonce, tag and ciphertext. */
export function seal(core: Core, secret: string): string {
  const nonce = randomBytes(12);
  const cipher = createCipheriv("aes-256-gcm", keyFor(core, "sealing"), nonce);
  const encrypted = Buffer.concat([cipher.update(secret, "utf8"), cipher.final()]);
  return Buffer.concat([nonce, cipher.getAuthTag(), encrypted]).toString("base64");
}

/** Throws where the instance's secret key is not the one that sealed it. */
export function unseal(core: KeyHolder, sealed: string): string {
  const bytes = Buffer.from(sealed, "base64");
  const decipher = createDecipheriv("aes-256-gcm", keyFor(core, "sealing"), bytes.subarray(0, 12));
  decipher.setAuthTag(bytes.subarray(12, 28));
  return Buffer.concat([decipher.update(bytes.subarray(28)), decipher.final()]).toString();
}
