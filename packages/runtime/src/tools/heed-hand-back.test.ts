import { useDugout } from "@dugout/testkit/dugout";
import { settled, useProvider } from "@dugout/testkit/models";
import { call } from "@dugout/testkit/provider";
import { expect, it } from "vitest";

const dugout = useDugout();
const provider = useProvider(dugout);
const { admin } = dugout;

it("makes none of the calls that a model chose before it heard of a hand-back, and lets it answer in that run", async () => {
  const project = await dugout.project();
  const task = `${project}-1`;
  provider.script(
    { task },
    async () => {
      await admin.ask(`mutation { requestCancellation(task: "${task}", reason: "Do NOT send") { id } }`);
      const calls = [call("add_comment", { body: "Sent." }), call("create_task", { title: "Send more" })];
      return { toolCalls: calls.flatMap((each) => each.toolCalls) };
    },
    call("answer_cancellation", { answer: "WOUND_DOWN", note: "Nothing was sent." }),
    call("finish_run", { outcome: "SUCCEEDED" }),
  );
  await admin.createTask({ project, assignee: "engineer" });
  await expect.poll(async () => (await admin.task(task)).status).toBe("CANCELLED");
  await settled(dugout, task);

  const [first, second] = provider.requestsOf({ task })[1].results;
  expect(first).toMatch(/^CONFLICT: This call was not made[\s\S]*Do NOT send$/);
  expect(second).toContain("not made");
  expect((await admin.thread(task)).flatMap((entry) => entry.body ?? [])).toEqual(["Nothing was sent."]);
  expect((await admin.ask(`{ project(key: "${project}") { tasks { totalCount } } }`)).tasks.totalCount).toBe(
    1,
  );
});
