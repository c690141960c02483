// A new blocker is checked against all that it waits for.
import assert from "node:assert/strict";
import type { Bench } from "../harness/bench.ts";
import { besideOthers, createProject, repeat } from "./bystander.ts";

export async function blockers(bench: Bench): Promise<void> {
  const instance = await bench.dugout();
  const links = bench.size(3000);
  await createProject(instance, "WEB");
  await repeat(
    instance,
    links,
    () => 'createTask(input: { project: "WEB", title: "A link", status: BACKLOG })',
  );
  await instance.sql(
    `WITH moved AS (UPDATE "Sequence" SET writes = writes + 1)
     UPDATE "Task" task SET "blockerIds" = ARRAY[earlier.id], "openBlockers" = 1 FROM "Task" earlier
     WHERE earlier."projectId" = task."projectId" AND earlier.number = task.number - 1`,
  );
  await besideOthers(bench, instance, "is refused a circle of 3,000 blockers", () =>
    assert.rejects(
      instance.ask(`mutation { updateTask(input: { task: "WEB-1", blockedBy: ["WEB-${links}"] }) { id } }`),
      /each wait for the other/,
    ),
  );
}
