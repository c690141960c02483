import { existsSync } from "node:fs";
import type { Sandbox } from "./sandbox.ts";
import type { Finished } from "./supervised.ts";

const HEAD_BYTES = 8_000;
const TAIL_BYTES = 16_000;
const FLOOD_BYTES = 50_000_000;

/** Through `cat`, because programs open /dev/stdout by name, which a pipe allows and Node's sockets do not. */
const SHELL = existsSync("/bin/bash")
  ? ["/bin/bash", "-c", 'exec > >(exec cat) 2>&1; exec /bin/bash -c "$0" bash']
  : ["/bin/sh", "-c"];

export interface ShellResult {
  ok: boolean;
  /** Why it did not come to an end of its own. */
  cutOff?: Finished["ended"] | "limit";
  /** The output, and then how it ended unless that was well. */
  text: string;
}

export async function runShell(
  sandbox: Sandbox,
  script: string,
  seconds: number,
  kept = { head: HEAD_BYTES, tail: TAIL_BYTES },
): Promise<ShellResult> {
  const limits = { seconds, ...kept, floodBytes: FLOOD_BYTES };
  const finished = await sandbox.processes.run({ command: [...SHELL, script], ...limits });
  const endings = {
    timeout: `Cut off after ${seconds} seconds. Give it a longer timeout, or run it in the background with &.`,
    flood: `Cut off after ${FLOOD_BYTES / 1e6} MB of output. Filter the output, or send it to a file.`,
    sandbox:
      "The sandbox ended during this command. Your files are kept, and the next command starts it again.",
  };
  const exit = finished.code === 0 ? "" : `Exit code ${finished.code}.`;
  const breach = await sandbox.breach();
  const ending = breach ?? (finished.ended ? endings[finished.ended] : exit);
  const text = [outputOf(finished).trimEnd(), ending && `[${ending}]`].filter(Boolean).join("\n");
  return { ok: !ending, cutOff: breach ? "limit" : finished.ended, text: text || "[No output.]" };
}

export function outputOf({ head, tail, dropped }: Finished): string {
  return dropped > 0
    ? `${head}\n[… ${dropped} bytes left out …]\n${tail}`
    : Buffer.concat([head, tail]).toString();
}
