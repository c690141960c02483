import { correctedSchedule } from "../board/index.ts";
import { type Core, giveWay, type Project, perNode, type Task } from "../kernel/index.ts";

type Schedule = Pick<Task, "id" | "cadence" | "cadenceSince" | "nextRoundAt">;

/** By project, the schedules that this node found right at its last look. They stay right while the clock goes forward. */
const foundRightOf = perNode(() => new Map<string, { at: Date; schedules: Set<string> }>());

/** The standing tasks whose next round was worked out while the clock was far ahead. */
export async function withWrongSchedule(core: Core, project: Project, tasks: Schedule[]): Promise<string[]> {
  const now = core.clock.now();
  const last = foundRightOf(core).get(project.id);
  const known = last && last.at <= now ? last.schedules : undefined;
  const right = new Set<string>();
  const wrong: string[] = [];
  for (const task of tasks) {
    const key = `${project.timeZone} ${task.cadence} ${task.cadenceSince?.getTime()} ${task.nextRoundAt?.getTime()}`;
    // A cron line in a time zone takes almost half a millisecond.
    if (known?.has(key) || !correctedSchedule(task, project.timeZone, now)) right.add(key);
    else wrong.push(task.id);
    await giveWay();
  }
  foundRightOf(core).set(project.id, { at: now, schedules: right });
  return wrong;
}
