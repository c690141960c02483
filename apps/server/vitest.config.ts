import { join } from "node:path";
import { defineConfig } from "vitest/config";
import base from "../../vitest.config.ts";

// Apart from `npm test`, because only an admin of the machine can install PgBouncer.
export default defineConfig({
  ...base,
  root: join(import.meta.dirname, "../.."),
  test: { ...base.test, include: ["apps/server/test/*.spec.ts"] },
});
