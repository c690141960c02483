import { configDefaults, defineConfig } from "vitest/config";
import base, { longTests } from "./vitest.config.ts";

export default defineConfig({
  ...base,
  test: { ...base.test, include: longTests, exclude: configDefaults.exclude },
});
