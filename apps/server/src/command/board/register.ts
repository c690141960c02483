import { type Command, InvalidArgumentError, Option } from "commander";

const STATUSES = ["backlog", "todo", "in-progress", "in-review", "done", "cancelled"];
const PRIORITIES = ["urgent", "high", "normal", "low"];
const TASK = "a key such as WEB-12, a number in the project, or the task's address";

export function registerBoard(program: Command): void {
  registerTasks(program.command("task").description("list, read, file and move tasks"));

  boardCommand(program, "inbox", "list what waits for you, in all your projects")
    .option("-k, --kind <kinds>", "only these kinds, such as question,approval", several)
    .option("--all", "also the items that are settled")
    .option("--mark-read", "mark the listed items as read")
    .addOption(limit())
    .action(async (flags) => (await import("./inbox.ts")).inbox(flags));

  const run = program.command("run").description("list and follow agents' runs");
  boardCommand(run, "list", "list runs, the newest first")
    .alias("ls")
    .option("-A, --all-projects", "in every project, though you have a default one")
    .option(
      "-s, --status <statuses>",
      "queued, running, succeeded, nothing-to-do, failed or cancelled",
      manyOf(["queued", "running", "succeeded", "nothing-to-do", "failed", "cancelled"]),
    )
    .addOption(limit())
    .action(async (flags) => (await import("./runs.ts")).listRuns(flags));
  boardCommand(run, "watch", "print a run's log as it is written, until the run ends")
    .argument(
      "[run]",
      "a run's id or address, or a task for its latest run (default: the one that is running)",
    )
    .option("--exit-status", "exit with 1 if the run fails or is stopped")
    .action(async (which, flags) => (await import("./runs.ts")).watchRun(which, flags));

  boardCommand(program, "rules", "print a project's learned rules, or keep them in a file such as AGENTS.md")
    .option("-a, --agent <handles>", "beside the whole team's, only these agents' (default: all)", several)
    .option("--write <file>", "keep them in one marked section of this file")
    .option("--check [file]", "change nothing, and exit with 1 if that section is out of date")
    .action(async (flags) => (await import("./rules.ts")).rules(flags));

  withBody(
    boardCommand(program, "correct", "hand the Coach a correction, which it reviews for a rule"),
    "correction",
  )
    .option("-a, --agent <handle>", "the agent who does such work")
    .option("-t, --title <text>", "a few words that name it on the board")
    .action(async (flags) => (await import("./change-task.ts")).correct(flags));
}

function registerTasks(task: Command): void {
  boardCommand(task, "list", "list tasks, the open ones unless told otherwise")
    .alias("ls")
    .option("-A, --all-projects", "in every project, though you have a default one")
    .option(
      "-s, --status <statuses>",
      `open, closed, all, ${STATUSES.join(", ")}`,
      manyOf(["open", "closed", "all", ...STATUSES]),
    )
    .option("-a, --assignee <handle>", "only this agent's")
    .option("--author <handle>", "only those that this person or agent filed; @me is you")
    .option("--reviewer <handle>", "only those that they review; @me is you")
    .option("--taken-by <handle>", "only those that this person has taken; @me is you")
    .option("-l, --label <names>", "only those with any of these labels", several)
    .option("--priority <priorities>", PRIORITIES.join(", "), manyOf(PRIORITIES))
    .option("--due-by <day>", "only those due by this day: 2027-03-14, or P7D for a week from today")
    .option(
      "--order <order>",
      "newest (the default), updated, priority, due or manual",
      oneOf(["newest", "updated", "priority", "due", "manual"]),
    )
    .addOption(limit())
    .action(async (flags) => (await import("./list-tasks.ts")).listTasks(flags));

  boardCommand(task, "view", "show a task")
    .argument("<task>", TASK)
    .option("-c, --comments", "with its whole thread")
    .action(async (which, flags) => (await import("./view-task.ts")).viewTask(which, flags));

  withBody(boardCommand(task, "create", "file a task, and print its address").alias("new"), "description")
    .requiredOption("-t, --title <text>", "its title")
    .option("-a, --assignee <handle>", "the agent who does it (default: the Captain)")
    .option("--reviewer <handle>", "the agent or person who reviews it; @me is you")
    .option("-l, --label <names>", "its labels", several)
    .option("--priority <priority>", PRIORITIES.join(", "), oneOf(PRIORITIES))
    .option("-s, --status <status>", "backlog wakes nobody (default: todo)", oneOf(STATUSES))
    .option("--due <day>", "such as 2027-03-14")
    .option("--parent <task>", "the task that it is part of")
    .option("--blocked-by <tasks>", "the tasks that it waits for", several)
    .action(async (flags) => (await import("./change-task.ts")).createTask(flags));

  withBody(boardCommand(task, "comment", "comment on a task"), "comment")
    .argument("<task>", TASK)
    .option("--reply-to <id>", "the comment that it answers")
    .option("-s, --status <status>", "move the task in the same step", oneOf(STATUSES))
    .action(async (which, flags) => (await import("./change-task.ts")).comment(which, flags));

  boardCommand(task, "move", "give a task another status")
    .argument("<task>", `${TASK}; several, with commas between them, move together or not at all`, several)
    .argument("<status>", STATUSES.join(", "), oneOf(STATUSES))
    .option("--leave-unmerged", "finish one task without merging its code")
    .action(async (which, status, flags) => (await import("./change-task.ts")).move(which, status, flags));
}

function boardCommand(parent: Command, name: string, summary: string): Command {
  return parent
    .command(name)
    .description(summary)
    .option("-p, --project <key>", "the project")
    .option("--json", "print JSON");
}

function withBody(command: Command, what: string): Command {
  return command
    .addOption(new Option("-b, --body <text>", `the ${what}, in Markdown`).conflicts("bodyFile"))
    .option("-F, --body-file <file>", "read that from a file, or with - from standard input");
}

function limit(): Option {
  return new Option("-L, --limit <count>", "list at most so many").default(30).argParser((text) => {
    if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
    throw new InvalidArgumentError("Give a whole number above 0.");
  });
}

/** For an option that can be repeated, or hold commas. */
function several(text: string, earlier: string[] = []): string[] {
  const given = text.split(",").flatMap((each) => each.trim() || []);
  if (given.length === 0) throw new InvalidArgumentError("It is empty.");
  return [...earlier, ...given];
}

/** Takes `in-review`, `"In review"` and `IN_REVIEW` alike, and gives the last. */
function oneOf(choices: string[]): (text: string) => string {
  return (text) => {
    const choice = text.trim().toLowerCase().replace(/[ _]/g, "-");
    if (choices.includes(choice)) return choice.toUpperCase().replaceAll("-", "_");
    throw new InvalidArgumentError(`Choose from ${choices.join(", ")}.`);
  };
}

function manyOf(choices: string[]): (text: string, earlier?: string[]) => string[] {
  return (text, earlier = []) => [...earlier, ...several(text).map(oneOf(choices))];
}
