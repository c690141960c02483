import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { type Core, type Draft, perNode, type Run, type RunMemory } from "../../kernel/index.ts";
import { sql } from "../../kernel/store/sql.ts";
import { headOf, newestIn } from "../files/snapshots.ts";
import { systemPromptAt } from "./system-prompt.ts";

/** The stored prompts that this node has seen lately, by id. */
const storedOf = perNode(() => new LRUCache<string, true>({ max: 500 }));
const justPinned = new WeakMap<Run, string>();

/** Fixes the memory that a starting run works from, and keeps its system prompt. */
export async function pinRun(draft: Draft, run: Run): Promise<void> {
  const { core, directory } = draft;
  const agent = directory.actor(run.agentId);
  const project = directory.project(agent.projectId as string);
  const head = await headOf(core);
  const text = await systemPromptAt(core, head, project, agent);
  const promptId = hash("sha256", text);
  if (
    !storedOf(core).get(promptId) &&
    !(await core.db.first(sql`SELECT 1 FROM "SystemPrompt" WHERE id = ${promptId}`))
  ) {
    draft.insert("SystemPrompt", { id: promptId, text });
  }
  draft.steps.afterCommit(() => void storedOf(core).set(promptId, true));

  const base = run.projectId === directory.hq.id ? head.oid : newestIn(head, run.projectId);
  draft.insert("RunMemory", { id: run.id, promptId, base, seenChangeSeq: draft.sequence.events });
  draft.update("Run", run, { memoryCommit: newestIn(head, project.id) });
  justPinned.set(run, text);
}

/** For a run that has started. */
export async function systemPromptOf(core: Core, run: Run): Promise<string> {
  return justPinned.get(run) ?? ((await systemPromptsOf(core, [run.id]))[0] as string);
}

/** Exactly what each of these runs was given. Null for one that has not started. */
export async function systemPromptsOf(core: Core, runIds: readonly string[]): Promise<(string | null)[]> {
  const rows = await core.db.query<{ id: string; text: string }>(sql`
    SELECT run.id, text FROM "RunMemory" run JOIN "SystemPrompt" prompt ON prompt.id = run."promptId"
    WHERE run.id = ANY(${runIds})`);
  const texts = new Map(rows.map(({ id, text }) => [id, text]));
  return runIds.map((id) => texts.get(id) ?? null);
}

/** The memory as it was when a run started. For the CEO and the Coach that is not `memoryCommit`, which is HQ's. */
export async function baseOfRun(core: Core, run: Pick<Run, "id">): Promise<string> {
  return ((await core.db.first<RunMemory>(sql`SELECT * FROM "RunMemory" WHERE id = ${run.id}`)) as RunMemory)
    .base;
}
