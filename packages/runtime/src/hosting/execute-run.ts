import { accessOf, type ModelAccess, recordFault } from "@dugout/core/credentials";
import {
  authenticate,
  type Caller,
  type Core,
  type Credential,
  outageOf,
  Refusal,
  temporaryFolderFault,
} from "@dugout/core/kernel";
import { type BegunRun, handOver, keepBriefing, maskFor } from "@dugout/core/runs";
import { keepCode } from "@dugout/core/trials";
import { factsOf } from "../model/model-facts.ts";
import { type Books, type Outcome, RunFailure, type Turn } from "../runtime.ts";
import { boardTools } from "../tools/catalogue.ts";
import { heedingNews } from "../tools/heed-news.ts";
import type { Tool } from "../tools/tool.ts";
import { concludeRun } from "./conclude-run.ts";
import { Interruption } from "./interruption.ts";
import { RunReporter } from "./run-reporter.ts";
import { equip, runtimeFor } from "./runtimes.ts";

/** Takes a run that has begun to its end, whatever happens on the way. */
export async function executeRun(
  core: Core,
  begun: BegunRun,
  shutdown: AbortSignal,
  books?: Books,
): Promise<Outcome> {
  const interruption = new Interruption(core, begun.run, shutdown);
  let reporter: RunReporter | undefined;
  let outcome: Outcome;
  try {
    const caller = await authenticate(core, begun.token);
    const turn = await prepare(caller, begun, interruption, books);
    reporter = turn.reporter;
    outcome = await takeTurn(caller, turn, interruption, books);
  } catch (error) {
    outcome = interruption.outcome ?? failureOf(core, error);
  } finally {
    interruption.close();
  }
  await reporter?.flushed();
  await concludeRun(core, begun, outcome, (text) => reporter?.masked(text) ?? text);
  return outcome;
}

async function prepare(
  caller: Caller,
  begun: BegunRun,
  interruption: Interruption,
  books: Books | undefined,
): Promise<Turn & { reporter: RunReporter }> {
  const { core, viewer } = caller;
  const { run, task } = begun;
  const credential = viewer.directory.credentials.get(run.credentialId ?? "");
  if (!credential) throw new RunFailure("Its credential was deleted.", "credential");
  const access = await accessFor(core, credential, run.model ?? credential.model);
  const mask = await maskFor(core, viewer.directory, run);
  const reporter = new RunReporter(
    caller,
    mask,
    factsOf(credential, access).costOf,
    () => interruption.checked,
    books,
  );

  // The run is ended only once its equipment has been put away, so that the next agent finds its work.
  const tools = boardTools(caller, task, async (_, finishing) => interruption.finish(finishing));
  const inStep = (tool: Tool): Tool => ({
    ...tool,
    async call(input) {
      await reporter.flushed();
      return tool.call(input).finally(() => interruption.checked);
    },
  });
  return {
    core,
    claim: await handOver(core, begun),
    agent: viewer.actor,
    project: viewer.directory.project(run.projectId),
    task,
    credential,
    access,
    tools: tools.map(inStep),
    signal: interruption.signal,
    fail: (error) => interruption.finish({ outcome: "FAILED", note: error }),
    reporter,
  };
}

async function accessFor(core: Core, credential: Credential, model: string): Promise<ModelAccess> {
  try {
    return accessOf(core, credential, model);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await recordFault(core, credential, error.message);
    throw new RunFailure(error.message, "credential");
  }
}

async function takeTurn(
  caller: Caller,
  turn: Turn,
  interruption: Interruption,
  books: Books | undefined,
): Promise<Outcome> {
  const runtime = await runtimeFor(turn.agent);
  turn.signal.throwIfAborted();
  const equipment = await equip(turn);
  let outcome: Outcome;
  let keepEnd: (() => Promise<void>) | undefined;
  try {
    keepEnd = await keepCode(turn.core, turn.claim.run, turn.task);
    turn.tools = [...turn.tools, ...(equipment?.tools ?? [])].map((tool) => heedingNews(caller, tool));
    if (equipment?.briefing) {
      turn.claim.briefing += `\n\n${equipment.briefing}`;
      await keepBriefing(turn.core, turn.claim.run, turn.claim.briefing);
    }
    outcome = await runtime(turn);
    outcome = interruption.outcome ?? outcome;
  } catch (error) {
    outcome = interruption.outcome ?? failureOf(turn.core, error);
  }
  books?.turnEnded();
  try {
    await equipment?.close();
    await keepEnd?.();
  } catch (error) {
    return failureOf(turn.core, error);
  }
  return outcome;
}

function failureOf(core: Core, error: unknown): Outcome {
  if (error instanceof RunFailure) return { status: "FAILED", failure: error.failure, error: error.message };
  if (error instanceof Refusal) return { status: "FAILED", failure: "attempt", error: error.message };
  if (outageOf(error))
    return { status: "FAILED", failure: "outage", error: "The database was out of service." };
  core.log.error({ err: error }, "a run failed");
  const cause = temporaryFolderFault(error) ?? "The server met an error. Its log has the cause.";
  return { status: "FAILED", failure: "attempt", error: cause };
}
