import type { ResultOf } from "gql.tada";
import { runFields } from "./claim.ts";
import type { Connection } from "./connection.ts";
import { hasCode } from "./error.ts";
import { execute } from "./execute.ts";
import { graphql } from "./graphql.ts";
import type { Run, RunnerHandler, RunnerRun } from "./run.ts";
import { Socket } from "./socket.ts";

export const claimRunnerRun = graphql(`mutation ($run: ID!, $session: String!, $key: String!) {
  claim: claimRunnerRun(run: $run, session: $session, idempotencyKey: $key) {
    token leaseSeconds systemPrompt briefing agent { id handle program model }
  }
}`);
const readRun = graphql("query ($id: ID!) { run(id: $id) { kind ...RunFields } }", [runFields]);
const interruptRun = graphql(`mutation ($note: String, $usageLimit: Boolean, $resetsAt: DateTime) {
  interruptRun(note: $note, usageLimit: $usageLimit, resetsAt: $resetsAt) { id }
}`);

const NOTE_CHARACTERS = 2000;

function unlessEnded(error: unknown): undefined {
  if (!hasCode(error, "UNAUTHENTICATED")) throw error;
}

/** A runner's token reads nothing of the board, so all from here on is done with the run's. */
export async function executeOnRunner(
  runner: { connection: Connection; signal: AbortSignal },
  id: string,
  { agent, ...claim }: ResultOf<typeof claimRunnerRun>["claim"],
  handler: RunnerHandler,
): Promise<void> {
  const { signal } = runner;
  const connection = runner.connection.withToken(claim.token);
  const found = await connection.persistently(readRun, { id }, signal).catch(unlessEnded);
  if (!found) return;

  await execute(
    { connection, socket: new Socket(connection), signal },
    { ...claim, run: found.run },
    async (run) => {
      const interrupt = async (
        note: string | undefined,
        limit: { usageLimit?: true; resetsAt?: string } = {},
      ): Promise<void> => {
        await run.log();
        await connection
          .persistently(interruptRun, { note: note?.slice(0, NOTE_CHARACTERS), ...limit }, signal)
          .catch(unlessEnded);
      };
      const own: Omit<RunnerRun, keyof Run> = {
        kind: found.run.kind,
        agent: { id: agent.id, handle: agent.handle },
        program: agent.program,
        model: agent.model,
        limitReached: (resetsAt, note) =>
          interrupt(note, { usageLimit: true, ...(resetsAt && { resetsAt: resetsAt.toISOString() }) }),
        interrupted: (note) => interrupt(note),
      };
      try {
        // Assigned and not spread, since `handBack` is a getter.
        await handler(Object.assign(run, own));
      } finally {
        if (signal.aborted) await interrupt("The runner was stopped.");
      }
    },
  );
}
