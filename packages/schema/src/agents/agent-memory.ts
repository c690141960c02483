import type { Actor, Project } from "@dugout/core/kernel";
import {
  agentFolder,
  chosenSkills,
  fileAt,
  type ListedSkill,
  type MemoryState,
  promptPath,
  readRules,
  skillChoiceOf,
  skillsOf,
  systemPromptAt,
  unknownSkills,
} from "@dugout/core/memory";
import { projectOfAgent, setAgentSkills } from "@dugout/core/team";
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

const SkillType = builder.objectRef<ListedSkill & { given: boolean }>("AgentSkill").implement({
  description: "One of a project's skills, as it stands with one agent.",
  fields: (t) => ({
    name: t.exposeString("name", { description: "Its folder below `skills`." }),
    path: t.exposeString("path", { description: "Of its SKILL.md, within the project's folder." }),
    description: t.exposeString("description"),
    onRequest: t.exposeBoolean("onRequest", {
      description:
        "It has `disable-model-invocation`, so only an agent for whom it is chosen by name has it.",
    }),
    given: t.exposeBoolean("given", { description: "Whether the agent has it." }),
  }),
});

interface AgentSkills {
  choice: string[] | null;
  all: ListedSkill[];
}

const AgentSkillsType = builder.objectRef<AgentSkills>("AgentSkills").implement({
  fields: (t) => ({
    choice: t.exposeStringList("choice", {
      nullable: true,
      description:
        "The skills and folders named in its prompt.md. Null where it has all of its project's skills.",
    }),
    unknown: t.stringList({
      description: "Those of `choice` that stand for no skill.",
      resolve: ({ choice, all }) => unknownSkills(all, choice ?? []),
    }),
    all: t.field({
      type: [SkillType],
      description: "Every skill of its project.",
      resolve({ choice, all }) {
        const given = new Set(chosenSkills(all, choice));
        return all.map((skill) => ({ ...skill, given: given.has(skill) }));
      },
    }),
  }),
});

builder.mutationField("setAgentSkills", (t) =>
  t.field({
    type: AgentType,
    description:
      "Chooses an agent's skills, each by its name or by a folder that it lies in. Without `skills` it has all of its project's.",
    args: { agent: t.arg.id({ required: true }), skills: t.arg.stringList() },
    resolve: (_, args, caller) => setAgentSkills(caller, args),
  }),
);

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
  skills: t.field({
    type: AgentSkillsType,
    nullable: true,
    resolve: (agent, _, context) =>
      ofMemory(context, agent, async (memory, project) => ({
        choice: await skillChoiceOf(context.core, memory, project, agent),
        all: await skillsOf(context.core, memory, project),
      })),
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
