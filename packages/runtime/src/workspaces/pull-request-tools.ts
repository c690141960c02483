import { type Caller, idsOf, may, type Task, visibleProjects } from "@dugout/core/kernel";
import {
  branchOf,
  type CodeFile,
  closePullRequest,
  hasRepository,
  labelsOf,
  mergePullRequest,
  openPullRequest,
  readAgentsFile,
  readBranchDiff,
} from "@dugout/core/workspaces";
import { clip } from "../clip.ts";
import { type BoardTool, operationTool } from "../tools/operation-tool.ts";
import type { Tool } from "../tools/tool.ts";

const DIFF_CHARACTERS = 40_000;

/** Where there is a code repository: for whoever may edit its project's tasks, and to read for the Coach's runs. */
export async function pullRequestTools(caller: Caller): Promise<Tool[]> {
  const { core, viewer } = caller;
  const coaching = viewer.run !== null && viewer.actor.id === viewer.directory.coach.id;
  const projects = visibleProjects(viewer).filter(({ id }) => coaching || may(viewer, "editTasks", id));
  if (!(await hasRepository(core, idsOf(projects)))) return [];
  return [readDiffTool, ...(coaching ? [readAgentsFileTool] : changingTools)].map((tool) => tool(caller));
}

const readDiffTool = operationTool({
  name: "read_diff",
  description: "Shows what the task's branch changes, or with `path` one file of it.",
  readOnly: true,
  operation: readBranchDiff,
  present({ files }, { section }) {
    const listing = files.map(fileLine);
    const patches = files.flatMap((file) =>
      file.patch ? [section(JSON.stringify(file.path), file.patch)] : [],
    );
    return clip(
      [section("changed files", listing.join("\n") || "(none)"), ...patches].join("\n\n"),
      DIFF_CHARACTERS,
    );
  },
});

function fileLine(file: CodeFile): string {
  const { change, path, oldPath, additions, deletions, binary, patch } = file;
  const from = oldPath === null ? "" : `${JSON.stringify(oldPath)} to `;
  const labels = [...labelsOf(file), ...(patch === null && !binary ? ["too large to show here"] : [])];
  return `${change} ${from}${JSON.stringify(path)} +${additions} -${deletions}${labels.map((label) => ` (${label})`).join("")}`;
}

const readAgentsFileTool = operationTool({
  name: "read_agents_md",
  description: "Reads AGENTS.md, in which the code repository itself instructs agents.",
  readOnly: true,
  operation: readAgentsFile,
  present({ path, text, changedSinceTask }, { section }) {
    const heading = `${JSON.stringify(path)} on the default branch${changedSinceTask ? ", which has changed since this task's branch began" : ""}`;
    return section(heading, clip(text ?? "(there is no such file)", DIFF_CHARACTERS));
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
    description: "Approves and merges it. Where that takes a person, this asks one.",
    operation: mergePullRequest,
    fields: { head: null },
    present: (task, caller) => task.outcome ?? present(task, caller),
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
