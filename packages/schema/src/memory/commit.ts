import { CommitKind } from "@dugout/core/enums";
import { may } from "@dugout/core/kernel";
import {
  type ChangedFile,
  type Commit,
  changedFilesOf,
  changesOf,
  commitsByOid,
  findCommit,
  headOf,
  listCommits,
  newestFor,
  pathsOf,
  subjectOf,
  watchCommits,
} from "@dugout/core/memory";
import type { GraphQLResolveInfo } from "graphql";
import { builder, type Context } from "../builder.ts";
import { connection, forwardArgs } from "../connections.ts";
import type { Loader } from "../loaders.ts";
import { batched, loadActor, loadRun, loadTask, optional } from "../loaders.ts";
import { ActorType } from "../people/actor.ts";
import { ProjectType } from "../projects/project.ts";
import { RunType } from "../runs/run.ts";
import { TaskType } from "../tasks/task.ts";
import { batchedFiles, FileDiffType } from "./file-diff.ts";

const loadChanges = batchedFiles(changesOf);
const loadChangedFiles = batchedFiles(changedFilesOf);
const loadPaths = batchedFiles(pathsOf);

/** Null where the viewer cannot see its project. */
export const loadCommit = batched(async ({ core, viewer }, oids: readonly string[]) => {
  const commits = await commitsByOid(core, oids);
  return oids.map((oid) => {
    const commit = commits.get(oid);
    return commit && may(viewer, "read", commit.projectId) ? commit : null;
  });
});

/** The CEO writes in a project from a task in HQ, and the Coach proposes in HQ from a task elsewhere. */
export function ifVisible<T extends { projectId: string }>(
  load: Loader<Promise<T>>,
  context: Context,
  id: string | null,
  info?: GraphQLResolveInfo,
): Promise<T | null> | null {
  return id === null
    ? null
    : load(context, id, info).then((row) => (may(context.viewer, "read", row.projectId) ? row : null));
}

const CommitKindType = builder.enumType(CommitKind, { name: "CommitKind" });

export const CommitType = builder.objectRef<Commit>("Commit");

const ChangedFileType = builder.objectRef<ChangedFile>("ChangedFile").implement({
  description: "What has become of a file that a commit changed. A move is one of these.",
  fields: (t) => ({
    path: t.exposeString("path"),
    movedFrom: t.exposeString("movedFrom", { nullable: true }),
    presentPath: t.exposeString("presentPath", {
      nullable: true,
      description: "After later moves and renames. Null while its agent is retired.",
    }),
    revertedBy: t.expose("revertedBy", {
      type: CommitType,
      nullable: true,
      description: "The revert that undid the change, unless that was reverted in turn.",
    }),
  }),
});

CommitType.implement({
  fields: (t) => ({
    oid: t.exposeString("oid"),
    kind: t.expose("kind", { type: CommitKindType }),
    message: t.exposeString("message", { description: "As Git shows it, with its trailers." }),
    subject: t.string({ description: "The first line of the message.", resolve: subjectOf }),
    committedAt: t.expose("committedAt", { type: "DateTime" }),
    project: t.field({
      type: ProjectType,
      resolve: ({ projectId }, _, { viewer }) => viewer.directory.project(projectId),
    }),
    author: t.field({
      type: ActorType,
      nullable: true,
      description: "Null where the server itself acted. For a push, the person who pushed.",
      resolve: (commit, _, context) => optional(loadActor, context, commit.authorId),
    }),
    task: t.field({
      type: TaskType,
      nullable: true,
      resolve: (commit, _, context, info) => ifVisible(loadTask, context, commit.taskId, info),
    }),
    run: t.field({
      type: RunType,
      nullable: true,
      resolve: (commit, _, context, info) => ifVisible(loadRun, context, commit.runId, info),
    }),
    reverts: t.field({
      type: CommitType,
      nullable: true,
      resolve: (commit, _, context) => optional(loadCommit, context, commit.revertedOid),
    }),
    paths: t.stringList({ resolve: (commit, _, context) => loadPaths(context, commit.number) }),
    files: t.field({
      type: [FileDiffType],
      resolve: (commit, _, context) => loadChanges(context, commit.number),
    }),
    changedFiles: t.field({
      type: [ChangedFileType],
      resolve: (commit, _, context) => loadChangedFiles(context, commit),
    }),
    viewerCanRevert: t.boolean({
      resolve: ({ kind, projectId }, _, { viewer }) =>
        kind !== "SEED" && kind !== "ROSTER" && may(viewer, "administer", projectId),
    }),
  }),
});

const CommitConnection = connection<Commit>("Commit", CommitType);

builder.queryFields((t) => ({
  memoryHead: t.string({
    description: "The id of the newest commit that you can see: the `base` for a write.",
    resolve: async (_, __, { core, viewer }) => newestFor(await headOf(core), viewer),
  }),
  commit: t.field({
    type: CommitType,
    args: { oid: t.arg.string({ required: true, description: "Or its first seven characters or more." }) },
    resolve: (_, { oid }, caller) => findCommit(caller, oid),
  }),
  commits: t.field({
    type: CommitConnection,
    description: "Newest first. `path` is a file or a folder, and is followed through moves and renames.",
    args: {
      path: t.arg.string(),
      author: t.arg.id(),
      task: t.arg.id(),
      since: t.arg({ type: "DateTime" }),
      until: t.arg({ type: "DateTime" }),
      ...forwardArgs,
    },
    resolve: (_, args, caller) => listCommits(caller, args),
  }),
}));

builder.subscriptionField("memoryCommits", (t) =>
  t.field({
    type: CommitType,
    description:
      "Each commit of the project, once and in order. With `after`, a commit's id, those missed come first.",
    args: { project: t.arg.string({ required: true }), after: t.arg.string() },
    subscribe: (_, { project, after }, caller) => watchCommits(caller, project, after),
    resolve: (commit: Commit) => commit,
  }),
);
