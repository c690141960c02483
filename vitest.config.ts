import { defineConfig } from "vitest/config";

export default defineConfig({
  // One copy of graphql, the one that Node gives the libraries.
  resolve: { alias: [{ find: /^graphql$/, replacement: "graphql/index.js" }] },
  test: {
    include: ["{apps,packages}/*/src/**/*.test.ts", "{scripts,examples,docs}/**/*.test.ts"],
    globalSetup: "packages/testkit/src/cluster.ts",
    // Each file has its own server and database, so loading the code once for each worker is safe.
    isolate: false,
    maxWorkers: 2,
    // The servers under test make much short-lived garbage, and each runs the same code again. A larger heap than this
    // makes every program that a test starts slower to fork.
    execArgv: ["--max-semi-space-size=32", "--heap-growing-percent=80", "--no-flush-bytecode"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 60 } },
  },
});
