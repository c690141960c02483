import type { Command } from "commander";

export function registerImport(program: Command): void {
  program
    .command("import <sources...>")
    .description("bring tasks from Linear, Jira, GitHub, Trello or any CSV into a project")
    .option("--project <key>", "the project that gets them")
    .option("--preview", "only show what would be added")
    .option("--date-order <order>", "day-first or month-first, for dates such as 03/04/2027")
    .option("--time-zone <name>", "of times that name none (default: the project's)")
    .option("--json", "print the whole report as JSON")
    .addHelpText(
      "after",
      "\nGive all the files of one export together; - is the standard input. Importing again adds only what is new.\nIt needs `dugout login`, or DUGOUT_URL and DUGOUT_TOKEN, of an admin of the project.",
    )
    .action(async (sources, flags) => (await import("./import.ts")).importCommand(sources, flags));
}
