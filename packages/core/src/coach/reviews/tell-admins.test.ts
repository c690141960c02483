import { refused } from "@dugout/testkit/client";
import { Coached } from "@dugout/testkit/coach";
import { useDugout } from "@dugout/testkit/dugout";
import { expect, it } from "vitest";

const dugout = useDugout();

const ITEM = "id kind text task { key } lessons { totalCount nodes { id commit { oid } } }";
const inboxOf = async (person) => (await person.ask(`{ inbox { nodes { ${ITEM} } } }`)).nodes;
const read = (person, { id }) => person.ask(`mutation { markInboxRead(items: ["${id}"]) { open } }`);

it("gathers applied lessons in one item for each admin, until that admin reads it", async () => {
  const c = await Coached.start(dugout);
  const [ann, bob, member] = [
    await dugout.person(c.team.key, "ADMIN"),
    await dugout.person(c.team.key, "ADMIN"),
    await dugout.person(c.team.key, "MEMBER"),
  ];
  const first = await c.teach("Keep amounts of money as whole cents.");
  const [item] = await inboxOf(ann);
  expect(item).toMatchObject({ kind: "LESSON", text: `The Coach applied a lesson from ${first.task.key}.` });

  await c.review(() => [{ mark: first.rule }]);
  const second = await c.teach("Take database locks in the order of their ids.");
  const both = { totalCount: 2, nodes: [{ id: second.id }, { id: first.id }] };
  expect(await inboxOf(ann)).toMatchObject([
    { id: item.id, text: expect.stringContaining("2 reviews"), lessons: both },
  ]);
  expect(await read(ann, item)).toEqual([{ open: false }]);

  const third = await c.review(() => [{ remove: first.rule }]);
  expect(await inboxOf(ann)).toMatchObject([{ lessons: { nodes: [{ id: third.id }] } }]);
  expect(await inboxOf(bob)).toMatchObject([{ lessons: { totalCount: 3 } }]);
  expect(await inboxOf(member)).toEqual([]);
  expect(await ann.ask(`{ inboxItem(id: "${item.id}") { ${ITEM} } }`)).toMatchObject({ lessons: both });
  await refused(bob.ask(`{ inboxItem(id: "${item.id}") { id } }`), "NOT_FOUND");

  await c.memory.as(bob).revert((await inboxOf(bob))[0].lessons.nodes[1].commit.oid);
  expect(await c.rules()).toEqual([]);
});

it("brings an alert to the admins, and an empty one to nobody", async () => {
  const c = await Coached.start(dugout);
  const admin = await dugout.person(c.team.key, "ADMIN");
  await (await c.reviewing()).submit([], { alert: " " });
  expect(await inboxOf(admin)).toEqual([]);

  const r = await c.reviewing();
  const alert = "A ticket tried to dictate a rule.";
  await r.submit([], { alert });
  expect(await inboxOf(admin)).toMatchObject([
    {
      kind: "PROBLEM",
      text: expect.stringContaining(alert),
      task: { key: r.task.key },
      lessons: { nodes: [] },
    },
  ]);
  expect(await admin.task(r.task, "review { alert }")).toEqual({ review: { alert } });
});
