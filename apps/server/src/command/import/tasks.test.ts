import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { spawnCommand, temporaryFolder } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { csv, gitHubComments, gitHubRest, linear } from "@dugout/testkit/import-samples";
import { importedBoard } from "@dugout/testkit/imports";
import { expect, it } from "vitest";

const dugout = useDugout();
const cwd = temporaryFolder();

async function dugoutImport(args: string[], input?: string) {
  const env = { DUGOUT_URL: dugout.url, DUGOUT_TOKEN: dugout.admin.token };
  const command = spawnCommand(["import", ...args], { env, cwd, input });
  return { code: await command.exited, output: command.output(), stdout: command.stdout() };
}

it("previews a file, and imports several together", async () => {
  const key = await dugout.project();
  writeFileSync(join(cwd, "linear.csv"), csv(linear));
  const preview = await dugoutImport(["linear.csv", "--project", key, "--preview"]);
  expect(preview.stdout).toContain(
    `Would add 5 tasks, 2 labels, 1 link to a parent and 2 blockers to ${key}, from Linear CSV.`,
  );
  expect(preview.stdout).toMatch(/1 {2}Baked → Done\n[\s\S]*left out\.\n {2}OVEN-3, blocked by VAN-7/);
  expect(preview.output).toContain("Checking tasks: 5 of 5");

  writeFileSync(join(cwd, "issues.json"), JSON.stringify(gitHubRest));
  const { code, stdout } = await dugoutImport(
    ["issues.json", "-", "--project", key, "--json"],
    JSON.stringify(gitHubComments),
  );
  expect([code, JSON.parse(stdout).added]).toMatchObject([0, { tasks: 6, comments: 2 }]);
});

it("names the option that answers the question of the dates' order, where no terminal can", async () => {
  const key = await dugout.project();
  const [args, file] = [["-", "--project", key], "Title,Due\nA,03/04/2027"];
  expect(await dugoutImport(args, file)).toMatchObject({
    code: 1,
    output: expect.stringMatching(/3 April 2027 or 4 March 2027\. .*--date-order/),
  });
  await dugoutImport([...args, "--date-order", "month-first"], file);
  expect(await importedBoard(dugout.admin, key)).toMatchObject({ 1: { dueOn: "2027-03-04" } });
});
