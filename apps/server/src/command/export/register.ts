import type { Command } from "commander";

export function registerExport(program: Command): void {
  program
    .command("export <file>")
    .description("write a project's tasks, threads, files and memory to one .tar.gz")
    .option("--project <key>", "the project to export")
    .addHelpText(
      "after",
      "\nIt holds no token or key, and `dugout import` reads it.\nIt needs `dugout login`, or DUGOUT_URL and DUGOUT_TOKEN, of an admin of the project.",
    )
    .action(async (file, flags) => (await import("./export.ts")).exportCommand(file, flags));
}
