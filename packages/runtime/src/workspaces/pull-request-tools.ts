import { type Caller, may, type Task, visibleProjects } from "@dugout/core/kernel";
import {
  branchOf,
  closePullRequest,
  hasRepository,
  mergePullRequest,
  openPullRequest,
  readBranchDiff,
} from "@dugout/core/workspaces";
import { clip } from "../clip.ts";
import { type BoardTool, operationTool } from "../tools/operation-tool.ts";
import type { Tool } from "../tools/tool.ts";

const DIFF_CHARACTERS = 40_000;

/** For whoever may edit tasks in a project that has a code repository. With a checkout, Git shows the diff. */
export async function pullRequestTools(caller: Caller, hasCheckout: boolean): Promise<Tool[]> {
  const { core, viewer } = caller;
  if (viewer.run && viewer.run.kind !== "WORK") return [];
  const editable = visibleProjects(viewer).filter((project) => may(viewer, "editTasks", project.id));
  if (
    !(await hasRepository(
      core,
      editable.map(({ id }) => id),
    ))
  )
    return [];
  return [...(hasCheckout ? [] : [readDiffTool]), ...changingTools].map((tool) => tool(caller));
}

const readDiffTool = operationTool({
  name: "read_diff",
  description: "Shows what the task's branch changes, or with `path` one file of it.",
  readOnly: true,
  operation: readBranchDiff,
  present({ files }, { section }) {
    const listing = files.map(
      (file) => `${file.change} ${JSON.stringify(file.path)} +${file.additions} -${file.deletions}`,
    );
    const patches = files.flatMap((file) =>
      file.patch ? [section(JSON.stringify(file.path), file.patch)] : [],
    );
    return clip(
      [section("changed files", listing.join("\n") || "(none)"), ...patches].join("\n\n"),
      DIFF_CHARACTERS,
    );
  },
});

const changingTools: BoardTool[] = [
  operationTool({
    name: "open_pull_request",
    description: "Opens the pull request for the task's branch, or changes its words.",
    operation: openPullRequest,
    present,
  }),
  operationTool({
    name: "merge_pull_request",
    description: "Merges it once it is reviewed. Where that takes a person, this asks one.",
    operation: mergePullRequest,
    fields: { head: null },
    present,
  }),
  operationTool({
    name: "close_pull_request",
    description: "Closes it without merging. `deleteBranch` also gives up its commits.",
    operation: closePullRequest,
    present,
  }),
];

async function present(task: Task, { core }: Caller): Promise<string> {
  const branch = await branchOf(core, task.id);
  if (!branch || branch.deleted) return "The branch is deleted.";
  const state = `The pull request from ${branch.name} into ${branch.base} is ${(branch.pullState ?? "MERGED").toLowerCase()}.`;
  return `${state} ${branch.pullUrl ?? ""}`.trim();
}
