import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { type Core, type Draft, perNode, type Run } from "../../kernel/index.ts";
import { headOf, newestIn } from "../files/snapshots.ts";
import { sharesIn } from "../sharing/shares.ts";
import { systemPromptAt } from "./system-prompt.ts";

/** The stored prompts that this node has seen lately, by id. */
const storedOf = perNode(() => new LRUCache<string, true>({ max: 500 }));

/** Fixes the memory that a starting run works from, and stores its system prompt, which it returns. */
export async function pinRun(draft: Draft, run: Run): Promise<string> {
  const { core, directory } = draft;
  const agent = directory.actor(run.agentId);
  const project = directory.project(agent.projectId as string);
  const head = await headOf(core);
  const text = await systemPromptAt(core, head, project, agent, run.kind);
  const promptId = hash("sha256", text);
  if (
    !storedOf(core).get(promptId) &&
    !(await core.db.prisma.systemPrompt.findUnique({ where: { id: promptId }, select: { id: true } }))
  ) {
    draft.insert("SystemPrompt", { id: promptId, text });
  }
  draft.steps.afterCommit(() => void storedOf(core).set(promptId, true));

  // A shared file may have changed since the project's own newest commit.
  const reachesOthers =
    run.projectId === directory.hq.id || sharesIn(head.tree, directory.project(run.projectId)).length > 0;
  const base = reachesOthers ? head.oid : newestIn(head, run.projectId);
  draft.insert("RunMemory", { id: run.id, promptId, base, seenChangeSeq: draft.sequence.events });
  draft.update("Run", run, { memoryCommit: newestIn(head, project.id) });
  return text;
}

/** Stores the prompt of a run whose host has added to it. That decides nothing, so it needs no project's turn. */
export async function extendPrompt(core: Core, run: Pick<Run, "id">, text: string): Promise<void> {
  const promptId = hash("sha256", text);
  if (!storedOf(core).get(promptId))
    await core.db.prisma.systemPrompt.createMany({ data: [{ id: promptId, text }], skipDuplicates: true });
  storedOf(core).set(promptId, true);
  await core.db.prisma.runMemory.updateMany({ where: { id: run.id }, data: { promptId } });
}

/** For a run that has started. */
export async function systemPromptOf(core: Core, run: Run): Promise<string> {
  return (await systemPromptsOf(core, [run.id]))[0] as string;
}

/** Exactly what each of these runs was given. Null for one that has not started. */
export async function systemPromptsOf(core: Core, runIds: readonly string[]): Promise<(string | null)[]> {
  const given = await core.db.byIds("RunMemory", runIds);
  const prompts = await core.db.byIds(
    "SystemPrompt",
    [...given.values()].map(({ promptId }) => promptId),
  );
  return runIds.map((id) => prompts.get(given.get(id)?.promptId ?? null)?.text ?? null);
}

/** The memory as it was when a run started. For the CEO and the Coach that is not `memoryCommit`, which is HQ's. */
export async function baseOfRun(core: Core, run: Pick<Run, "id">): Promise<string> {
  return (await core.db.prisma.runMemory.findUniqueOrThrow({ where: { id: run.id } })).base;
}
