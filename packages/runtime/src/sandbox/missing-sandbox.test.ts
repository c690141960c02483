import { writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { CodeTeam, plainRemote, shell } from "@dugout/testkit/code";
import { removeTemporaryFolders, temporaryFolder } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { ended, useProvider } from "@dugout/testkit/models";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { Sandboxes } from "./sandboxes.ts";
import { Watchdog } from "./watchdog.ts";

beforeAll(async () => {
  const folder = temporaryFolder();
  const words = "bwrap: setting up uid map: Permission denied";
  await writeFile(join(folder, "bwrap"), `#!/bin/sh\necho '${words}' >&2; exit 1\n`, { mode: 0o755 });
  vi.stubEnv("PATH", folder + delimiter + process.env.PATH);
});
afterAll(() => {
  vi.unstubAllEnvs();
  removeTemporaryFolders();
});
const dugout = useDugout();
const provider = useProvider(dugout);
const { admin } = dugout;
const FIX = /uid map: Permission denied.*user namespaces/;

test("where bubblewrap cannot start, the starter agents get no shell and work without one", async () => {
  expect(await admin.ask("{ sandboxProblem }")).toMatch(FIX);
  const team = await new CodeTeam(admin, provider).start();
  const task = await team.task();
  await team.turn(task);
  expect(provider.requestsOf({ task })[0].tools).not.toContain("shell");
  expect((await team.grant({})).grants.workspace).toBe(false);
});

test("a shell that is granted all the same is refused, with the fix on the thread", async () => {
  const team = await new CodeTeam(admin, provider).start();
  await team.grant({ workspace: true });
  const task = await team.task();
  expect((await team.turn(task, shell("echo ran")))[0]).toMatch(FIX);
  expect(await team.notices(task)).toMatch(FIX);

  await team.connect({ url: (await plainRemote()).url });
  const coding = await team.task({ status: "TODO" });
  expect((await ended(dugout, coding))[0].error).toMatch(FIX);
  expect((await admin.task(coding)).hold).toBe("FAILED_RUNS");
});

test("where bubblewrap is not installed, the fix is to install it", async () => {
  const sandboxes = new Sandboxes(
    { programs: [], hidden: [], path: "" },
    () => undefined,
    new AbortController().signal,
    new Watchdog(dugout.settings.sandboxLimits, Promise.resolve(null)),
  );
  expect(await sandboxes.problem()).toContain("apt-get install bubblewrap");
});
