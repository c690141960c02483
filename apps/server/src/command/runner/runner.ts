import { existsSync } from "node:fs";
import { homedir, hostname } from "node:os";
import { dirname, join, resolve } from "node:path";
import { DugoutError, pair } from "@dugout/client";
import { parseHost } from "@dugout/core/workspaces";
import { findInstalled } from "../../runner/programs/find-programs.ts";
import { hiddenFile, rememberedHidden, rememberHidden } from "../../runner/remember-hidden.ts";
import { describeMachine, startRunner } from "../../runner/start-runner.ts";
import { SetupError } from "../../setup-error.ts";
import { printable } from "../printable.ts";
import { isExposed, serverAddress } from "../remote/connect.ts";
import { type Login, readLogins, writeLogins } from "../remote/logins.ts";
import { defaultPort } from "../settings.ts";
import { stopSignal } from "../stop-signal.ts";

type Flags = Partial<
  Record<"url" | "name" | "folder", string> &
    Record<"checkout" | "allowHost" | "env" | "hide" | "acp" | "writable", string[]>
>;

export async function runner(flags: Flags): Promise<void> {
  const log = (line: string): void => console.log(printable(line));
  const { DUGOUT_URL, DUGOUT_RUNNER_TOKEN, XDG_DATA_HOME } = process.env;
  const given = flags.url ?? (DUGOUT_URL?.trim() || undefined);
  const fixed = DUGOUT_RUNNER_TOKEN?.trim();
  // The server that was used last may be another than the token's.
  if (fixed && given === undefined)
    throw new SetupError("DUGOUT_RUNNER_TOKEN is set, so name its server with --url or DUGOUT_URL.");
  const url =
    given === undefined
      ? ((readLogins("runner")[0] ?? readLogins()[0])?.url ?? `http://127.0.0.1:${defaultPort}`)
      : serverAddress(given, flags.url === undefined ? "DUGOUT_URL" : "--url");
  if (isExposed(url)) log("This address is not https, so anybody on the way can give this machine work.");
  const settings = {
    url,
    log,
    folder: resolve(
      flags.folder ??
        join(
          XDG_DATA_HOME || join(homedir(), ".local/share"),
          "dugout-runner",
          url.replace(/^\w+:\/\//, "").replace(/[^\w.]+/g, "-"),
        ),
    ),
    checkouts: flags.checkout?.map(checkedClone) ?? cloneAround(process.cwd()),
    hosts: (flags.allowHost ?? []).map(checkedHost),
    variables: flags.env ?? [],
    hidden: (flags.hide ?? []).map(checkedSecret),
    acp: flags.acp ?? [],
    writable: (flags.writable ?? []).map((path) => resolve(path)),
  };

  rememberHidden(settings.hidden);
  const hidden = rememberedHidden();
  if (hidden.length > 0) log(`Hidden from agents, as ${hiddenFile()} says: ${hidden.join(", ")}`);
  const found = await findInstalled(settings);
  const programs = found.map(({ program }) => program);
  for (const { name, version, problem } of programs)
    log(
      `${[name, version].filter(Boolean).join(" ")} ${problem ? `cannot be used. ${problem}` : "is ready."}`,
    );
  if (programs.length === 0)
    throw new SetupError(
      "No coding agent is installed. Install Claude Code (`npm install -g @anthropic-ai/claude-code`) or Codex (`npm install -g @openai/codex`), and sign it in.",
    );
  if (programs.every(({ problem }) => problem))
    throw new SetupError("The runner starts no agent without a sandbox.");

  const others = (): Login[] => readLogins("runner").filter((each) => each.url !== url);
  const token =
    fixed ||
    (readLogins("runner").find((each) => each.url === url)?.token ??
      (await pair({
        url,
        name: flags.name ?? hostname().slice(0, 100),
        runner: { machine: describeMachine(), programs },
        onCode: ({ code, url: link }) =>
          log(`Open this link, and confirm that it shows the code ${code}:\n\n  ${link}\n`),
      })));
  if (!fixed) writeLogins([{ url, token }, ...others()], "runner");
  try {
    await startRunner({ ...settings, token, signal: stopSignal() }, found);
    process.exit(0);
  } catch (error) {
    if (fixed || !(error instanceof DugoutError) || error.code !== "UNAUTHENTICATED") throw error;
    writeLogins(others(), "runner");
    throw new SetupError(`This runner was revoked. To pair it again, run \`dugout runner --url ${url}\`.`);
  }
}

function cloneAround(folder: string): string[] {
  if (existsSync(join(folder, ".git"))) return [folder];
  return folder === dirname(folder) ? [] : cloneAround(dirname(folder));
}

function checkedClone(folder: string): string {
  if (existsSync(join(folder, ".git"))) return resolve(folder);
  throw new SetupError(`${folder} is no Git checkout. Give --checkout the folder that holds .git.`);
}

/** A misspelt path would hide nothing, and nobody would notice. */
function checkedSecret(path: string): string {
  if (existsSync(path)) return resolve(path);
  throw new SetupError(`${resolve(path)} does not exist, so --hide would hide nothing. Check its spelling.`);
}

function checkedHost(written: string): string {
  const rule = parseHost(written);
  if (rule && rule.port === null) return rule.host;
  throw new SetupError(
    `${written} is no host for --allow-host. Write example.com or *.example.com, without a port.`,
  );
}
