import { deleteProject, deleteTask } from "@dugout/core/team";
import { builder } from "../builder.ts";
import { ProjectType } from "./project.ts";

builder.mutationFields((t) => ({
  deleteTask: t.field({
    type: ProjectType,
    description: "Deletes a task for good, with its sub-tasks, threads, files and runs. For admins.",
    args: {
      task: t.arg.id({ required: true }),
      confirm: t.arg.string({ required: true, description: "The task's key." }),
    },
    resolve: (_, args, caller) => deleteTask(caller, args),
  }),
  deleteProject: t.id({
    description:
      "Deletes a project for good, with its tasks and agents, and returns its id. The memory's Git history keeps its files. For global admins.",
    args: {
      project: t.arg.string({ required: true }),
      confirm: t.arg.string({ required: true, description: "The project's key again." }),
    },
    resolve: (_, args, caller) => deleteProject(caller, args),
  }),
}));
