import { existsSync, readdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { isWithin, UNATTENDED } from "@dugout/runtime/runner-parts";
import { configFolder } from "../command/remote/logins.ts";
import { dataDirectory } from "../command/settings.ts";
import { findProgram } from "../programs/provide-program.ts";
import { rememberedHidden } from "./remember-hidden.ts";

/** What finds programs, certificates, the way out and the system's keyring. Other variables may be secrets. */
const INHERITED =
  /^(HOME|USER|LOGNAME|SHELL|LANG|LC_\w+|TZ|XDG_\w+|DBUS_SESSION_BUS_ADDRESS|(HTTPS?|ALL)_PROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|JAVA_HOME|GOROOT|RUSTUP_HOME|NVM_DIR|PYENV_ROOT|VOLTA_HOME|SDKROOT|DEVELOPER_DIR)$/i;

/** The home folder cannot be written, so package managers are sent elsewhere. */
const CACHES = [
  "npm_config_cache",
  "YARN_CACHE_FOLDER",
  "COREPACK_HOME",
  "PIP_CACHE_DIR",
  "UV_CACHE_DIR",
  "GOCACHE",
  "GOMODCACHE",
  "CARGO_HOME",
  "GRADLE_USER_HOME",
];

const KEYS_AT_HOME = [
  ...[
    ".ssh",
    ".gnupg",
    ".aws",
    ".azure",
    ".kube",
    ".docker",
    ".netrc",
    ".git-credentials",
    ".npmrc",
    ".pypirc",
    ".password-store",
  ],
  ...[".cargo/credentials.toml", ".bash_history", ".zsh_history", ".mozilla", ".claude.json", ".gemini"],
  ...[
    "Library/Keychains",
    "Library/Cookies",
    "Library/Application Support/Google/Chrome",
    "Library/Application Support/Firefox",
  ],
];
const KEYS_IN_CONFIG = ["dugout", "gh", "glab-cli", "gcloud", "git/credentials", "google-chrome", "chromium"];
/** The last holds the worktrees of this machine's runners, of which each may serve another server. */
const KEYS_IN_DATA = ["keyrings", "opencode", "dugout-runner"];

/** `own` matches the program's own settings, and `passed` names those that the owner lets through. */
export function inheritedVariables(own: RegExp, passed: string[]): Record<string, string> {
  const { PATH = "", NO_PROXY, no_proxy } = process.env;
  const kept = Object.entries(process.env).filter(
    ([name]) => INHERITED.test(name) || own.test(name) || passed.includes(name),
  );
  const helpers = (["bwrap", "socat", "git", "git-lfs"] as const)
    .flatMap((name) => findProgram(name) ?? [])
    .map(dirname);
  const direct = [NO_PROXY ?? no_proxy, "127.0.0.1"].filter(Boolean).join(",");
  return {
    ...(Object.fromEntries(kept) as Record<string, string>),
    // A relative entry would find a program that the agent has written.
    PATH: [
      ...new Set([...PATH.split(delimiter).filter((folder) => folder.startsWith("/")), ...helpers]),
    ].join(delimiter),
    ...{ NO_PROXY: direct, no_proxy: direct },
  };
}

/** For the agent's commands. The owner's Git settings would have them sign, or run hooks, with what they cannot reach. */
export function commandVariables(cache: string): Record<string, string> {
  return {
    ...UNATTENDED,
    ...Object.fromEntries(CACHES.map((name) => [name, join(cache, name.toLowerCase())])),
    GIT_CONFIG_GLOBAL: "/dev/null",
  };
}

/** What an agent's commands may not read. Of a folder that holds `needed`, that is everything else. */
export function hiddenPaths(more: string[], needed: string): string[] {
  const { XDG_CONFIG_HOME, XDG_DATA_HOME, CLAUDE_CONFIG_DIR, CODEX_HOME, DUGOUT_DATA_DIR } = process.env;
  // Where a variable has moved a folder, the usual one may still hold keys.
  const within = (folder: string | undefined, usual: string, names: string[]): string[] =>
    [folder || [], join(homedir(), usual)].flat().flatMap((each) => names.map((name) => join(each, name)));
  const around = (path: string): string[] => {
    if (isWithin(path, needed)) return [];
    return isWithin(needed, path) ? readdirSync(path).flatMap((name) => around(join(path, name))) : [path];
  };
  const paths = [
    ...within(undefined, "", KEYS_AT_HOME),
    ...within(XDG_CONFIG_HOME, ".config", KEYS_IN_CONFIG),
    ...within(XDG_DATA_HOME, ".local/share", KEYS_IN_DATA),
    ...within(CLAUDE_CONFIG_DIR, ".claude", [
      ".claude.json",
      ".credentials.json",
      "settings.json",
      "projects",
      "backups",
      "history.jsonl",
    ]),
    ...within(CODEX_HOME, ".codex", ["auth.json", "config.toml", "sessions", "history.jsonl"]),
    configFolder(),
    dataDirectory(DUGOUT_DATA_DIR || undefined),
    ...rememberedHidden(),
    ...more,
  ];
  return [...new Set(paths.filter(existsSync).flatMap((path) => around(realpathSync(path))))];
}
