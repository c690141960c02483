import type { Command } from "commander";

export function registerImport(program: Command): void {
  program
    .command("import <sources...>")
    .description(
      "bring tasks from Linear, Jira, GitHub, Trello, Dugout or any CSV, or the skills and agents of a folder or a Git URL",
    )
    .option("--project <key>", "the project that gets them")
    .option("--preview", "only show what would be added")
    .option("--date-order <order>", "day-first or month-first, for dates such as 03/04/2027")
    .option("--time-zone <name>", "of times that name none (default: the project's)")
    .option("--only <names...>", "of a folder or a Git URL: take only these skills, agents or rules")
    .option("--replace <names...>", "make these as the source has them, whatever was written here")
    .option("--into <folder>", "put the new skills in this folder, to give them to an agent as one")
    .option("--ref <name>", "the branch, tag or commit of a Git URL")
    .option("--name <name>", "what a folder is known by at its next import (default: its own name)")
    .option("--diff", "show how each skill, agent or rule would change")
    .option("--yes", "import a folder or a Git URL without asking")
    .option("--json", "print the whole report as JSON")
    .addHelpText(
      "after",
      "\nGive all the files of one export together; - is the standard input. Importing again adds only what is new.\nIt needs `dugout login`, or DUGOUT_URL and DUGOUT_TOKEN, of an admin of the project.",
    )
    .action(async (sources, flags) => (await import("./import.ts")).importCommand(sources, flags));
}
