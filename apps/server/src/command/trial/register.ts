import type { Command } from "commander";

export function registerTrial(program: Command): void {
  program
    .command("trial")
    .description("in a clone of the memory: replay the cases under main and under the working tree")
    .option("--project <key>", "only this project's changes (default: each project that has some)")
    .option("--agent <handle>", "only this agent's cases")
    .option("--case <names...>", "only these cases (default: all that the changes affect)")
    .option("--repeats <count>", "replays of each case on each side (default: 5)")
    .option("--model <name>", "another model for the working tree's side")
    .option("--estimate", "only say what it would spend")
    .option("--max-tokens <count>", "start nothing if the estimate is higher")
    .option("--json", "print the results as JSON")
    .addHelpText(
      "after",
      "\nIt needs `dugout login`, or DUGOUT_URL and DUGOUT_TOKEN. It exits with 0 if nothing got worse, 1 if something did, and 2 if there is no answer.",
    )
    // A mistyped option must not pass for the verdict WORSE.
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
    .action(async (flags) => (await import("./trial.ts")).trial(flags));
}
