import type { Actor, Project } from "@dugout/core/kernel";
import {
  agentFolder,
  fileAt,
  type MemoryState,
  promptPath,
  readRules,
  systemPromptAt,
} from "@dugout/core/memory";
import { projectOfAgent } from "@dugout/core/team";
import { builder, type Context } from "../builder.ts";
import { LearnedRuleType } from "../memory/learned-rule.ts";
import { MemoryFileType } from "../memory/memory-file.ts";
import { loadHead } from "../memory/project-memory.ts";
import { AgentType, canSee } from "./agent.ts";

/** Null for a retired agent too: its handle, and so its folder, may be another's by now. */
async function ofMemory<T>(
  context: Context,
  agent: Actor,
  read: (memory: MemoryState, project: Project) => T | Promise<T>,
): Promise<T | null> {
  if (agent.retiredAt || !canSee(context, agent)) return null;
  return read(await loadHead(context, "head"), projectOfAgent(context.viewer.directory, agent));
}

builder.objectFields(AgentType, (t) => ({
  folder: t.string({
    nullable: true,
    description: "Its folder in the memory.",
    resolve: (agent, _, context) =>
      canSee(context, agent) ? agentFolder(projectOfAgent(context.viewer.directory, agent), agent) : null,
  }),
  prompt: t.field({
    type: MemoryFileType,
    nullable: true,
    description: "The agent's own instructions.",
    resolve: (agent, _, context) =>
      ofMemory(context, agent, (memory, project) => fileAt(memory, promptPath(project, agent))),
  }),
  learnedRules: t.field({
    type: [LearnedRuleType],
    nullable: true,
    resolve: (agent, _, context) =>
      ofMemory(context, agent, (memory, project) => readRules(context.core, memory, project, agent)),
  }),
  systemPrompt: t.string({
    nullable: true,
    description: "Exactly what its next run would get; for the Coach, its next review.",
    resolve: (agent, _, context) =>
      ofMemory(context, agent, (memory, project) =>
        systemPromptAt(
          context.core,
          memory,
          project,
          agent,
          agent.id === context.viewer.directory.coach.id ? "REVIEW" : "WORK",
        ),
      ),
  }),
}));
