import { emptyDatabase, runSql } from "@dugout/testkit/cluster";
import { TestDugout, useDugout } from "@dugout/testkit/dugout";
import { describe, expect, inject, it, onTestFinished } from "vitest";
import { ReadMeter } from "./read-meter.ts";

describe("a running node", () => {
  const dugout = useDugout();
  const query = (text: string) => runSql(dugout.settings.databaseUrl, text);

  it("serves reads and writes while every table gains a column with a default", async () => {
    const { admin } = dugout;
    const team = await dugout.team();
    let rounds = 0;
    async function round(): Promise<void> {
      const number = ++rounds;
      const task = await team.task({ title: `Ledger ${number}` });
      await admin.comment(task, "@engineer mind the rounding");
      await team.engineer.work(task, async (run) => {
        await run.report({ log: ["working"], inputTokens: 10 });
        await run.comment(task, "@admin which currency?");
        const files = [
          { path: `projects/${team.key.toLowerCase()}/docs/note-${number}.md`, content: "Cents.\n" },
        ];
        await run.mutate(
          "writeMemory",
          { base: await run.ask("{ memoryHead }"), message: "Add a note", files },
          "commit { oid }",
        );
      });
      expect(await admin.inbox(task)).toMatchObject([{ kind: "QUESTION" }]);
      expect((await admin.updateTask(task, { status: "DONE" })).status).toBe("DONE");
      expect((await admin.thread(task)).length).toBeGreaterThan(2);
      expect((await admin.runs(task)).at(-1).status).toBe("SUCCEEDED");
      await admin.ask(`{ project(key: "${team.key}") { tasks { nodes { key title } } } }`);
      expect(await admin.ask(`{ search(text: "Ledger ${number}") { task { key } } }`)).toContainEqual({
        task: { key: task.key },
      });
      await admin.ask("{ commits(first: 5) { nodes { oid message } } }");
    }
    await round();

    let migrating = true;
    const workers = [1, 2].map(async () => {
      while (migrating) await round();
    });
    const tables = await query(`SELECT tablename FROM pg_tables WHERE schemaname = 'public'`);
    for (const { tablename } of tables)
      await query(`ALTER TABLE "${tablename}" ADD COLUMN added text NOT NULL DEFAULT 'new'`);
    migrating = false;
    await Promise.all(workers);

    await round();
    await dugout.advance({ hours: 1 });
    await dugout.restart();
    await round();
    expect(await query(`SELECT DISTINCT added FROM "Task"`)).toEqual([{ added: "new" }]);
  });

  it("lends nobody the connection of a read that was cut off at its last bytes", async () => {
    const { prisma } = dugout.core.db;
    for (let round = 0; round < 5; round++) {
      const meter = new ReadMeter(1);
      await meter.during(() => prisma.instance.count().catch(() => {}));
      expect(meter.stopped).toBe("too large");
      expect(await prisma.instance.count()).toBe(1);
    }
  });
});

it("works in a database with a time zone and a schema of its own", async () => {
  const databaseUrl = await emptyDatabase(inject("clusterUrl"));
  const [{ name }] = await runSql(databaseUrl, "SELECT current_database() AS name");
  await runSql(
    databaseUrl,
    `CREATE SCHEMA board; ALTER DATABASE ${name} SET search_path = board; ALTER DATABASE ${name} SET timezone = 'Asia/Kolkata'`,
  );
  const dugout = await new TestDugout().start({ databaseUrl });
  onTestFinished(() => dugout.stop());

  const team = await dugout.team();
  const task = await team.task({ cadence: "PT1H" });
  const read = () => dugout.admin.task(task, "createdAt nextRoundAt subtaskCount subtasks { nodes { key } }");
  expect(await read()).toMatchObject({ createdAt: dugout.now.toISOString(), subtaskCount: 1 });
  await dugout.admin.updateTask((await read()).subtasks.nodes[0], { status: "CANCELLED" });
  await dugout.advance({ minutes: 45 });
  expect((await read()).subtaskCount).toBe(1);
  await dugout.advance({ minutes: 45 });
  expect((await read()).subtaskCount).toBe(2);
});
