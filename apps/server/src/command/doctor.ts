import {
  checkDataDirectory,
  checkGit,
  checkPort,
  checkSandbox,
  checkTemporaryFolder,
  checkWebClient,
} from "../doctor/machine-checks.ts";
import { checkDatabase, checkRedis } from "../doctor/service-checks.ts";
import { checkTasks } from "../doctor/task-check.ts";
import type { CommandSettings } from "./settings.ts";

/** A check returns what it found, or throws the fix. */
type Check = { name: string; run(settings: CommandSettings): string | Promise<string>; optional?: true };

const checks: Check[] = [
  { name: "Node", run: () => process.versions.node },
  { name: "Data directory", run: checkDataDirectory },
  { name: "Temporary", run: checkTemporaryFolder },
  { name: "Port", run: checkPort },
  { name: "PostgreSQL", run: checkDatabase },
  { name: "Redis", run: checkRedis },
  { name: "Git", run: checkGit },
  { name: "Tasks", run: checkTasks, optional: true },
  { name: "Web client", run: checkWebClient, optional: true },
  { name: "Sandbox", run: checkSandbox, optional: true },
];

/** Fails only for what Dugout cannot run well without. It installs nothing and changes no data. */
export async function doctor(settings: CommandSettings): Promise<void> {
  for (const { name, run, optional } of checks) {
    const report = (verdict: string, text: string): void =>
      console.log(`${verdict} ${name.padEnd(15)}${text}`);
    try {
      report("ok  ", await run(settings));
    } catch (error) {
      report(optional ? "warn" : "FAIL", (error as Error).message);
      if (!optional) process.exitCode = 1;
    }
  }
}
