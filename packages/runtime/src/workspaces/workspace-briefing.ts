import { sectionsFor } from "@dugout/core/board";
import type { Branch, CodeRepository } from "@dugout/core/kernel";
import { defaultHosts, type Grants, whyPersonMerges } from "@dugout/core/workspaces";
import type { Turn } from "../runtime.ts";
import type { Given } from "./given-files.ts";
import type { TaskCode } from "./task-code.ts";
import type { Workspace } from "./workspace.ts";

export const FOLDER_IS_KEPT =
  "Your sandboxed folder is shared with this task's agents and kept between runs; processes are not.";

export function workspaceBriefing(
  turn: Turn,
  grants: Grants,
  { code, faults, given }: Workspace,
  repository: CodeRepository | null | undefined,
  places: { skills: string; attachments: string },
): string {
  const registries = defaultHosts.every((host) => grants.hosts.includes(host));
  const hosts = registries
    ? ["the common package registries", ...grants.hosts.filter((host) => !defaultHosts.includes(host))]
    : grants.hosts;
  const secrets = Object.keys(grants.secrets);
  const lines = [
    FOLDER_IS_KEPT,
    hosts.length > 0
      ? `You can reach only ${hosts.join(", ")}. Ask @admin for others.`
      : "You have no network. Ask @admin if you need a host.",
    ...describeGiven(given, places),
    secrets.length > 0 &&
      `Secrets are in the variables ${secrets.join(", ")}. Use them by name, and never print or store them.`,
    ...(code ? describeCheckout(turn, repository, code) : []),
    ...faults,
  ];
  return sectionsFor(turn.core, turn.claim.run).section("workspace", lines.filter(Boolean).join("\n"));
}

export function describeGiven(given: Given, places: { skills: string; attachments: string }): string[] {
  return [
    given.skills.fileCount > 0 && `The folder skills/, with its scripts, is at ${places.skills}/, read-only.`,
    given.attachments.length > 0 && `Attachments are at ${places.attachments}/ID/NAME, read-only.`,
  ].filter((line) => line !== false);
}

type Reader = Pick<Turn, "project" | "task" | "agent">;

export function describeCheckout(
  reader: Reader,
  repository: CodeRepository | null | undefined,
  { branch, notes, strayWork }: Pick<TaskCode, "branch" | "notes" | "strayWork">,
): string[] {
  return [
    branch && repository
      ? describeBranch(reader, repository, branch)
      : "It is a checkout of the default branch. The task is closed, so commits are not pushed.",
    ...notes,
    ...(strayWork
      ? [
          `The checkout holds ${strayWork}. No agent can merge or finish the task until that is on its branch or discarded.`,
        ]
      : []),
  ];
}

function describeBranch(
  { project, task, agent }: Reader,
  repository: CodeRepository,
  branch: Branch,
): string {
  const { name, base, ahead, mergedHead, pullState, pullUrl, problem } = branch;
  const assigned = task?.assigneeId === agent.id;
  const reviewing = !assigned && task?.status === "IN_REVIEW";
  const state =
    ahead > 0
      ? `${ahead} of its commits ${ahead === 1 ? "is" : "are"} not merged (git diff origin/${base}...HEAD).`
      : mergedHead
        ? "Its commits are merged."
        : `It has no commits beyond ${base} yet.`;
  const personMerges = whyPersonMerges(repository, branch);
  return [
    `It is a checkout of ${name}, which merges into ${base}. ${state}`,
    !reviewing && "Commit on that branch; Dugout fetches and pushes for you.",
    pullState && `Its pull request is ${pullState.toLowerCase()}${pullUrl ? `: ${pullUrl}` : "."}`,
    assigned &&
      task.status !== "IN_REVIEW" &&
      pullState !== "OPEN" &&
      "Call open_pull_request as you hand in commits.",
    personMerges,
    personMerges && reviewing && ahead > 0 && "So your approval asks one, and the task stays in review.",
    project.requireReview && reviewing && ahead > 0 && "You cannot approve once you have committed.",
    project.requireReview &&
      assigned &&
      task.status === "IN_REVIEW" &&
      ahead > 0 &&
      "A new commit voids an approval.",
    assigned &&
      task.handBackById &&
      "Answering the hand-back with WOUND_DOWN closes the pull request and deletes the branch. Discard your uncommitted changes first.",
    problem,
  ]
    .filter(Boolean)
    .join("\n");
}
