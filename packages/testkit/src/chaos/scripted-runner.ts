import { setTimeout as delay } from "node:timers/promises";
import { Runner } from "@dugout/client";
import type { Client } from "../client.ts";
import { pairRunner } from "../runners.ts";

/**
 * Pairs a runner for an agent. Each of its processes is ousted by the next, through the other node and without a word
 * of its own, as after a kill. `started` gets the id of each run that a process begins.
 */
export async function scriptedRunner(admins: Client[], agent: { id: string }, started: string[]) {
  const [admin] = admins;
  const paired = await pairRunner({ url: admin.server.url, admin } as never, admin);
  await paired.give(agent);
  await paired.connect();

  return async (ousting: AbortSignal, signal: AbortSignal): Promise<void> => {
    const processes: Promise<void>[] = [];
    const start = () => {
      const { url } = admins[processes.length % admins.length].server;
      const process = new Runner({ url, token: paired.token, onError() {} })
        .work(
          async (run) => {
            started.push(run.id);
            await delay(100);
            await run.updateTask({ status: "DONE" });
          },
          { machine: "A laptop", programs: paired.programs as never, signal },
        )
        .catch((error) => {
          if (error.code !== "CONFLICT") throw error;
        });
      process.catch(() => {});
      processes.push(process);
    };
    do start();
    while (await delay(2500, true, { signal: ousting }).catch(() => false));
    await Promise.all(processes);
  };
}
