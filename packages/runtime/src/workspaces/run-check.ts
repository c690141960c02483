import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Core } from "@dugout/core/kernel";
import { maskOf } from "@dugout/core/runs";
import { type CheckJob, grantsOf, parseHost, setupCommandOf } from "@dugout/core/workspaces";
import { failingPart } from "../forges/failing-part.ts";
import { Sandbox } from "../sandbox/sandbox.ts";
import { runShell } from "../sandbox/shell.ts";
import { Checkout } from "./checkout.ts";
import { fetchParts, fillIn } from "./fill-in.ts";
import { localMachine, secretsOf } from "./local-machine.ts";
import { isInUse, removeTree, type TaskFolder, takeFolder, taskFolder } from "./task-folder.ts";
import { UNATTENDED } from "./variables.ts";

const COMMAND_SECONDS = 1800;
/** Far more than an agent is shown of a command, since the failing part is picked from it. */
const KEPT_BYTES = { head: 200_000, tail: 800_000 };

/**
 * Runs the set-up command and the check command on a checkout of their own, so that only what is committed counts.
 * Returns the failing part of the output, or null if both passed.
 */
export async function runCheck(
  core: Core,
  { remote, branch, command, agent, signal }: CheckJob,
): Promise<string | null> {
  const [grants, setup] = [await grantsOf(core, agent), await setupCommandOf(core, branch)];
  const secrets = secretsOf(core, grants);
  const machine = await localMachine(core);
  const mirror = machine.mirror(remote.repository.id);
  const folder = freeFolder(core, machine.root, remote.repository.id);
  const release = await takeFolder(core, folder);
  const clear = (): Promise<unknown> => Promise.all([removeTree(folder.work), removeTree(folder.state)]);
  try {
    await clear();
    const [home, tmp] = [join(folder.state, "home"), join(folder.state, "tmp")];
    for (const each of [home, tmp]) await mkdir(each, { recursive: true, mode: 0o700 });
    const checkout = new Checkout(machine.sandboxes, mirror, folder, "check");
    await checkout.update(branch.name, branch.head, []);
    const { faults } = await fillIn(checkout, await fetchParts(core, remote, branch.head));
    const refusals = new Set<string>();
    const sandbox = await Sandbox.open(machine.sandboxes, {
      folders: { work: folder.work, home, tmp, mirror: mirror.folder },
      hosts: grants.hosts.flatMap((host) => parseHost(host) ?? []),
      downloadOnly: grants.downloadOnlyHosts,
      env: { ...UNATTENDED, ...secrets },
      onRefusal: (_, words) => void (refusals.size < 3 && refusals.add(`A connection was refused. ${words}`)),
    });
    const stop = (): void => void sandbox.close().catch(() => {});
    signal.addEventListener("abort", stop);
    try {
      for (const [what, script] of [
        ["set-up", setup],
        ["check", command],
      ]) {
        signal.throwIfAborted();
        if (!script) continue;
        const { ok, text } = await runShell(sandbox, script, COMMAND_SECONDS, KEPT_BYTES);
        if (ok) continue;
        // A host's name arrives in lower case, and is the code's to choose.
        const mask = maskOf(Object.values(secrets).flatMap((secret) => [secret, secret.toLowerCase()]));
        const heading = what === "check" ? `$ ${script}` : `The set-up command failed.\n$ ${script}`;
        return [heading, failingPart(mask(text)), ...[...refusals].map(mask), ...faults].join("\n");
      }
      return null;
    } finally {
      signal.removeEventListener("abort", stop);
      await sandbox.close();
    }
  } finally {
    await clear().finally(release);
  }
}

/** The same few names again and again, so that what a killed server leaves goes with the next check. */
function freeFolder(core: Core, root: string, repositoryId: string): TaskFolder {
  for (let number = 1; ; number++) {
    const folder = taskFolder(root, repositoryId, `check-${number}`);
    if (!isInUse(core, folder)) return folder;
  }
}
