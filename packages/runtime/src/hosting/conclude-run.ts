import { addComment } from "@dugout/core/board";
import {
  authenticate,
  type Caller,
  type Core,
  Refusal,
  type Run,
  storable,
  textLimits,
  write,
} from "@dugout/core/kernel";
import { type BegunRun, charactersCommented, type Ending, endRun, finishRun } from "@dugout/core/runs";
import { clip } from "../clip.ts";
import type { Outcome } from "../runtime.ts";

/** The length up to which last words after a comment are only a sign-off. */
const SIGN_OFF_CHARACTERS = 300;

/** Stores a turn's outcome, unless something else has ended the run. */
export async function concludeRun(
  core: Core,
  { run, token }: Pick<BegunRun, "run" | "token">,
  outcome: Outcome,
  masked: (text: string) => string,
): Promise<void> {
  const fit = (text: string, limit: number = textLimits.summary): string =>
    clip(storable(masked(text)).trim(), limit);
  if (outcome.status === "FAILED") return end(core, run, { ...outcome, error: fit(outcome.error) });
  if (outcome.status === "CANCELLED") return end(core, run, outcome);
  try {
    const caller = await authenticate(core, token);
    const words = outcome.status === "ANSWERED" ? outcome.answer : (outcome.note ?? "");
    if (outcome.status === "ANSWERED") await postAnswer(caller, run, fit(words, textLimits.comment));
    const status = outcome.status === "ANSWERED" ? "SUCCEEDED" : outcome.status;
    await finishRun(caller, { outcome: status, note: fit(words) || null });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await end(core, run, { status: "FAILED", failure: "attempt", error: error.message });
  }
}

/** An agent that has commented usually ends by saying the same again. Much longer words are the real answer. */
async function postAnswer(caller: Caller, run: Run, body: string): Promise<void> {
  if (!body || run.kind !== "WORK" || !run.taskId) return;
  const said = await charactersCommented(caller.core, run);
  if (said > 0 && body.length <= Math.max(SIGN_OFF_CHARACTERS, 2 * said)) return;
  await addComment(caller, { task: run.taskId, body });
}

function end(core: Core, { id, projectId }: Run, ending: Ending): Promise<void> {
  return write(core, projectId, async (draft) => {
    const run = await draft.run(id);
    if (run.status === "RUNNING") await endRun(draft, run, ending);
  });
}
