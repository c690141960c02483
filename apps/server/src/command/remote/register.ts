import type { Command } from "commander";
import { defaultPort } from "../settings.ts";

export function registerLogin(program: Command): void {
  program
    .command("login")
    .description("sign this computer in to a server, by a link that you confirm in the browser")
    .argument("[url]", `the server (default: DUGOUT_URL, the last one, or http://127.0.0.1:${defaultPort})`)
    .option("--with-token", "read a token from standard input instead")
    .option("-p, --project <key>", "make this your default project")
    .action(async (url, flags) => (await import("./login.ts")).login(url, flags));

  program
    .command("logout")
    .description("forget a server's token, and revoke it if `login` had it made")
    .argument("[url]", "the server (default: DUGOUT_URL, or the last one)")
    .action(async (url) => (await import("./login.ts")).logout(url));

  program
    .command("whoami")
    .description("say which server the other commands reach, and as whom")
    .option("--json", "print JSON")
    .action(async (flags) => (await import("./login.ts")).whoami(flags));
}
