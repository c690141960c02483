import { findEntry } from "@dugout/core/board";
import { may, refuse } from "@dugout/core/kernel";
import { fileAt, parseRule, readTexts } from "@dugout/core/memory";
import { type Correction, correctedRuns } from "@dugout/core/runs";
import {
  type Case,
  checkCase,
  createCase,
  deleteCase,
  findCase,
  listCases,
  scenesOf,
  updateCase,
} from "@dugout/core/trials";
import { AgentType } from "../agents/agent.ts";
import { builder } from "../builder.ts";
import { batched, loadActor, loadTask, optional } from "../loaders.ts";
import { LearnedRuleType } from "../memory/learned-rule.ts";
import { MemoryFileType } from "../memory/memory-file.ts";
import { loadHead } from "../memory/project-memory.ts";
import { ProjectType } from "../projects/project.ts";
import { RunType } from "../runs/run.ts";
import { TaskType } from "../tasks/task.ts";
import { ThreadEntryType } from "../threads/thread.ts";
import { ReplayType } from "./replay.ts";

const CaseStateType = builder.enumType("CaseState", {
  values: {
    UNCHECKED: { description: "It has yet to be checked on the original or the accepted work." },
    CHECKING: { description: "Such a check is queued or running." },
    COUNTS: { description: "It fails on the original work, and passes on any accepted work." },
    UNSOUND: { description: "It passes on the original work, or fails on the accepted work." },
    BROKEN: { description: "Its run cannot be replayed." },
  },
});

const loadCorrected = batched(({ core }, entries: readonly Correction[]) => correctedRuns(core, entries));
const loadScene = batched(({ core }, ids: readonly string[]) => scenesOf(core, ids));

export const CaseType = builder.objectRef<Case>("Case").implement({
  description: "A run that went wrong, and a check of what right work shows. Agents see none.",
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its path in the memory." }),
    run: t.field({
      type: RunType,
      description: "NOT_FOUND where the run is gone. For a list, ask for `originalRun`.",
      resolve: ({ run, problem }) => run ?? refuse("NOT_FOUND", problem as string),
    }),
    originalRun: t.expose("run", {
      type: RunType,
      nullable: true,
      description: "`run`, or null where it is gone.",
    }),
    task: t.field({
      type: TaskType,
      nullable: true,
      resolve: ({ run }, _, context, info) => optional(loadTask, context, run?.taskId ?? null, info),
    }),
    agent: t.field({
      type: AgentType,
      nullable: true,
      resolve: ({ run }, _, context) => optional(loadActor, context, run?.agentId ?? null),
    }),
    criterion: t.exposeString("criterion", { nullable: true }),
    command: t.exposeString("command", { nullable: true }),
    seconds: t.exposeInt("seconds", { description: "How long the command may take." }),
    rule: t.field({
      type: LearnedRuleType,
      nullable: true,
      description: "The one that was learned from the same mistake, while it exists and you can see it.",
      async resolve({ ruleId }, _, context) {
        const { core, viewer } = context;
        const owner = viewer.directory.projectByKey(ruleId?.split("/")[1] ?? "");
        const file =
          ruleId && owner && may(viewer, "read", owner.id) && fileAt(await loadHead(context, "head"), ruleId);
        if (!file) return null;
        return { ...parseRule(file.path, (await readTexts(core, [file]))[0] as string), id: file.path, file };
      },
    }),
    file: t.expose("file", { type: MemoryFileType }),
    state: t.expose("state", { type: CaseStateType }),
    problem: t.exposeString("problem", { nullable: true, description: "Why it does not count." }),
    checks: t.expose("checks", {
      type: [ReplayType],
      description: "The newest on the original work, and on the accepted work.",
    }),
    viewerCanEdit: t.boolean({ resolve: ({ projectId }, _, { viewer }) => may(viewer, "steer", projectId) }),
  }),
});

export const loadCases = batched(({ core, viewer }, projectIds: readonly string[]) => {
  const lists = new Map(
    [...new Set(projectIds)].map((id) => [id, listCases(core, viewer.directory.project(id))]),
  );
  return Promise.all(projectIds.map((id) => lists.get(id) as Promise<Case[]>));
});

builder.prismaObjectField("Project", "cases", (t) =>
  t.field({
    type: [CaseType],
    description: "By path. Empty for an agent.",
    resolve: ({ id }, _, context) => (context.viewer.actor.kind === "PERSON" ? loadCases(context, id) : []),
  }),
);

builder.objectField(ReplayType, "case", (t) =>
  t.field({
    type: CaseType,
    nullable: true,
    description: "As it is now. Null where it has been removed.",
    resolve: async ({ projectId, caseId }, _, context) =>
      (await loadCases(context, projectId)).find(({ id }) => id === caseId),
  }),
);

builder.prismaInterfaceField(ThreadEntryType, "correctedRun", (t) =>
  t.field({
    select: { seq: true, runId: true, createdAt: true, source: true },
    type: RunType,
    nullable: true,
    description: "The run whose work this send-back or comment answers.",
    resolve: (entry, _, context) => loadCorrected(context, entry),
  }),
);

builder.prismaObjectField(RunType, "caseProblem", (t) =>
  t.string({
    nullable: true,
    description: "Why it cannot become a case. Null where it can.",
    async resolve({ id }, _, context) {
      const scene = await loadScene(context, id);
      return "problem" in scene ? scene.problem : null;
    },
  }),
);

const criterion = { description: "What right work shows, for a model to judge." };
const command = { description: "Exits with 0 in the replay's workspace if the work is right." };
const seconds = { description: "How long the command may take: 120 unless given, and at most 1,800." };

const CreateCaseInput = builder.inputType("CreateCaseInput", {
  fields: (t) => ({
    run: t.id({ required: true, description: "The run that went wrong." }),
    criterion: t.string(criterion),
    command: t.string(command),
    seconds: t.int(seconds),
    rule: t.id({ description: "The rule that was learned from the same mistake." }),
  }),
});

const UpdateCaseInput = builder.inputType("UpdateCaseInput", {
  description: "An absent field stays, and null clears.",
  fields: (t) => ({
    case: t.id({ required: true }),
    criterion: t.string(criterion),
    command: t.string(command),
    seconds: t.int(seconds),
  }),
});

builder.queryField("threadEntry", (t) =>
  t.field({
    type: ThreadEntryType,
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, { id }, caller) => findEntry(caller, id),
  }),
);

builder.queryField("case", (t) =>
  t.field({
    type: CaseType,
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, { id }, caller) => findCase(caller, id),
  }),
);

builder.mutationFields((t) => ({
  createCase: t.field({
    type: CaseType,
    description:
      "Commits it, and has it checked on the original and the accepted work. A criterion's check spends tokens.",
    args: { input: t.arg({ type: CreateCaseInput, required: true }) },
    resolve: (_, { input }, caller) => createCase(caller, input),
  }),
  updateCase: t.field({
    type: CaseType,
    description: "Commits the change, and has the case checked anew.",
    args: { input: t.arg({ type: UpdateCaseInput, required: true }) },
    resolve: (_, { input }, caller) => updateCase(caller, input),
  }),
  checkCase: t.field({
    type: CaseType,
    description: "Has it checked on the original and the accepted work, also where it has been before.",
    args: { case: t.arg.id({ required: true }) },
    resolve: (_, args, caller) => checkCase(caller, args),
  }),
  deleteCase: t.field({
    type: ProjectType,
    description: "Takes a case out of the memory, and stops its replays.",
    args: { case: t.arg.id({ required: true }) },
    resolve: (_, args, caller) => deleteCase(caller, args),
  }),
}));
