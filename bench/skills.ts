import assert from "node:assert/strict";
import { join } from "node:path";
import { spawnCommand, temporaryFolder } from "@dugout/testkit/command";
import { putFiles } from "@dugout/testkit/git-host";
import type { Bench } from "./harness/bench.ts";
import { times } from "./harness/measure.ts";

/** `dugout import` of a folder of 1,000 skills, each with a script, and the prompt of an agent who has them all. */
export default async function skills(bench: Bench): Promise<void> {
  const { ask, url, adminToken } = await bench.dugout();
  const count = bench.size(1000);
  const skill = (n: number, steps = "Do the next step with care, and check it.\n"): [string, string] => [
    `area-${n % 20}/skill-${n}/SKILL.md`,
    `---\nname: skill-${n}\ndescription: Use when: job ${n} is due. ${"It covers the usual cases. ".repeat(10)}\n---\n${steps.repeat(100)}`,
  ];
  const numbers = Array.from({ length: count }, (_, n) => n);
  const folder = await putFiles(
    join(temporaryFolder(), "skills"),
    Object.fromEntries(
      numbers.flatMap((n) => [skill(n), [`area-${n % 20}/skill-${n}/run.sh`, `echo ${n}\n`]]),
    ),
  );
  await ask('mutation { createProject(input: { key: "WEB", name: "Web" }) { id } }');
  const timed = async (name: string, expected: RegExp): Promise<void> => {
    const command = spawnCommand(["import", folder, "--project", "WEB"], {
      env: { DUGOUT_URL: url, DUGOUT_TOKEN: adminToken },
    });
    const start = performance.now();
    await command.exited;
    bench.figure(name, (performance.now() - start) / 1000, "s");
    assert.match(command.output(), expected);
  };
  const prompt = async (): Promise<string> =>
    (
      await ask<{ agent: { systemPrompt: string } }>(
        '{ project(key: "WEB") { agent(handle: "engineer") { systemPrompt } } }',
      )
    ).agent.systemPrompt;

  const [empty, bare] = [await prompt(), await times(bench.size(200), prompt)];
  await timed(`import ${count} skills`, /Imported [\d,]+ skills/);
  const start = performance.now();
  const full = await prompt();
  bench.figure("the first prompt with them", performance.now() - start, "ms");
  assert.equal(full.match(/skill-\d+/g)?.length, count);
  bench.growth("each later prompt, without and with them", bare, await times(bench.size(200), prompt));
  bench.figure("what they add to the prompt", full.length - empty.length, "characters", 16_500);
  await putFiles(folder, Object.fromEntries([skill(7, "Do it anew.\n")]));
  await timed("import them again with one changed", /Imported 1 skill /);
}
