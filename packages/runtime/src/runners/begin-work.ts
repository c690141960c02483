import { hash } from "node:crypto";
import { repositoryIdOf, sectionsFor } from "@dugout/core/board";
import { parseInput, Refusal } from "@dugout/core/kernel";
import { systemPromptOf } from "@dugout/core/memory";
import { keepBriefing } from "@dugout/core/runs";
import { keepCode } from "@dugout/core/trials";
import {
  type BranchWork,
  branchName,
  defaultHosts,
  gitIdentity,
  grantsOf,
  inTurn,
  setupCommandOf,
  storedTask,
  tellThread,
} from "@dugout/core/workspaces";
import { z } from "zod";
import type { GitRemote } from "../forges/git-remote.ts";
import { hasObject } from "../forges/large-files.ts";
import { fetchParts, type Parts } from "../workspaces/fill-in.ts";
import { givenTo } from "../workspaces/given-files.ts";
import { TaskBranch } from "../workspaces/task-branch.ts";
import { tellOfRepository } from "../workspaces/tell-of-repository.ts";
import { describeCheckout, describeGiven, FOLDER_IS_KEPT } from "../workspaces/workspace-briefing.ts";
import { publicRefs } from "./packs.ts";
import { branchWorkOf, ofRun, type RunnerCall, runningRun } from "./taken-run.ts";

/** All that a runner needs to start a run's program. */
export interface Beginning {
  systemPrompt: string;
  /** For the end of the briefing. */
  briefing: string;
  identity: { name: string; email: string };
  /** The package registries that the agent is granted. Only the runner's owner adds other hosts. */
  registries: string[];
  /** Names the task's folder among others. Null for a run whose folder goes with it. */
  repositoryId: string | null;
  code: Code | null;
  /** For the folders that the briefing calls $DUGOUT_SKILLS and $DUGOUT_ATTACHMENTS. */
  given: { skills: { oid: string }; attachments: { id: string; name: string }[] } | null;
}

export interface Code {
  /** Only for finding the owner's own checkout. It holds no credential. */
  url: string;
  branch: string;
  target: string;
  mergedHead: string | null;
  unpushed: boolean;
  /** Names the state of the remote's branches and tags. */
  digest: string;
  /** Objects by the full name of their ref. Null where the runner knows the digest. */
  refs: Record<string, string> | null;
  parts: Parts;
  /** By the folder of each submodule's mirror. */
  submoduleRefs: Record<string, Record<string, string>>;
  /** The LFS objects that the server has of these commits. */
  largeFiles: string[];
}

const names = z.array(z.string().max(300)).max(1000);
const input = ofRun.extend({ digests: names, hosts: names });

export async function beginWork(call: RunnerCall, given: unknown): Promise<Beginning | { failure: string }> {
  const { core } = call;
  const { run: id, digests, hosts } = parseInput(input, given);
  const run = await runningRun(call, id);
  const directory = await core.directories.known();
  const agent = directory.actor(run.agentId);
  const [work, grants, systemPrompt] = await Promise.all([
    branchWorkOf(core, run),
    grantsOf(core, agent),
    systemPromptOf(core, run),
  ]);
  const task = work?.task ?? (run.kind === "WORK" && run.taskId ? await storedTask(core, run.taskId) : null);
  const registries = defaultHosts.filter((host) => grants.hosts.includes(host));
  const plain = { systemPrompt, identity: gitIdentity(agent), registries };
  if (!task) return { ...plain, briefing: "", repositoryId: null, code: null, given: null };

  const project = directory.project(run.projectId);
  const [command, files] = await Promise.all([
    setupCommandOf(core, task),
    givenTo({ core, claim: { run }, project, task }),
  ]);

  const reached = [
    ...(registries.length === defaultHosts.length ? ["the common package registries"] : registries),
    ...hosts,
  ];
  const lines = [
    FOLDER_IS_KEPT,
    reached.length > 0 ? `You can reach only ${reached.join(", ")}.` : "You have no network.",
    ...describeGiven(files, { skills: "$DUGOUT_SKILLS", attachments: "$DUGOUT_ATTACHMENTS" }),
  ];
  if (command) lines.push(`Before you build or test, set it up unless that is done: ${command}`);
  const claim = { run, systemPrompt };
  let code: Code | null = null;
  if (work) {
    const name = branchName(directory, task);
    const state = new TaskBranch(work, name);
    const aimed = await aim(work, state, name, digests);
    if ("failure" in aimed) return aimed;
    code = aimed;
    await (await keepCode(core, run, task))();
    const reader = { project, task, agent };
    const checkout = { branch: state.branch, notes: [], strayWork: task.strayWork };
    lines.push(...describeCheckout(reader, work.remote.repository, checkout), ...state.faults);
    const reporter = { log: (fault: string): number => lines.push(fault) };
    const { stopping: signal } = (work.remote as GitRemote).mirror;
    // The Coach reads the repository's instructions as evidence, and is not to follow them.
    if (agent.id !== directory.coach.id)
      await tellOfRepository({ core, agent, claim, signal, reporter }, task, true);
  }
  const briefing = sectionsFor(core, run).section("workspace", lines.join("\n"));
  const kept = await core.db.prisma.briefing.findUnique({ where: { id }, select: { text: true } });
  if (kept && !kept.text.endsWith(briefing)) await keepBriefing(core, run, `${kept.text}\n\n${briefing}`);
  return {
    ...plain,
    systemPrompt: claim.systemPrompt,
    briefing,
    repositoryId: repositoryIdOf(task),
    code,
    given: {
      skills: { oid: files.skills.oid },
      attachments: files.attachments.map(({ id, name }) => ({ id, name })),
    },
  };
}

/** A remote that is out of reach is answered as a failure, since a runner waits out an error of that kind. */
async function aim(
  work: BranchWork,
  state: TaskBranch,
  branch: string,
  known: string[],
): Promise<Code | { failure: string }> {
  const { mirror, repository } = work.remote as GitRemote;
  try {
    const target = await inTurn(work, () => state.aim());
    const [listed, parts] = await Promise.all([
      publicRefs(mirror),
      fetchParts(work.core, work.remote, target),
      state.noteView(target),
    ]);
    const digest = hash("sha256", JSON.stringify([repository.id, listed]));
    const refs = known.includes(digest) ? null : listed;
    const { mergedHead = null, unpushed = false } = state.branch ?? {};
    if (parts.faults.length > 0) await tellThread(work.core, work.task, parts.faults.join(" "));
    const submoduleRefs: Code["submoduleRefs"] = {};
    for (const { mirror: name } of parts.submodules)
      submoduleRefs[name] = await publicRefs(mirror.inner(name), "refs/kept");
    const lists = await Promise.all(
      parts.largeFilesOf.map((commit) => mirror.git(["lfs", "ls-files", "--long", commit])),
    );
    const largeFiles = [...new Set(lists.join("\n").match(/^[0-9a-f]{64}/gm))].filter((oid) =>
      hasObject(mirror, oid),
    );
    return {
      url: repository.url,
      branch,
      target,
      mergedHead,
      unpushed,
      digest,
      refs,
      parts,
      submoduleRefs,
      largeFiles,
    };
  } catch (error) {
    if (error instanceof Refusal) return { failure: error.message };
    throw error;
  }
}
