import { join } from "node:path";
import { runCommand, temporaryFolder } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { Clone } from "@dugout/testkit/memory";
import { afterEach, expect, it, vi } from "vitest";

const dugout = useDugout();
const missing = join(temporaryFolder(), "missing");
afterEach(() => void vi.unstubAllEnvs());

it("names the temporary folder to whoever pushes", async () => {
  await dugout.project({ key: "WEB" });
  const clone = await Clone.of(dugout);
  await clone.commit({ "projects/web/docs/note.md": "A note" });
  vi.stubEnv("TMPDIR", missing);
  await expect(clone.git("push")).rejects.toThrow(/temporary folder \(ENOENT\).*TMPDIR/);
  expect(dugout.errors.splice(0)).toHaveLength(1);
});

it("fails the doctor's check", async () => {
  const { code, output } = await runCommand(["doctor", "--data-dir", temporaryFolder()], {
    // Node 22 and later would make the folder for their cache.
    env: { TMPDIR: missing, NODE_DISABLE_COMPILE_CACHE: "1" },
  });
  expect([code, output]).toEqual([1, expect.stringMatching(/^FAIL Temporary .*missing.*TMPDIR/m)]);
});
