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

/** By the command that keeps its tokens there. */
const FILES = { login: "logins.json", runner: "runners.json" };
type Keeper = keyof typeof FILES;

/** One for each server, the latest first. */
export function readLogins(keeper: Keeper = "login"): Login[] {
  const file = join(configFolder(), FILES[keeper]);
  try {
    const logins: Login[] = JSON.parse(readFileSync(file, "utf8"));
    if (logins.every(({ url, token }) => typeof url === "string" && typeof token === "string")) return logins;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return [];
    if (!(error instanceof SyntaxError || error instanceof TypeError)) throw error;
  }
  throw new SetupError(`${file} is damaged: delete it, and run \`dugout ${keeper}\` again.`);
}

/** Replaces the file whole, with one that only this user can read. */
export function writeLogins(logins: Login[], keeper: Keeper = "login"): void {
  mkdirSync(configFolder(), { recursive: true, mode: 0o700 });
  const draft = join(configFolder(), `.${randomUUID()}`);
  writeFileSync(draft, `${JSON.stringify(logins, null, 2)}\n`, { mode: 0o600, flag: "wx" });
  renameSync(draft, join(configFolder(), FILES[keeper]));
}
