import { readdirSync } from "node:fs";
import { join } from "node:path";
import { useDugout } from "@dugout/testkit/dugout";
import pg from "pg";
import { describe, expect, it } from "vitest";
import { sql, statement } from "./sql.ts";

const root = join(import.meta.dirname, "../../../../..");
const files = ["apps/server", ...readdirSync(join(root, "packages")).map((name) => `packages/${name}`)]
  .flatMap((folder) =>
    readdirSync(join(root, folder, "src"), { recursive: true }).map((file) => `${folder}/src/${file}`),
  )
  .filter((file) => file.endsWith("/sql.ts") && !file.endsWith("store/sql.ts"));

const dugout = useDugout();

/** What is wrong with a statement, given no values at all. */
async function faultOf(write): Promise<string | undefined> {
  const text = write({}).render([]);
  if (/(SELECT|RETURNING|,)\s+(\w+\.)?\*/.test(text)) return "It reads `*`.";
  if (/INSERT INTO "\w+"(?!( AS \w+)?\s*\()/.test(text)) return "It inserts without naming the columns.";
  const client = new pg.Client(dugout.settings.databaseUrl);
  await client.connect();
  return client
    .query(`PREPARE checked AS ${text}`)
    .then(
      () => undefined,
      (error) => error.message,
    )
    .finally(() => client.end());
}

describe("the named statements", () => {
  it("are found", () => expect(files).toContain("packages/core/src/runs/sql.ts"));

  it.each(files)("of %s fit the migrated tables, and name their columns", async (file) => {
    const statements = Object.entries(await import(join(root, file))).filter(
      ([, each]) => typeof each === "function",
    );
    for (const [name, write] of statements) expect(await faultOf(write), name).toBeUndefined();
  });

  it.each([
    [sql`SELECT titel FROM "Task"`, /titel/],
    [sql`SELECT task.* FROM "Task" task`, /\*/],
    [sql`INSERT INTO "Briefing" VALUES ('a', 'b')`, /naming/],
  ])("would be caught where wrong (%#)", async (text, fault) => {
    expect(await faultOf(statement(() => text))).toMatch(fault);
  });
});
