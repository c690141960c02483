import { randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rmdir, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import type { SandboxLimits } from "@dugout/core/kernel";

const CONTROLLERS = "+memory +pids";
/** A system service, or the server's part of one that has been divided. */
const SERVICE = /^0::(\/(?!user\.slice\/).*\.service)(\/board)?$/m;

/**
 * The folder for sandboxes' cgroups, or null where none is delegated. systemd shows `Delegate=yes` by giving the
 * service's cgroup to its user. Root owns them all, so that a server which is root touches none.
 */
export async function delegatedCgroup(): Promise<string | null> {
  const service = SERVICE.exec(await read("/proc/self", "cgroup"))?.[1];
  if (!service) return null;
  const folder = join("/sys/fs/cgroup", service);
  const owner = (await stat(folder).catch(() => null))?.uid;
  const controllers = await read(folder, "cgroup.controllers");
  if (!owner || owner !== process.getuid?.() || !/\bmemory\b.*\bpids\b/.test(controllers)) return null;

  // A cgroup that shares out memory may hold no process itself.
  const [board, runs] = [join(folder, "board"), join(folder, "runs")];
  for (const each of [board, runs]) await mkdir(each, { recursive: true });
  for (let tries = 1; ; tries++) {
    for (const pid of (await read(folder, "cgroup.procs")).match(/\d+/g) ?? [])
      await writeFile(join(board, "cgroup.procs"), pid).catch(() => {});
    try {
      await writeFile(join(folder, "cgroup.subtree_control"), CONTROLLERS);
      break;
    } catch (error) {
      // One of them has forked meanwhile.
      if (tries === 5) throw error;
    }
  }
  await writeFile(join(runs, "cgroup.subtree_control"), CONTROLLERS);
  for (const left of await readdir(runs)) await rmdir(join(runs, left)).catch(() => {});
  return runs;
}

/** One sandbox's cgroup, in which the kernel holds it to its memory and processes. */
export class Cgroup {
  private constructor(private readonly folder: string) {}

  static async make(parent: string, { memoryMb, processes }: SandboxLimits): Promise<Cgroup> {
    const folder = join(parent, randomUUID());
    await mkdir(folder);
    await Promise.all([
      writeFile(join(folder, "memory.max"), `${memoryMb}M`),
      writeFile(join(folder, "memory.oom.group"), "1"),
      writeFile(join(folder, "pids.max"), `${processes}`),
      // A kernel without swap has no such file.
      writeFile(join(folder, "memory.swap.max"), "0").catch(() => {}),
    ]);
    return new Cgroup(folder);
  }

  /** The start of a command line that runs the rest of it in here. */
  get prefix(): string[] {
    return ["/bin/sh", "-c", 'echo $$ > "$0" && exec "$@"', join(this.folder, "cgroup.procs")];
  }

  async state(): Promise<{ pids: number[]; passed: "memory" | "processes" | null }> {
    const [memory = "", forks = "", members = ""] = await Promise.all(
      ["memory.events", "pids.events", "cgroup.procs"].map((name) => read(this.folder, name)),
    );
    return {
      pids: members.match(/\d+/g)?.map(Number) ?? [],
      passed: /^oom [1-9]/m.test(memory) ? "memory" : /^max [1-9]/m.test(forks) ? "processes" : null,
    };
  }

  /** Its last processes may still be dying. One that stays is removed at the server's next start. */
  async remove(): Promise<void> {
    for (let wait = 10; wait < 5000; wait *= 2) {
      if (
        await rmdir(this.folder).then(
          () => true,
          () => false,
        )
      )
        return;
      await pause(wait, undefined, { ref: false });
    }
  }
}

function read(folder: string, name: string): Promise<string> {
  return readFile(join(folder, name), "utf8").catch(() => "");
}
