import { may, type Project } from "@dugout/core/kernel";
import {
  customPromptPath,
  fileAt,
  headOf,
  listFiles,
  type MemoryFile,
  projectFolder,
  readRules,
  systemPromptsOf,
} from "@dugout/core/memory";
import { builder } from "../builder.ts";
import { forwardArgs } from "../connections.ts";
import { batched, optional } from "../loaders.ts";
import { RunType } from "../runs/run.ts";
import { CommitType, loadCommit } from "./commit.ts";
import { LearnedRuleType } from "./learned-rule.ts";
import { MemoryFileConnection, MemoryFileType } from "./memory-file.ts";

/** One look at the head for all the fields of a pass. */
export const loadHead = batched(async ({ core }, keys: readonly "head"[]) => {
  const head = await headOf(core);
  return keys.map(() => head);
});

const loadSystemPrompt = batched(({ core }, ids: readonly string[]) => systemPromptsOf(core, ids));

const ProjectMemoryType = builder.objectRef<Project>("ProjectMemory").implement({
  fields: (t) => ({
    folder: t.string({ description: "Such as projects/web.", resolve: projectFolder }),
    ruleLimit: t.int({
      description: "For each agent, and for the roster.",
      resolve: (_, __, { core }) => core.settings.maxRules,
    }),
    viewerCanClone: t.boolean({
      description: "At /memory.git.",
      resolve: (_, __, { viewer }) => viewer.actor.globalAdmin,
    }),
  }),
});

builder.prismaObjectFields("Project", (t) => ({
  memory: t.field({ type: ProjectMemoryType, resolve: (project) => project }),
  customPrompt: t.field({
    type: MemoryFileType,
    resolve: async (project, _, context) =>
      fileAt(await loadHead(context, "head"), customPromptPath(project)) as MemoryFile,
  }),
  learnedRules: t.field({
    type: [LearnedRuleType],
    description: "Those of the whole roster.",
    resolve: async (project, _, context) => readRules(context.core, await loadHead(context, "head"), project),
  }),
  documents: t.field({
    type: MemoryFileConnection,
    description: "By path.",
    args: forwardArgs,
    resolve: async (project, page, context) =>
      listFiles(await loadHead(context, "head"), project, "DOCUMENT", page),
  }),
  skills: t.field({
    type: MemoryFileConnection,
    description: "Each skill's SKILL.md, by path.",
    args: forwardArgs,
    resolve: async (project, page, context) =>
      listFiles(await loadHead(context, "head"), project, "SKILL", page),
  }),
}));

builder.prismaObjectFields(RunType, (t) => ({
  memoryCommit: t.field({
    select: { memoryCommit: true },
    type: CommitType,
    nullable: true,
    description: "The newest commit of the agent's project when it started, from which its prompt was built.",
    resolve: (run, _, context) => optional(loadCommit, context, run.memoryCommit),
  }),
  systemPrompt: t.string({
    nullable: true,
    description:
      "Exactly what it was given. Null before it starts, and where you cannot see the agent's project.",
    resolve: (run, _, context) => {
      const { viewer } = context;
      const home = viewer.directory.actors.get(run.agentId)?.projectId ?? "";
      return viewer.actor.id === run.agentId || may(viewer, "read", home)
        ? loadSystemPrompt(context, run.id)
        : null;
    },
  }),
}));
