import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { removeTemporaryFolders, runCommand, spawnCommand, temporaryFolder } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { Clone } from "@dugout/testkit/memory";
import { useProvider } from "@dugout/testkit/models";
import { hang } from "@dugout/testkit/provider";
import { CENTS } from "@dugout/testkit/replays";
import { Tried } from "@dugout/testkit/trials";
import { afterAll, beforeAll, expect, it } from "vitest";

afterAll(removeTemporaryFolders);
const dugout = useDugout();
const provider = useProvider(dugout);
let tried: Tried, clone: Clone;

const options = () => ({
  cwd: join(clone.folder, "projects"),
  env: { DUGOUT_URL: dugout.url, DUGOUT_TOKEN: dugout.admin.token },
});
const trial = (...args: string[]) => runCommand(["trial", ...args], options());
const trials = async () => (await tried.project("trials { nodes { status } }")).trials.nodes;

beforeAll(async () => {
  tried = await Tried.start(dugout, provider, "CLI");
  await tried.rule("brief", "Be brief.");
  await tried.case();
  clone = await Clone.of(dugout);
});

it("has nothing to try without a change that affects a case, and keeps status 1 for the verdict", async () => {
  await clone.commit({ [`${tried.folder}/agents/reviewer/rules/kind.md`]: "Be kind.\n" });
  expect(await trial()).toEqual({ code: 0, output: expect.stringContaining("no case is of an agent") });
  expect(await trial("--nonsense")).toMatchObject({ code: 2 });
  expect(await runCommand(["trial"], { ...options(), cwd: temporaryFolder() })).toEqual({
    code: 2,
    output: expect.stringContaining("in a clone of the memory"),
  });
});

it("tries an untracked rule against main, within --max-tokens, and prints JSON", async () => {
  await writeFile(join(clone.folder, tried.rulePath("cents")), `${CENTS}\n`);
  expect(await trial("--max-tokens", "1")).toEqual({
    code: 2,
    output: expect.stringMatching(/10 replays of one case.*nothing was started/s),
  });
  expect(await trials()).toEqual([]);

  const { code, output } = await trial("--json");
  expect(code).toBe(0);
  expect(output).toMatch(/\d+ of 10 replays: main passed/);
  expect(JSON.parse(output.slice(output.indexOf("\n{"), output.lastIndexOf("}") + 1)).trials).toMatchObject([
    { verdict: "BETTER", baseline: { passed: 0 }, candidate: { passed: 5 } },
  ]);
});

it("fails for a deletion that breaks a case, though the case is deleted with it", async () => {
  await clone.commit({});
  expect(await clone.push()).toBe("ok");
  await rm(join(clone.folder, tried.rulePath("cents")));
  await rm(join(clone.folder, tried.folder, "cases"), { recursive: true });
  expect(await trial("--repeats", "4")).toEqual({
    code: 1,
    output: expect.stringMatching(/4\/4 +0\/4 +cli-1.md \(WORSE\).*WORSE\. Passes went/s),
  });
});

it("stops the trial on the server at Ctrl-C", async () => {
  tried.instead = () => hang;
  const command = spawnCommand(["trial"], options());
  await command.printed(/0 of 10 replays/);
  expect(await command.stop()).toBe(2);
  expect((await trials())[0]).toEqual({ status: "STOPPED" });
});
