import { setTimeout as pause } from "node:timers/promises";
import { removeTemporaryFolders, temporaryFolder } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { afterAll, expect, it } from "vitest";
import { localMachine } from "../workspaces/local-machine.ts";
import { Sandbox } from "./sandbox.ts";

const dugout = useDugout();
afterAll(removeTemporaryFolders);

it("ends a sandbox at any moment of its start", async () => {
  const { sandboxes } = await localMachine(dugout.core);
  for (let milliseconds = 0; milliseconds < 12; milliseconds++) {
    const folders = { work: temporaryFolder() };
    const sandbox = await Sandbox.open(sandboxes, { folders, hosts: [], env: {}, onRefusal() {} });
    const started = sandbox.start();
    await pause(milliseconds);
    await sandbox.close();
    expect(started.alive).toBe(false);
  }
});
