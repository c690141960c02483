import { randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { SetupError } from "../../setup-error.ts";

export interface Login {
  url: string;
  token: string;
  /** Set where `dugout login` had the token made, and so `dugout logout` may revoke it. */
  paired?: boolean;
  /** For commands that are given no `--project`. */
  project?: string | undefined;
}

/** Where this user's own settings and tokens are, apart from any server's data. */
export function configFolder(): string {
  const { DUGOUT_CONFIG_DIR, XDG_CONFIG_HOME } = process.env;
  return DUGOUT_CONFIG_DIR?.trim() || join(XDG_CONFIG_HOME?.trim() || join(homedir(), ".config"), "dugout");
}

export const loginsFile = (): string => join(configFolder(), "logins.json");

/** One for each server, the latest first. */
export function readLogins(): Login[] {
  try {
    const logins: Login[] = JSON.parse(readFileSync(loginsFile(), "utf8"));
    if (logins.every(({ url, token }) => typeof url === "string" && typeof token === "string")) return logins;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return [];
    if (!(error instanceof SyntaxError || error instanceof TypeError)) throw error;
  }
  throw new SetupError(`${loginsFile()} is damaged: delete it, and run \`dugout login\` again.`);
}

export function writeLogins(logins: Login[]): void {
  writePrivately("logins.json", `${JSON.stringify(logins, null, 2)}\n`);
}

/** Replaces a file of the config folder whole, with one that only this user can read. */
export function writePrivately(name: string, text: string): void {
  mkdirSync(configFolder(), { recursive: true, mode: 0o700 });
  const draft = join(configFolder(), `.${randomUUID()}`);
  writeFileSync(draft, text, { mode: 0o600, flag: "wx" });
  renameSync(draft, join(configFolder(), name));
}
