import { join } from "node:path";
import { defineConfig } from "vitest/config";
import base from "../../vitest.config.ts";

export default defineConfig(({ mode }) => ({
  ...base,
  root: join(import.meta.dirname, "../.."),
  test: {
    ...base.test,
    include: [mode === "screenshots" ? "apps/web/scripts/screenshots.ts" : "apps/web/test/*.spec.ts"],
  },
}));
