import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { configFolder } from "../command/remote/logins.ts";

/** One path to a line. A secret is the machine's, so every runner on it reads this file, and the owner may edit it. */
export function hiddenFile(): string {
  return join(configFolder(), "hidden.txt");
}

export function rememberedHidden(): string[] {
  const lines = existsSync(hiddenFile()) ? readFileSync(hiddenFile(), "utf8").split(/\r?\n/) : [];
  return lines.filter((line) => line.trim()).map((line) => resolve(homedir(), line.replace(/^~\//, "")));
}

/** Otherwise the first start without `--hide` would show agents what the owner has hidden. */
export function rememberHidden(paths: string[]): void {
  const known = rememberedHidden();
  const added = paths.filter((path) => !known.includes(path));
  if (added.length === 0) return;
  mkdirSync(configFolder(), { recursive: true, mode: 0o700 });
  // An editor may have left the last line without its end.
  appendFileSync(hiddenFile(), `${known.length > 0 ? "\n" : ""}${added.join("\n")}\n`, { mode: 0o600 });
}
