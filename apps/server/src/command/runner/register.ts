import type { Command } from "commander";

export function registerRunner(program: Command): void {
  program
    .command("runner")
    .description("run agents on this machine, with the Claude Code or Codex that you have signed in")
    .option("--url <address>", "the server (default: DUGOUT_URL, or the one used last)")
    .option("--name <name>", "what the server calls a new runner (default: this machine's name)")
    .option(
      "--checkout <folders...>",
      "your own clones, which spare a download (default: the current folder's)",
    )
    .option("--allow-host <hosts...>", "hosts that commands may reach besides the package registries")
    .option("--env <names...>", "further variables that agents inherit")
    .option("--hide <paths...>", "further paths that commands may not read, from now on")
    .option("--acp <commands...>", "ACP agents to offer, such as opencode")
    .option("--writable <folders...>", "folders in which those ACP agents keep their own state")
    .option("--folder <folder>", "where worktrees are kept (default: under ~/.local/share/dugout-runner)")
    .action(async (flags) => (await import("./runner.ts")).runner(flags));
}
