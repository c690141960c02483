import { defaultIssueWatch, setIssueLabel } from "@dugout/core/workspaces";
import { builder } from "../builder.ts";
import { rowLoader } from "../loaders.ts";
import { ProjectType } from "../projects/project.ts";
import { BY_NAME, CodeRepositoryType } from "./repository.ts";

const loadWatch = rowLoader("IssueWatch");

builder.objectFields(CodeRepositoryType, (t) => ({
  issueLabel: t.string({
    nullable: true,
    description:
      "An issue becomes a task when somebody with write access gives it this label. Null takes none.",
    resolve: async ({ id, forge }, _, context) =>
      forge === "PLAIN" ? null : ((await loadWatch(context, id)) ?? defaultIssueWatch(id)).label,
  }),
  issuesProblem: t.string({
    nullable: true,
    description: "Why its issues could not be read at the last look, with the fix.",
    resolve: async ({ id }, _, context) => (await loadWatch(context, id))?.problem,
  }),
}));

builder.mutationField("setIssueLabel", (t) =>
  t.field({
    type: ProjectType,
    description: "Chooses the label that makes a repository's issues tasks. Without one, none is taken.",
    args: {
      project: t.arg.string({ required: true }),
      label: t.arg.string(),
      repository: t.arg.string(BY_NAME),
    },
    resolve: (_, args, caller) => setIssueLabel(caller, args),
  }),
);
