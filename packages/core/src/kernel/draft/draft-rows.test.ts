import { useDugout } from "@dugout/testkit/dugout";
import fc from "fast-check";
import { expect, it } from "vitest";
import { newId } from "../store/rows.ts";
import { whereOf } from "./filter.ts";
import { write } from "./write.ts";

const dugout = useDugout();

const name = fc.constantFrom("a", "b", "c");
const time = fc.constantFrom(new Date(1000), new Date(2000), new Date(3000));
const fields = {
  taskId: fc.option(name),
  reasons: fc.subarray(["a", "b", "c"]),
  attempt: fc.integer({ min: 1, max: 3 }),
  notBefore: fc.option(time),
};
const comparison = (value) =>
  fc.oneof(value, fc.record({ in: fc.array(value, { maxLength: 2 }), not: value }, { requiredKeys: [] }));
const filter = fc.record(
  {
    note: fc.oneof(fc.constant(null), fc.constant({ not: null }), comparison(name)),
    reasons: fc.record({ hasSome: fc.array(name, { minLength: 1, maxLength: 2 }) }),
    attempt: fc.oneof(comparison(fields.attempt), fc.record({ gt: fields.attempt })),
    notBefore: fc.oneof(comparison(time), fc.record({ lte: time }), fc.record({ gt: time })),
  },
  { requiredKeys: [] },
);
const patch = fc.record(
  { note: fields.taskId, reasons: fields.reasons, attempt: fields.attempt, notBefore: fields.notBefore },
  { requiredKeys: [] },
);
const step = fc.record({
  act: fc.constantFrom("insert", "update", "update", "delete", "find"),
  which: fc.nat(),
  patch,
  filter,
});

it("finds before a write is applied exactly what the database finds afterwards", async () => {
  const { core } = dugout.server;
  const team = await dugout.team();
  const task = await team.task();
  await team.engineer.work(task);
  const model = await core.db.prisma.run.findFirstOrThrow({ where: { taskId: task.id } });
  const ids: string[] = [];

  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 8 }), filter, async (steps, last) => {
      const found = await write(core, model.projectId, async (draft) => {
        for (const { act, which, patch, filter } of steps) {
          const row = await draft.row("Run", ids[which % ids.length] ?? "");
          if (act === "insert") ids.push(draft.insert("Run", { ...model, id: newId(), ...patch }).id);
          else if (act === "find") await draft.find("Run", filter);
          else if (row && act === "update") draft.update("Run", row, patch);
          else if (row) draft.delete("Run", row);
        }
        return draft.find("Run", last);
      });
      expect(found).toEqual(
        await core.db.prisma.run.findMany({ where: whereOf(last), orderBy: { id: "asc" } }),
      );
    }),
    { seed: 1, numRuns: 150 },
  );
});
