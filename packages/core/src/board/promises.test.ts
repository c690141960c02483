import { setTimeout as delay } from "node:timers/promises";
import { moves } from "@dugout/testkit/board-model/moves";
import { overridden, quiet, untrue } from "@dugout/testkit/board-model/promises";
import { World } from "@dugout/testkit/board-model/world";
import { TestDugout } from "@dugout/testkit/dugout";
import fc from "fast-check";
import { expect, it } from "vitest";
import { findQuietTasks } from "../schedule/quiet-tasks.ts";

// BOARD_GAMES=400 plays 100,000 steps. BOARD_SEED gives the first game's seed, and BOARD_SHRINK=1 shortens a game that fails.
const STEPS = 250;
const SHRINK = Boolean(process.env.BOARD_SHRINK);
const first = Number(process.env.BOARD_SEED ?? 1);
const seeds = Array.from({ length: Number(process.env.BOARD_GAMES ?? 3) }, (_, index) => first + index);

const step = fc.record({
  move: fc.oneof(
    ...Object.entries(moves).map(([name, { weight }]) => ({ weight, arbitrary: fc.constant(name) })),
  ),
  dice: fc.noShrink(fc.noBias(fc.array(fc.nat(9999), { minLength: 12, maxLength: 12 }))),
});
const game = fc.array(step, { minLength: SHRINK ? 0 : 10 * STEPS, maxLength: 10 * STEPS, size: "max" });

/** False where the move had nothing to act on. */
async function play(world: World, { move, dice }): Promise<boolean> {
  const [before, told, rolls] = [world.view, world.story.length, [...dice]];
  await moves[move].play(world, (options) => options[(rolls.pop() ?? 0) % options.length]);
  if (world.story.length === told) return false;
  await world.look({ asBoth: moves[move].by === "time" });
  expect(overridden(world, before, moves[move].by === "person")).toEqual([]);

  const passed = { sweep: moves[move].by === "time", heartbeat: move === "heartbeat" || move === "day" };
  const faults = () => [...quiet(world, passed), ...untrue(world)];
  if (faults().length > 0) await world.look({ asBoth: true });
  // Branches are followed in the background, which can fall between the reads of one look.
  if (faults().length > 0) await delay(500).then(() => world.look({ asBoth: true }));
  expect(faults()).toEqual([]);
  const { core } = world.dugout.server;
  if (passed.heartbeat) expect(await findQuietTasks(core.db, await core.directories.fresh())).toEqual([]);
  return true;
}

it.each(seeds)(
  "keeps what people decided, and lets no task go quiet, whatever people and agents do (seed %i)",
  (seed) =>
    fc.assert(
      fc.asyncProperty(fc.noBias(game), async (steps) => {
        const dugout = await new TestDugout().start();
        const world = await new World(dugout).start();
        try {
          let played = 0;
          for (const each of steps) if (played < STEPS && (await play(world, each))) played++;
          if (!SHRINK) expect(played).toBe(STEPS);
        } catch (error) {
          throw new Error(`${error.message}\n${JSON.stringify(error.actual)}\n\n${world.story.join("\n")}`);
        } finally {
          await dugout.stop();
        }
      }),
      {
        seed,
        numRuns: 1,
        endOnFailure: !SHRINK,
        reporter({ failed, errorInstance }) {
          if (failed) throw errorInstance;
        },
      },
    ),
  600_000,
);
