// npm run bench -- [suite…] [--peer] [--quick] [--slow-disk]. Each other file in this folder is a suite.
import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import { useSlowDisk } from "@dugout/testkit/slow-disk";
import { Bench } from "./harness/bench.ts";

const { values, positionals } = parseArgs({
  options: {
    peer: { type: "boolean", default: false },
    quick: { type: "boolean", default: false },
    "slow-disk": { type: "boolean", default: false },
  },
  allowPositionals: true,
});
const suites = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(".ts") && file !== "run.ts")
  .map((file) => file.slice(0, -3));
const unknown = positionals.find((name) => !suites.includes(name));
if (unknown) {
  console.error(`There is no suite "${unknown}". Choose from ${suites.join(", ")}.`);
  process.exit(1);
}

console.log(`${availableParallelism()} cores (${cpus()[0]?.model}), Node ${process.version}`);
if (values["slow-disk"]) {
  await useSlowDisk();
  console.log("On the slow disk, which adds 3 ms to each fdatasync of PostgreSQL");
}
for (const name of positionals.length > 0 ? positionals : suites) {
  console.log(`\n## ${name}\n`);
  const bench = new Bench(values);
  try {
    await (await import(`./${name}.ts`)).default(bench);
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  } finally {
    await bench.cleanUp();
  }
}
