// The tests' set-up step. With a program's name, provides that one and prints its path.
import { providePostgres } from "@dugout/server/postgres";
import { type Program, provideProgram } from "@dugout/server/programs";

const forTests: Program[] = ["redis-server", "nginx", "gitea", "git-lfs", "bwrap", "socat"];
const named = process.argv[2] as Program | undefined;
const report = (error: Error): void => console.error(error.message);

try {
  // The headless shell is quicker, but not every system has one.
  if (named === "chromium")
    console.log(await provideProgram("chromium-headless-shell").catch(() => provideProgram(named)));
  else if (named) console.log(await provideProgram(named));
  else {
    await providePostgres();
    await provideProgram("git");
    // Without one of these, only the tests that use it fail.
    for (const program of forTests) await provideProgram(program).catch(report);
  }
} catch (error) {
  report(error as Error);
  process.exitCode = 1;
}
