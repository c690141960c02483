import type { Caller } from "../access/viewer.ts";
import type { Core } from "../core.ts";
import { changesDirectory } from "../directory/read-directory.ts";
import { Refusal } from "../errors.ts";
import type { FollowUps } from "../reaction-types.ts";
import { unmetered } from "../store/read-meter.ts";
import type { FollowUp } from "../store/rows.ts";
import type { CallerDraft, Draft } from "./draft.ts";
import { type Attempt, type Decided, type Handler, type Outcome, takeTurn } from "./take-turn.ts";
import { writerOf } from "./writer.ts";

const OPTIMISTIC_ATTEMPTS = 2;
export const MAX_ATTEMPTS = 30;

/**
 * The one way to change a project. `handler` decides on what it reads, and its effects are applied in one statement,
 * with those of other writes that wait, if the project and the directory have not moved since; otherwise it decides again.
 * Pass the core in place of a caller where the server itself acts.
 */
export async function write<T>(by: Caller | Core, projectId: string, handler: Handler<T>): Promise<T> {
  const caller = "viewer" in by ? by : null;
  const core = "viewer" in by ? by.core : by;
  // Its statement may be other requests' too, and must not be cut off for what this one has read.
  const outcome = await unmetered(() => decideAndStore(core, caller, projectId, handler));
  if ("error" in outcome) {
    await outcome.draft.steps.runOnRefusal();
    throw outcome.error;
  }
  await announce(outcome.draft, caller);
  return outcome.value;
}

async function decideAndStore<T>(
  core: Core,
  caller: Caller | null,
  projectId: string,
  handler: Handler<T>,
): Promise<Outcome<T>> {
  const writer = writerOf(core, projectId);
  let alone = false;
  for (let tried = 0; ; tried++) {
    const attempt: Attempt<T> = { core, caller, writer, handler, again: tried > 0, alone };
    const { outcome, ended } = await inTurn(attempt, tried);
    const ending = await ended;
    if (ending.is === "stored") return outcome;
    if (ending.is === "failed" || tried === MAX_ATTEMPTS) throw ending.error;
    alone = ending.is === "spoilt" || tried + 1 >= OPTIMISTIC_ATTEMPTS;
  }
}

/** The last of the writes that want the turn sends their group, so a write that is alone waits for nothing. */
function inTurn<T>(attempt: Attempt<T>, priority: number): Promise<Decided<T>> {
  const { writer } = attempt;
  writer.queued++;
  return writer.turn.runExclusive(async () => {
    try {
      return await takeTurn(attempt);
    } finally {
      if (--writer.queued === 0) writer.open?.send();
    }
  }, priority);
}

/** The write stands by now, so nothing that fails here may fail the caller. */
export async function announce(draft: Draft, caller: Caller | null): Promise<void> {
  const { core, outbox } = draft;
  draft.steps.runAfterCommit();
  for (const [topic, ids] of outbox.signals) core.signals.publish(topic, [...ids]);
  if (changesDirectory(draft.effects)) {
    await announceDirectory(core, caller).catch((err) => {
      if (!(err instanceof Refusal)) core.log.error({ err }, "could not read the changed directory");
    });
  }
  for (const followUp of draft.findAdded("FollowUp", {})) await carryOut(core, followUp);
}

async function announceDirectory(core: Core, caller: Caller | null): Promise<void> {
  const directory = await core.directories.fresh();
  core.signals.publish("directory");
  if (caller) caller.viewer = await caller.viewer.recheck(directory);
}

/** Carries out the follow-ups whose first try failed or never came. Those of a newer version are left to its nodes. */
export async function finishFollowUps(core: Core): Promise<void> {
  const where = { kind: { in: Object.keys(core.reactions.followUps) } };
  for (const followUp of await core.db.prisma.followUp.findMany({ where, orderBy: { id: "asc" } })) {
    await carryOut(core, followUp);
  }
}

/** The write that does it also deletes it, so it applies once however many nodes try. */
async function carryOut(core: Core, { id, projectId, kind, data }: FollowUp): Promise<void> {
  const handle = core.reactions.followUps[kind as keyof FollowUps];
  await write(core, projectId, async (draft) => {
    if (!(await draft.row("FollowUp", id))) return;
    draft.delete("FollowUp", { id });
    await handle(draft, data as never);
  }).catch((err) => core.log.warn({ err, kind }, "a follow-up failed, and is left for the sweep"));
}

/** Refuses as the write would, and applies nothing. For a check before a step that cannot be undone. */
export async function rehearse(
  by: Caller,
  projectId: string,
  handler: (draft: CallerDraft) => unknown,
): Promise<void> {
  const passed = Symbol();
  await write(by, projectId, async (draft) => {
    await handler(draft as CallerDraft);
    throw passed;
  }).catch((error) => {
    if (error !== passed) throw error;
  });
}
