import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { updateProject } from "@dugout/testkit/runs";
import { expect, it } from "vitest";

const dugout = useDugout();
const timeZone = "Pacific/Kiritimati";
const inDays = (days) =>
  new Date(dugout.now.getTime() + days * 86_400_000).toLocaleDateString("sv", { timeZone });
const reminders = async (person, task) =>
  (await person.inbox(task)).filter(({ kind }) => kind === "DUE").map(({ text }) => text);

it("reminds once on the day before a task is due and once when it is overdue, by the project's clock", async () => {
  const { admin } = dugout;
  const project = await dugout.project();
  await updateProject(admin, project, { timeZone });
  const dueOn = inDays(3);
  const task = await admin.createTask({ project, dueOn });
  const seen: string[][] = [];
  for (let day = 1; day <= 5; day++) {
    await dugout.advance({ days: 1 });
    seen.push(await reminders(admin, task));
    const items = (await admin.inbox(task)).map(({ id }) => id);
    await admin.ask("mutation ($items: [ID!]!) { markInboxRead(items: $items) { id } }", { items });
  }
  expect(seen).toEqual([
    [],
    [`${task.key} is due on ${dueOn}.`],
    [],
    [`${task.key} is overdue: it was due on ${dueOn}.`],
    [],
  ]);
});

it("reminds whoever has taken the task, and stops once the date moves or the task closes", async () => {
  const { admin } = dugout;
  const project = await dugout.project();
  const ada = await dugout.person(project, "MEMBER");
  const task = await admin.createTask({ project, dueOn: "2020-01-01", takenBy: ada.handle });
  for (const ending of [{ dueOn: "2020-01-02" }, { status: "DONE" }]) {
    await dugout.advance({ hours: 1 });
    expect([await reminders(ada, task), await reminders(admin, task)]).toEqual([
      [expect.stringContaining("overdue")],
      [],
    ]);
    await admin.updateTask(task, ending);
    expect(await reminders(ada, task)).toEqual([]);
  }
  expect(await admin.thread(task)).toContainEqual(
    expect.objectContaining({ field: "DUE_DATE", before: "2020-01-01", after: "2020-01-02" }),
  );
  for (const dueOn of ["tomorrow", "2031-02-29", "2031-03-14T09:00:00Z"])
    await refused(admin.updateTask(task, { dueOn }), "BAD_INPUT");
});
