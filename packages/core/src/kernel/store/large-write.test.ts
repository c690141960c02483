import { useDugout } from "@dugout/testkit/dugout";
import { expect, it } from "vitest";
import { write } from "../draft/write.ts";
import { newId } from "./rows.ts";

const dugout = useDugout();

it("applies a write of many statements whole, or not at all", async () => {
  const { core } = dugout.server;
  const task = await dugout.admin.createTask({ project: await dugout.project() });
  const { id } = await dugout.admin.comment(task, "x".repeat(100_000));
  const model = await core.db.prisma.entry.findUniqueOrThrow({ where: { id } });
  const addCopies = (lastTaskId: string) =>
    write(core, model.projectId, async (draft) => {
      draft.update("Task", await draft.task(task.id), { title: "Changed" });
      for (let n = 1; n <= 12; n++)
        draft.insert("Entry", {
          ...model,
          id: newId(),
          seq: model.seq + n,
          taskId: n === 12 ? lastTaskId : task.id,
        });
    });
  const stored = async () => [
    (await dugout.admin.task(task, "title")).title === "Changed",
    await core.db.count("Entry", { taskId: task.id }),
  ];

  await expect(addCopies("no such task")).rejects.toThrow(/foreign key/);
  expect(await stored()).toEqual([false, 1]);
  await addCopies(task.id);
  expect(await stored()).toEqual([true, 13]);
});
