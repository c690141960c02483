import { Command } from "commander";
import { description, version } from "../../../../package.json" with { type: "json" };
import { SetupError } from "../setup-error.ts";
import { registerBoard } from "./board/register.ts";
import { registerExport } from "./export/register.ts";
import { registerImport } from "./import/register.ts";
import { printable } from "./printable.ts";
import { registerLogin } from "./remote/register.ts";
import { registerRunner } from "./runner/register.ts";
import { defaultPort, readSettings } from "./settings.ts";
import { registerTrial } from "./trial/register.ts";

const program = new Command("dugout").description(description).version(version);

/** Each command imports its code when it runs, so that none pays for another's. */
function command(usage: string, summary: string): Command {
  return program
    .command(usage)
    .description(summary)
    .option(
      "--data-dir <folder>",
      "where Dugout keeps its data (default: ~/.local/share/dugout; for root, /var/lib/dugout)",
    );
}

command("start", "serve the API and the web client")
  .option("--port <number>", `the port to listen on; 0 takes a free one (default: ${defaultPort})`)
  .option("--host <address>", "the address to listen on (default: 127.0.0.1)")
  .option("--sample", "show the learning loop in a sample project, with scripted agents")
  .action(async (flags) => (await import("./start.ts")).start(readSettings(flags), flags.sample === true));

command(
  "link [person]",
  "print a one-time sign-in link for a handle or email, or for the first admin",
).action(async (person, flags) => (await import("./link.ts")).link(readSettings(flags), person));

command("backup <file>", "write everything to one file, whether Dugout is running or not")
  .option("--with-secret-key", "include the key that decrypts provider keys")
  .action(async (file, flags) =>
    (await import("./backup.ts")).backup(readSettings(flags), file, flags.withSecretKey === true),
  );

command("restore <file>", "load a backup while Dugout is stopped")
  .option("--overwrite", "replace the data that is there")
  .action(async (file, flags) =>
    (await import("./restore.ts")).restore(readSettings(flags), file, flags.overwrite === true),
  );

command("doctor", "check what Dugout depends on, and name each fix")
  .option("--port <number>", "the port that start would be given")
  .option("--host <address>", "the address that start would be given")
  .action(async (flags) => (await import("./doctor.ts")).doctor(readSettings(flags)));

command("eval", "score the Coach on recorded threads, which spends tokens of your credential")
  .option("--credential <name>", "a saved credential (default: the Coach's)")
  .option(
    "--provider <name>",
    "anthropic or openai: take the key from the environment, and the starter prompt",
  )
  .option("--model <name>", "the model (default: the Coach's)")
  .option("--prompt <file>", "instructions to try in place of the Coach's")
  .option("--only <names>", "threads, or kinds of thread, with commas between them")
  .option("--sample <count>", "only so many threads, drawn by the seed")
  .option("--seed <text>", "decides the order and the sample (default: 1)")
  .option(
    "--judge-credential <name>",
    "a saved credential for the judge (default: that of the Coach under test)",
  )
  .option(
    "--judge-model <name>",
    "the judge's model (default: its credential's, or that of the Coach under test)",
  )
  .option("--json", "print the results as JSON")
  .action(async (flags) => (await import("./eval.ts")).evalCoach(readSettings(flags), flags));

// These talk to a running server. Each `register.ts` holds only options and help, since every command loads it.
registerLogin(program);
registerBoard(program);
registerTrial(program);
registerImport(program);
registerRunner(program);
registerExport(program);

// No top-level await: the chunks that a command imports may import this one in turn.
program.parseAsync().catch((error: unknown) => {
  console.error(explain(error));
  process.exit(lacksToken(error) ? 4 : 1);
});

function lacksToken(error: unknown): boolean {
  return (error as { code?: unknown }).code === "UNAUTHENTICATED";
}

/** A sentence for what the operator can mend. Anything else is a bug, and keeps its stack. */
function explain(error: unknown): unknown {
  // The SDK's refusal is known by its name, so that a command without the SDK need not load it.
  const refused = error instanceof Error && error.name === "DugoutError";
  if (refused && lacksToken(error))
    return printable(`${error.message} \`dugout login\` signs you in again, unless DUGOUT_TOKEN is set.`);
  if (refused || error instanceof SetupError) return printable(error.message);
  const { path, message } = error as NodeJS.ErrnoException;
  return path
    ? `A file cannot be used (${message}): check its owner, its permissions and the disk's free space.`
    : error;
}
