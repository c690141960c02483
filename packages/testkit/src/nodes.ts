import { type StartedCommand, startCommand } from "./command.ts";

export const NODE_SECRET_KEY = "one secret key for all the nodes of a test";

/** The real command as one node of several. Its port and data directory stay the same when it is started again. */
export async function startNode(
  env: Record<string, string>,
  earlier?: StartedCommand,
): Promise<StartedCommand> {
  return startCommand({
    env: { DUGOUT_SECRET_KEY: NODE_SECRET_KEY, ...env },
    ...(earlier && { dataDir: earlier.dataDir, args: ["--port", new URL(earlier.url).port] }),
  });
}
