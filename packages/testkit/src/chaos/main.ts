// npm run chaos -- [--kills 100] [--seed 1] [--slow-disk]
import { parseArgs } from "node:util";
import { useSlowDisk } from "../slow-disk.ts";
import { chaos } from "./chaos.ts";

const { values } = parseArgs({
  options: {
    kills: { type: "string", default: "100" },
    seed: { type: "string", default: String(Date.now() % 1_000_000) },
    "slow-disk": { type: "boolean", default: false },
  },
});
if (values["slow-disk"]) await useSlowDisk();
console.log(`${values.kills} kills, seed ${values.seed}${values["slow-disk"] ? ", on the slow disk" : ""}`);
console.log(
  "Nothing was lost or done twice:",
  await chaos({ kills: Number(values.kills), seed: Number(values.seed) }),
);
