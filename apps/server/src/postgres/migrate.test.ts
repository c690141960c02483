import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { emptyDatabase, runSql } from "@dugout/testkit/cluster";
import { describe, expect, inject, it } from "vitest";
import { knownMigrations, migrate } from "./migrate.ts";
import { settleSslMode } from "./ssl-mode.ts";

const newDatabase = () => emptyDatabase(inject("clusterUrl"));

/** Prisma's engine is WebAssembly that can be started once, so each use has a process of its own. */
function prismaSql(call) {
  const script = `import * as diff from "./scripts/schema-diff.js"; process.stdout.write(await diff.${call});`;
  const cwd = join(import.meta.dirname, "../../../..");
  return execFileSync(process.execPath, ["--input-type=module", "-e", script], { cwd, encoding: "utf8" });
}

async function shapeOf(url) {
  const rows = await runSql(
    url,
    `SELECT concat_ws(' ', table_name, column_name, udt_name, datetime_precision, is_nullable, column_default) AS part
     FROM information_schema.columns WHERE table_schema = 'public'
     UNION ALL SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'
     UNION ALL SELECT conname || pg_get_constraintdef(oid) FROM pg_constraint WHERE contype = 'f'
     UNION ALL SELECT enumtypid::regtype || ' ' || enumlabel FROM pg_enum`,
  );
  return rows.map(({ part }) => part);
}

describe("the migrations", () => {
  it("reach the Prisma schema (if not: npm run migration)", () => {
    expect(prismaSql("pendingSql()")).toBe("");
  });

  it("give a real database every column, index, key and enum value of the Prisma schema", async () => {
    const [migrated, declared] = [await newDatabase(), await newDatabase()];
    await migrate(migrated);
    await runSql(declared, prismaSql("sqlFrom()"));
    const [real, wanted] = [await shapeOf(migrated), await shapeOf(declared)];
    expect(wanted).toContain("Task title text NO");
    expect(wanted.filter((part) => !real.includes(part))).toEqual([]);
  });

  it("run once when several nodes start together", async () => {
    const url = await newDatabase();
    await Promise.all([migrate(url), migrate(url), migrate(url)]);
    const applied = await runSql(url, `SELECT name FROM "_Migration" ORDER BY name`);
    expect(applied.map(({ name }) => name)).toEqual(knownMigrations());
  });

  it("leave nothing behind when a later one fails", async () => {
    const url = await newDatabase();
    await runSql(url, "CREATE FUNCTION move_directory() RETURNS int RETURN 1");
    await expect(migrate(url)).rejects.toThrow("move_directory");
    expect(await shapeOf(url)).toEqual([]);
  });

  it("find pg_trgm in a schema outside the search path", async () => {
    const url = await newDatabase();
    await runSql(url, 'CREATE SCHEMA "Extensions"; CREATE EXTENSION pg_trgm SCHEMA "Extensions"');
    await migrate(url);
    expect((await shapeOf(url)).filter((part) => part.includes('"Extensions".gin_trgm_ops'))).not.toEqual([]);
    expect(await runSql(url, "SELECT FROM pg_tables WHERE schemaname = 'Extensions'")).toEqual([]);
  });

  it("refuse a database that cannot hold every script", async () => {
    const clusterUrl = inject("clusterUrl");
    await runSql(clusterUrl, "CREATE DATABASE latin TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C'");
    await expect(migrate(clusterUrl.replace("/postgres?", "/latin?"))).rejects.toThrow("encoding is LATIN1");
  });
});

describe("a server without TLS", () => {
  const connect = async (mode) =>
    runSql(await settleSslMode(inject("clusterUrl").replace("=disable", `=${mode}`)), "SELECT 1 AS one");

  it.each(["prefer", "allow"])("is used under sslmode=%s", async (mode) => {
    expect(await connect(mode)).toEqual([{ one: 1 }]);
  });

  it("is used where the URL has no sslmode", async () => {
    const url = inject("clusterUrl").replace("&sslmode=disable", "");
    expect(await runSql(await settleSslMode(url), "SELECT 1 AS one")).toEqual([{ one: 1 }]);
  });

  it.each(["require", "verify-full"])("is refused under sslmode=%s", async (mode) => {
    await expect(connect(mode)).rejects.toThrow("does not support SSL");
  });
});
