import { defineConfig } from "vitest/config";

export default defineConfig({
  // One copy of graphql, the one that Node gives the libraries.
  resolve: { alias: [{ find: /^graphql$/, replacement: "graphql/index.js" }] },
  test: {
    include: ["{apps,packages}/*/src/**/*.test.ts", "{scripts,examples,docs}/**/*.test.ts"],
    globalSetup: "packages/testkit/src/cluster.ts",
    // Each file has its own server and database, so loading the code once for each worker is safe.
    isolate: false,
    // One more than the two cores that CI has, since a test often waits for a program.
    maxWorkers: 3,
    // The servers under test make much short-lived garbage, and each runs the same code again.
    execArgv: [
      "--max-semi-space-size=64",
      "--initial-old-space-size=512",
      "--no-flush-bytecode",
      "--no-lazy-feedback-allocation",
    ],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 60 } },
  },
});
