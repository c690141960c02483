import { join } from "node:path";

const locations = {
  eval: "packages/eval/data",
  migrations: "prisma/migrations",
  "memory-repo": "memory-repo",
  web: "apps/web/out",
};

// The package keeps the checkout's layout, and its bundle lies flat in dist/.
const root = join(import.meta.dirname, import.meta.filename.endsWith(".ts") ? "../../.." : "..");

/** A folder that ships with Dugout. */
export function assetPath(name: keyof typeof locations): string {
  return join(root, locations[name]);
}
