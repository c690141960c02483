// Runs the project's own lint on a small copy of the layout, to show that each rule of structure can fail.
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { removeTemporaryFolders, temporaryFolder } from "@dugout/testkit/command";
import { afterAll, beforeAll, expect, it } from "vitest";

const root = join(import.meta.dirname, "..");
const core = "packages/core/src";
const value = "export const value = 1;\nexport type Shape = 1;\n";
const imports = (source: string) => `import { value } from "${source}";\nexport const copy = value;\n`;
const importsType = (source: string) =>
  `import type { Shape } from "${source}";\nexport type Copy = Shape;\n`;
const calls = (call: string) => `export const read = (client) => client.${call};\n`;

const allowed = {
  [`${core}/create-core.ts`]: imports("./runs/index.ts") + value.replaceAll("value", "other"),
  [`${core}/kernel/index.ts`]: value,
  [`${core}/kernel/inner.ts`]: value,
  [`${core}/kernel/store/sql.ts`]: value,
  [`${core}/kernel/store/write.ts`]: imports("./sql.ts") + calls('query("BEGIN")'),
  [`${core}/board/index.ts`]: value,
  [`${core}/board/down.ts`]: imports("../kernel/index.ts"),
  [`${core}/board/sql.ts`]: imports("../kernel/store/sql.ts") + calls("$queryRaw`SELECT 1`"),
  [`${core}/board/named.ts`]: calls("db.query(statement)"),
  [`${core}/board/any.test.ts`]: imports("../runs/index.ts") + calls('query("SELECT 1")'),
  [`${core}/board/types-a.ts`]: importsType("./types-b.ts") + value,
  [`${core}/board/types-b.ts`]: importsType("./types-a.ts") + value,
  [`${core}/runs/index.ts`]: value,
  "packages/runtime/src/index.ts": value,
  "packages/runtime/src/down.ts": imports("@dugout/core/kernel"),
  "apps/server/src/index.ts": value,
  "apps/server/src/cluster/sql.ts": imports("@dugout/core/sql"),
  "apps/server/src/postgres/migrate.ts": calls('query("BEGIN")'),
  "apps/web/src/sdk.tsx": imports("@dugout/client"),
};

const refused = [
  ["upward-layer", `${core}/board/up.ts`, imports("../runs/index.ts")],
  ["upward-layer", `${core}/board/up-type.ts`, importsType("../runs/index.ts")],
  ["upward-layer", `${core}/board/up-later.ts`, 'export const load = () => import("../runs/index.ts");\n'],
  ["upward-layer", `${core}/board/up-export.ts`, 'export { value } from "../runs/index.ts";\n'],
  ["upward-layer", `${core}/board/up-root.ts`, imports("../create-core.ts")],
  ["upward-package", `${core}/runs/up.ts`, importsType("@dugout/runtime")],
  ["upward-package", "packages/eval/src/up.ts", imports("@dugout/server")],
  ["noRestrictedImports", "apps/web/src/up.tsx", importsType("@dugout/core/kernel")],
  ["past-layer-index", `${core}/board/deep.ts`, importsType("../kernel/inner.ts")],
  ["past-package-entry", "packages/runtime/src/deep.ts", imports("../../core/src/kernel/index.ts")],
  ["unresolved", "packages/runtime/src/hidden.ts", imports("@dugout/core/kernel/inner")],
  ["unlisted-folder", `${core}/novel/index.ts`, imports("../kernel/index.ts")],
  ["unlisted-folder", "packages/novel/src/index.ts", imports("@dugout/core/kernel")],
  ["noImportCycles", `${core}/board/cycle-a.ts`, `import "./cycle-b.ts";\n`],
  ["noImportCycles", `${core}/board/cycle-b.ts`, `import "./cycle-a.ts";\n`],
  ["sql-tag", `${core}/board/tagged.ts`, imports("../kernel/store/sql.ts")],
  ["sql-tag", `${core}/kernel/tagged.ts`, imports("./store/sql.ts")],
  ["sql-tag", "packages/runtime/src/not-sql.ts", imports("@dugout/core/sql")],
  ["plugin", `${core}/board/raw-read.ts`, calls("$queryRaw`SELECT 1`")],
  ["plugin", "packages/schema/src/raw-write.ts", calls('prisma.$executeRawUnsafe("SELECT 1")')],
  ["plugin", "apps/server/src/raw-pg.ts", calls('query("SELECT 1")')],
  ["plugin", "packages/runtime/src/raw-pool.ts", calls('db.pool.query<Row>("SELECT 1")')],
];

let complaints: string[];

beforeAll(() => {
  const folder = temporaryFolder();
  const place = (path: string) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    return join(folder, path);
  };
  for (const [path, text] of [...Object.entries(allowed), ...refused.map((sample) => sample.slice(1))])
    writeFileSync(place(path), text);
  for (const path of [
    "package.json",
    "biome.json",
    ".gitignore",
    ".dependency-cruiser.js",
    "scripts/raw-sql.grit",
  ])
    copyFileSync(join(root, path), place(path));
  for (const path of ["packages/core", "packages/runtime", "apps/server"]) {
    copyFileSync(join(root, path, "package.json"), place(`${path}/package.json`));
    symlinkSync(join(folder, path), place(`node_modules/@dugout/${path.split("/")[1]}`));
  }

  const { scripts } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const env = { ...process.env, NO_COLOR: "1", PATH: `${root}/node_modules/.bin:${process.env.PATH}` };
  complaints = scripts.lint.split(" && ").flatMap((step: string) => {
    const command = step.startsWith("biome") ? `${step} --reporter=github --max-diagnostics=none` : step;
    const { status, stdout } = spawnSync(command, { cwd: folder, env, shell: true, encoding: "utf8" });
    expect(status, step).toBeGreaterThan(0);
    const found = /error (?:title=(?:lint\/\w+\/)?)?([\w-]+)(?:: |,file=\S*?)((?:apps|packages)\/[^\s,]+)/g;
    return [...stdout.matchAll(found)].map(([, rule, path]) => `${rule} ${path}`);
  });
});
afterAll(removeTemporaryFolders);

it.each(refused)("%s refuses %s", (rule, path) => {
  expect(complaints).toContain(`${rule} ${path}`);
});

it("allows imports downward, cycles of types, SQL in its places, and anything in a test", () => {
  const rules = new Set(refused.map(([rule]) => rule));
  const ofAllowed = complaints
    .map((line) => line.split(" "))
    .filter(([rule, path]) => rules.has(rule) && path in allowed);
  expect(ofAllowed).toEqual([]);
});
