import { runSql } from "@dugout/testkit/cluster";
import { runCommand, temporaryFolder } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { expect, it } from "vitest";

const dugout = useDugout();

it("lists the open tasks that nothing will move, and no other", async () => {
  const { databaseUrl, secretKey } = dugout.settings;
  const env = { DUGOUT_DATABASE_URL: databaseUrl, DUGOUT_SECRET_KEY: secretKey };
  const doctor = async () => (await runCommand(["doctor", "--data-dir", temporaryFolder()], { env })).output;
  const team = await dugout.team();
  const [asking, resting] = [await team.task(), await team.task()];
  await team.engineer.work(asking, (run) => run.comment(asking, "@admin which currency?"));
  await (await team.engineer.claim(resting)).finish("NOTHING_TO_DO");
  await team.task({ blockedBy: [asking.key] });
  await team.task({ status: "BACKLOG" });
  await dugout.advance({ hours: 1 });
  expect(await doctor()).toMatch(/ok +Tasks +none has gone quiet/);

  await runSql(databaseUrl, `DELETE FROM "InboxItem"`);
  expect((await doctor()).match(/P1-\d+ .*/g)).toEqual([
    `${asking.key} is IN_PROGRESS. Waiting for a person to answer @engineer.`,
    `${resting.key} is IN_PROGRESS. Waiting for a person: @engineer found nothing to do.`,
  ]);
});
