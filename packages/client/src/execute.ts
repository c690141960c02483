import { randomUUID } from "node:crypto";
import type { ResultOf } from "gql.tada";
import type { claimFields } from "./claim.ts";
import type { Connection } from "./connection.ts";
import { DugoutError, hasCode } from "./error.ts";
import { graphql } from "./graphql.ts";
import { Reporter } from "./reporter.ts";
import type { Run } from "./run.ts";
import type { Socket } from "./socket.ts";
import { addComment, createTask, editComment, updateTask } from "./task-documents.ts";

type Claim = ResultOf<typeof claimFields>;

const NOTE_CHARACTERS = 20_000;
const runEnded = graphql("subscription ($run: ID!) { runEnded(run: $run) { status note error } }");
const finishRun = graphql(
  "mutation ($outcome: RunOutcome!, $note: String) { finishRun(outcome: $outcome, note: $note) { id } }",
);

/** Keeps a claimed run alive for as long as its handler works, and finishes it. Throws what the handler threw. */
export async function execute(
  agent: { connection: Connection; socket: Socket; signal?: AbortSignal | undefined },
  claim: Claim,
  handler: (run: Run) => unknown,
): Promise<void> {
  const connection = agent.connection.withToken(claim.token);
  const over = new AbortController();
  const end = (why = "The run has ended."): void => over.abort(new DugoutError("UNAUTHENTICATED", why));
  const interrupted = new AbortController();
  const interrupt = (): void => interrupted.abort(over.signal.reason ?? new Error("The worker shut down."));
  for (const cause of [over.signal, agent.signal]) cause?.addEventListener("abort", interrupt);
  if (agent.signal?.aborted) interrupt();

  const reporter = new Reporter(connection, interrupted.signal, end);
  const renewal = setInterval(() => reporter.renewLease(), (claim.leaseSeconds * 1000) / 3);
  over.signal.addEventListener("abort", () => clearInterval(renewal));
  const watching = (async (): Promise<void> => {
    for await (const result of agent.socket.subscribe(runEnded, () => ({ run: claim.run.id }), over.signal)) {
      const { status, note, error } = result.runEnded;
      end(`The run has ended as ${status}. ${note ?? error ?? ""}`.trim());
    }
    // A watch that is refused may mean that the run has ended, which a renewal finds out.
  })().catch(() => void (over.signal.aborted || reporter.renewLease()));

  const run = runOf(claim, { connection, reporter, signal: interrupted.signal, over: over.signal, end });
  try {
    await handler(run);
    await run.finish("SUCCEEDED");
  } catch (error) {
    if (over.signal.aborted) return;
    const why = interrupted.signal.aborted ? interrupted.signal.reason : error;
    await run.finish("FAILED", why instanceof Error ? why.message : String(why));
    // A handler that only noticed the end of its run, or of the worker, has nothing to tell.
    if (!hasCode(error, "UNAUTHENTICATED") && !agent.signal?.aborted) throw error;
  } finally {
    end();
    agent.signal?.removeEventListener("abort", interrupt);
    await watching;
  }
}

function runOf(
  { run, token, systemPrompt, briefing }: Claim,
  parts: { connection: Connection; reporter: Reporter; signal: AbortSignal; over: AbortSignal; end(): void },
): Run {
  const { connection, reporter, signal, over, end } = parts;
  const named = (task: string | undefined): string => {
    const reference = task ?? run.task?.id;
    if (!reference) throw new DugoutError("BAD_INPUT", "This run is on no task. Name one with `task`.");
    return reference;
  };
  return {
    ...run,
    ...{ token, systemPrompt, briefing, signal },
    get handBack() {
      return reporter.handBack === undefined ? (run.task?.handBack ?? null) : reporter.handBack;
    },
    log: (...lines) => reporter.log(lines),
    use: (usage) => reporter.use(usage),
    request: (document, variables) => connection.once(document, variables),
    async comment(body, { task, replyTo } = {}) {
      const input = { task: named(task), body, replyTo, idempotencyKey: randomUUID() };
      return (await connection.persistently(addComment, { input }, signal)).addComment;
    },
    async editComment(comment, body) {
      await connection.persistently(editComment, { comment, body }, signal);
    },
    async updateTask(changes) {
      const input = { ...changes, task: named(changes.task) };
      return (await connection.persistently(updateTask, { input }, signal)).updateTask;
    },
    async createTask(task) {
      const input = { ...task, project: task.project ?? run.project.key, idempotencyKey: randomUUID() };
      return (await connection.persistently(createTask, { input }, signal)).createTask;
    },
    async finish(outcome, note) {
      await reporter.flushed();
      if (over.aborted) return;
      await connection
        .persistently(finishRun, { outcome, note: note?.slice(0, NOTE_CHARACTERS) }, signal)
        .catch((error) => {
          if (!hasCode(error, "UNAUTHENTICATED")) throw error;
        });
      end();
    },
  };
}
