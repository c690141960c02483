import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Client } from "@dugout/testkit/client";
import { emptyDatabase } from "@dugout/testkit/cluster";
import { TestDugout } from "@dugout/testkit/dugout";
import { MemoryClient } from "@dugout/testkit/memory";
import { checkedCase } from "@dugout/testkit/replays";
import { portrait, postAuth, storedPassword } from "@dugout/testkit/stored-data";
import { expect, inject, it, onTestFinished } from "vitest";
import { secretKeyFault } from "../data-directory/sealed-keys.ts";
import { inTransaction } from "../postgres/connect.ts";
import { withStore } from "../postgres/with-store.ts";
import { loadBackup } from "./load-backup.ts";

const folder = join(import.meta.dirname, "../../fixtures");
const versions = readdirSync(folder)
  .filter((name) => name.endsWith(".backup"))
  .map((name) => basename(name, ".backup"));

// A fixture is never made again: where this fails, a released migration was changed or a new one loses data.
it.each(versions)("opens the data of version %s, and goes on working with it", async (version) => {
  const { madeAt, secretKey, memberToken, query, answer } = JSON.parse(
    readFileSync(join(folder, `${version}.json`), "utf8"),
  );
  const databaseUrl = await emptyDatabase(inject("clusterUrl"));
  await inTransaction(databaseUrl, (client) => loadBackup(client, join(folder, `${version}.backup`), false));
  const dugout = new TestDugout();
  dugout.now = new Date(madeAt);
  await dugout.start({ databaseUrl, secretKey });
  onTestFinished(() => dugout.stop());

  expect(await portrait(dugout.admin, query)).toEqual(answer);
  expect(await withStore(databaseUrl, (db) => secretKeyFault(db, dugout.settings))).toBeUndefined();
  await postAuth(dugout.url, "sign-in", { login: "ada", password: storedPassword });

  const month = await dugout.admin.ask(
    '{ project(key: "OLD") { monthSpending { tokens } spending { tokens } } }',
  );
  expect(month.monthSpending.tokens).toBe(month.spending.reduce((sum, day) => sum + day.tokens, 0));
  expect(month.monthSpending.tokens).toBeGreaterThan(0);

  const { nodes } = await dugout.admin.ask(
    "{ tasks(orderBy: MANUAL) { nodes { status closedAt rank project { key } } } }",
  );
  for (const { status, closedAt } of nodes)
    expect(closedAt !== null).toBe(["DONE", "CANCELLED"].includes(status));
  expect(new Set(nodes.map(({ rank, project }) => `${project.key} ${rank}`)).size).toBe(nodes.length);
  const { runs } = await dugout.admin.ask(
    '{ project(key: "OLD") { runs(first: 200) { nodes { id caseProblem } } } }',
  );
  const tried = await checkedCase(dugout, {
    run: runs.nodes.findLast((run) => !run.caseProblem).id,
    command: 'grep -q "Once more" "$DUGOUT_WORK"',
  });
  expect(tried.checks[0]).toMatchObject({
    outcome: "FAILED",
    writes: expect.arrayContaining([expect.anything()]),
  });

  const member = new Client(dugout, memberToken);
  const next = `OLD-${answer.project.tasks.nodes.length + 1}`;
  expect(await member.createTask({ project: "OLD" })).toMatchObject({ key: next });
  const commit = await new MemoryClient(member, "OLD").write({ "docs/new.md": "New" });
  expect(commit.author.handle).toBe("ada");
});
