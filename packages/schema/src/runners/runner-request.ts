import { liveRunSelection, taskKey } from "@dugout/core/board";
import {
  answerRunnerRequest,
  type RunnerRequest,
  relatedToRequest,
  requestOfEachItem,
  versionOfRequest,
} from "@dugout/core/runners";
import { AgentType } from "../agents/agent.ts";
import { builder } from "../builder.ts";
import { InboxItemType } from "../inbox/inbox.ts";
import { batched } from "../loaders.ts";
import { PersonType } from "../people/actor.ts";
import { RunKindType } from "../runs/run.ts";
import { TaskType } from "../tasks/task.ts";

const loadItemsRequest = batched(requestOfEachItem);

const RunnerRequestType = builder.objectRef<RunnerRequest>("RunnerRequest").implement({
  description: "Work that waits for the approval of the person on whose machine it would run.",
  fields: (t) => ({
    id: t.exposeID("id"),
    kind: t.expose("kind", { type: RunKindType }),
    agent: t.field({
      type: AgentType,
      resolve: ({ agentId }, _, { viewer }) => viewer.directory.actor(agentId),
    }),
    owner: t.field({
      type: PersonType,
      resolve: ({ askedId }, _, { viewer }) => viewer.directory.actor(askedId as string),
    }),
    related: t.stringList({
      description:
        "The key and title of the task's parent, and of every blocker and sub-task. Approval covers them.",
      resolve: async (request, _, { core, viewer }) =>
        (await relatedToRequest(core, request)).map(
          (task) => `${taskKey(viewer.directory, task)} ${task.title}`,
        ),
    }),
    version: t.string({
      description: "It changes whenever somebody else adds to the task.",
      resolve: (request, _, { core }) => versionOfRequest(core, request),
    }),
  }),
});

builder.prismaObjectField(TaskType, "runnerRequests", (t) =>
  t.field({
    type: [RunnerRequestType],
    select: { runs: liveRunSelection },
    description: "Its runs that wait for the approval of a runner's owner.",
    resolve: ({ runs }) => runs.filter(({ askedId }) => askedId),
  }),
);

builder.prismaObjectField(InboxItemType, "runnerRequest", (t) =>
  t.field({
    type: RunnerRequestType,
    nullable: true,
    select: { kind: true, open: true, subjectId: true },
    description: "Of an open `CONSENT` item.",
    resolve: (item, _, context) =>
      item.kind === "CONSENT" && item.open ? loadItemsRequest(context, item) : null,
  }),
);

builder.mutationField("answerRunnerRequest", (t) =>
  t.boolean({
    description: "For the runner's owner: lets the task run on their machine as it stands, or declines.",
    args: {
      request: t.arg.id({ required: true }),
      approve: t.arg.boolean({ required: true }),
      version: t.arg.string({
        description: "The one that you read. It is CONFLICT to approve what has changed since.",
      }),
      reason: t.arg.string({ description: "Why you decline. It goes on the thread." }),
    },
    resolve: (_, args, caller) => answerRunnerRequest(caller, args),
  }),
);
