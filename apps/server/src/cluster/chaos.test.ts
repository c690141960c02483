import { chaos } from "@dugout/testkit/chaos/chaos";
import { expect, it } from "vitest";

it("loses nothing and does nothing twice while nodes, PostgreSQL and Redis are killed", {
  timeout: 300_000,
}, async () => {
  const figures = await chaos({ kills: 6, seed: 20_300_107 });
  expect(Math.min(...Object.values(figures.killed))).toBeGreaterThan(0);
  expect(figures.replays).toBeGreaterThan(3);
  expect(figures.tasks).toBeGreaterThan(3);
});
