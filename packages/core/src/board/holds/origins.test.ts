import { readFileSync } from "node:fs";
import { runSql } from "@dugout/testkit/cluster";
import { useDugout } from "@dugout/testkit/dugout";
import { beforeAll, describe, expect, it } from "vitest";

const dugout = useDugout();
const { admin } = dugout;
const query = (text: string) => runSql(dugout.settings.databaseUrl, text);
const holdOf = async (task) => (await admin.task(task)).hold;
let ceo;

beforeAll(async () => {
  ceo = await dugout.agent("HQ", "ceo");
  await admin.mutate("updateProject", { project: "HQ", dailyTokenLimit: 1e9 }, "id");
});

/** Every write to the project fails meanwhile. */
async function whileFailing(key: string, act: () => Promise<unknown>): Promise<void> {
  const [{ id }] = await query(`SELECT id FROM "Project" WHERE key = '${key}'`);
  await query(`ALTER TABLE "Sequence" ADD CONSTRAINT failing CHECK (id <> '${id}') NOT VALID`);
  await act().finally(() => query(`ALTER TABLE "Sequence" DROP CONSTRAINT failing`));
}

/** An HQ task one token under its ceiling, and a task that the CEO filed from it in each of two projects. */
async function nearlySpent() {
  const [web, shop] = [await dugout.team(), await dugout.team()];
  const origin = await admin.createTask({ project: "HQ" });
  const [first, second] = await ceo.work(origin, async (run) => {
    await run.report({ inputTokens: 19_999_999 });
    return Promise.all([web, shop].map(({ key }) => run.createTask({ project: key, assignee: "engineer" })));
  });
  const spender = await web.engineer.claim(first);
  return { web, shop, origin, first, second, spend: () => spender.report({ outputTokens: 1 }) };
}

describe("what follows a write in another project, and fails once", () => {
  it("is a release that the sweep finishes, also after a restart", async () => {
    const { shop, origin, second, spend } = await nearlySpent();
    await spend();
    await whileFailing(shop.key, () => admin.comment(origin, "Worth it."));
    expect(await holdOf(second)).toBe("TOKEN_CEILING");

    await dugout.restart();
    await dugout.advance({ seconds: 1 });
    expect(await holdOf(second)).toBeNull();
    expect(await shop.engineer.queuedRun(second)).toBeDefined();
  });

  it("is a hold that comes late, and not at all once it has been released", async () => {
    for (const released of [false, true]) {
      const { shop, origin, second, spend } = await nearlySpent();
      await whileFailing(shop.key, spend);
      expect(await holdOf(second)).toBeNull();
      if (released) await admin.comment(origin, "Worth it.");
      await dugout.advance({ seconds: 1 });
      expect(await holdOf(second)).toBe(released ? null : "TOKEN_CEILING");
    }
  });

  it("is a count of tokens that reaches HQ once, and tells the admins", async () => {
    const { origin, first, spend } = await nearlySpent();
    await whileFailing("HQ", spend);
    expect([await holdOf(origin), await holdOf(first)]).toEqual([null, "TOKEN_CEILING"]);

    for (const _ of [1, 2]) await dugout.advance({ seconds: 1 });
    expect(await admin.inbox(origin)).toMatchObject([{ kind: "HOLD" }]);
    expect(await query(`SELECT "tokensSpent" FROM "Task" WHERE id = '${origin.id}'`)).toEqual([
      { tokensSpent: 20_000_000 },
    ]);
  });

  it("frees a task that was held for a ceiling which a person has lifted meanwhile", async () => {
    const { origin, first, spend } = await nearlySpent();
    await whileFailing("HQ", spend);
    await admin.comment(origin, "Carry on.");
    await dugout.advance({ seconds: 1 });
    expect([await holdOf(origin), await holdOf(first)]).toEqual([null, null]);
  });

  it("passes on the reviews of a person who was deactivated", async () => {
    const team = await dugout.team();
    const person = await dugout.person(team.key, "MEMBER");
    const task = await team.task({ reviewer: person.handle, status: "IN_REVIEW" });
    await whileFailing(team.key, () =>
      admin.mutate("updatePerson", { person: person.id, active: false }, "id"),
    );
    expect(await team.reviewer.queuedRun(task)).toBeUndefined();
    await dugout.advance({ seconds: 1 });
    expect((await team.reviewer.queuedRun(task)).reasons).toEqual(["READY_FOR_REVIEW"]);
  });
});

describe("what 0.1.0 left behind", () => {
  const migration = readFileSync(
    new URL("../../../../../prisma/migrations/0010_follow_ups.sql", import.meta.url),
    "utf8",
  );
  const moveData = () => query(migration.match(/^(UPDATE|INSERT)[^;]*;/gm).join(""));

  it("is released on upgrade where it missed its release, and stays held where its origin is", async () => {
    const [stranded, held] = [await nearlySpent(), await nearlySpent()];
    for (const { spend } of [stranded, held]) await spend();
    await whileFailing(stranded.shop.key, () => admin.comment(stranded.origin, "Worth it."));
    await query(`DELETE FROM "FollowUp"`);
    await moveData();
    await dugout.advance({ seconds: 1 });
    expect([await holdOf(stranded.second), await holdOf(held.second)]).toEqual([null, "TOKEN_CEILING"]);
  });

  it("keeps a full log cut and a revoked lease revoked", async () => {
    const team = await dugout.team();
    const { run } = await team.engineer.claim(await team.task());
    await query(`UPDATE "Lease" SET "tokenHash" = id, "logBytes" = 'Infinity' WHERE id = '${run.id}'`);
    await moveData();
    expect(await query(`SELECT revoked, "logCut" FROM "Lease" WHERE id = '${run.id}'`)).toEqual([
      { revoked: true, logCut: true },
    ]);
  });
});
