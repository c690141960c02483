import { authenticate, parseInput, write } from "@dugout/core/kernel";
import { armInput, findCase, queueReplays, resolveSetup, stopReplays } from "@dugout/core/trials";
import { expect, vi } from "vitest";
import type { Client } from "./client.ts";
import type { TestDugout } from "./dugout.ts";
import { settled } from "./models.ts";
import { call, type ScriptedProvider, type Step } from "./provider.ts";

export const REPLAY =
  "id kind status outcome reason model tokens judgeTokens writes { title text } diff commandOutput log { text }";
export const CASE = `id state problem criterion command rule { id } checks { ${REPLAY} }`;
export const CENTS = "Give every amount in cents.";

/** A judge that passes the work if its JSON matches. */
export function judgeBy(pattern: RegExp): Step {
  return ({ briefing }) => {
    const passes = pattern.test(JSON.stringify(JSON.parse(briefing).work));
    return JSON.stringify({
      reason: `It ${passes ? "has" : "lacks"} ${pattern}.`,
      verdict: passes ? "PASS" : "FAIL",
    });
  };
}

/** Waits until a case's checks have ended. */
export async function settledCase(client: Client, id: string): Promise<any> {
  const read = () => client.ask(`query ($id: ID!) { case(id: $id) { ${CASE} } }`, { id });
  await vi.waitUntil(async () => (await read()).state !== "CHECKING", { timeout: 60_000, interval: 25 });
  return read();
}

export async function checkedCase({ admin }: Pick<TestDugout, "admin">, input: object): Promise<any> {
  return settledCase(admin, (await admin.mutate("createCase", input, "id")).id);
}

/**
 * A task whose engineer says "3 dollars" unless its prompt has `CENTS`, and has done so. The judge wants "300 cents".
 * Returns the task's key and the case, which counts.
 */
export async function dollarsCase(dugout: TestDugout, provider: ScriptedProvider, project: string) {
  const { key } = await dugout.admin.createTask({ project, assignee: "engineer", status: "BACKLOG" });
  provider.judge = judgeBy(/300 cents/);
  provider.script({ agent: "engineer", task: key }, ({ system }) =>
    call("add_comment", { body: system.includes(CENTS) ? "It is 300 cents." : "It is 3 dollars." }),
  );
  await dugout.admin.updateTask(key, { status: "TODO" });
  const [run] = await settled(dugout, key);
  return {
    task: key,
    run,
    case: await checkedCase(dugout, { run: run.id, criterion: "The amount is in cents." }),
  };
}

/** Queues replays outside any trial. `arm` is a `TrialArmInput`. Returns their ids. */
export async function queueReplay(
  dugout: TestDugout,
  caseId: string,
  arm: object = {},
  times = 1,
): Promise<string[]> {
  const caller = await authenticate(dugout.core, dugout.admin.token);
  const tried = await findCase(caller, caseId);
  const setup = await resolveSetup(
    caller,
    caller.viewer.directory.project(tried.projectId),
    parseInput(armInput, arm),
  );
  const orders = Array.from({ length: times }, () => ({ case: tried, setup }));
  return (await write(caller, tried.projectId, (draft) => queueReplays(draft, orders))).map(({ id }) => id);
}

export function readReplay({ admin }: Pick<TestDugout, "admin">, id: string): Promise<any> {
  return admin.ask(`query ($id: ID!) { replay(id: $id) { ${REPLAY} } }`, { id });
}

export async function endedReplay(dugout: Pick<TestDugout, "admin">, id: string): Promise<any> {
  await expect.poll(async () => (await readReplay(dugout, id)).status).toMatch(/ENDED|STOPPED/);
  return readReplay(dugout, id);
}

export async function replay(dugout: TestDugout, caseId: string, arm: object = {}): Promise<any> {
  const [id] = await queueReplay(dugout, caseId, arm);
  return endedReplay(dugout, id as string);
}

export async function stopReplay({ core }: TestDugout, id: string): Promise<void> {
  const { projectId } = await core.db.prisma.replay.findUniqueOrThrow({ where: { id } });
  await write(core, projectId, (draft) => stopReplays(draft, { id }));
}
