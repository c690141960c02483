import { z } from "zod";
import { taskKey } from "../../board/index.ts";
import {
  type Caller,
  operation,
  type Project,
  permit,
  reference,
  refuse,
  writeAs,
} from "../../kernel/index.ts";
import {
  caseFields,
  commitFiles,
  newCasePath,
  parseCase,
  pendingOf,
  printCase,
  readTexts,
  tidyPath,
  visibleProjectAt,
} from "../../memory/index.ts";
import { findRun } from "../../runs/index.ts";
import { queueChecks, stopReplays } from "../replays/queue-replays.ts";
import { scenesOf } from "../replays/scene.ts";
import { type Case, findCase } from "./read-cases.ts";

const NO_CHECK = "Give a `criterion` for a model to judge, a `command` to run, or both.";

/** Commits the case, and queues its checks on the original and the accepted work. */
export const createCase = operation(
  z.object({ run: reference, ...caseFields, rule: reference.nullish() }),
  async (caller, { rule, ...input }): Promise<Case> => {
    const { core, viewer } = caller;
    const run = await findRun(caller, input.run);
    const project = viewer.directory.project(run.projectId);
    permitCases(caller, project);
    if (!input.criterion && !input.command) refuse("BAD_INPUT", NO_CHECK);
    const [scene] = await scenesOf(core, [run.id]);
    if (scene && "problem" in scene) refuse("CONFLICT", `This run cannot become a case. ${scene.problem}`);

    const path = await writeAs(caller, "steer", project, async (draft) => {
      const key = taskKey(draft.directory, await draft.task(run.taskId as string));
      const { tree } = (await pendingOf(draft)).tip;
      if (rule) visibleProjectAt(viewer, tidyPath(rule));
      if (rule && !(/\/rules\//.test(rule) && tree.file(tidyPath(rule))))
        refuse("NOT_FOUND", "`rule` names no rule. Give a rule's id, or leave it out.");
      const path = newCasePath(tree, project, key);
      const content = printCase({ ...input, runId: run.id, rule: rule && tidyPath(rule) });
      await commitFiles(draft, { files: [{ path, content }], message: `Add a case from ${key}` });
      return path;
    });
    return checked(caller, path);
  },
);

/** An absent field stays, and null clears. What the case now asks is checked anew. */
export const updateCase = operation(
  z.object({ case: reference, ...caseFields }),
  async (caller, { case: id, ...given }): Promise<Case> => {
    const { file, project, digest } = await editable(caller, id);
    const [text = ""] = await readTexts(caller.core, [file]);
    const changes = Object.entries(given).filter(([, value]) => value !== undefined);
    const fields = { ...parseCase(file.path, text), ...Object.fromEntries(changes) };
    if (!fields.criterion && !fields.command) refuse("BAD_INPUT", NO_CHECK);
    await writeAs(caller, "steer", project, async (draft) => {
      const files = [{ path: file.path, content: printCase(fields) }];
      const commit = await commitFiles(draft, {
        files,
        base: file.at.oid,
        message: `Change the case ${nameOf(file)}`,
      });
      if (commit) await stopReplays(draft, { digest, caseId: file.path, trialId: null });
    });
    return checked(caller, file.path);
  },
);

export const deleteCase = operation(
  z.object({ case: reference }),
  async (caller, input): Promise<Project> => {
    const { file, project } = await editable(caller, input.case);
    await writeAs(caller, "steer", project, async (draft) => {
      const files = [{ path: file.path, content: null }];
      await commitFiles(draft, { files, message: `Remove the case ${nameOf(file)}` });
      await stopReplays(draft, { caseId: file.path, trialId: null });
    });
    return project;
  },
);

/** Checks it again even where it has been, since a judge can err and a command can depend on the machine. */
export const checkCase = operation(z.object({ case: reference }), async (caller, input): Promise<Case> => {
  const { project, ...found } = await editable(caller, input.case);
  if (found.state === "BROKEN") refuse("CONFLICT", `This case cannot be checked. ${found.problem}`);
  await writeAs(caller, "steer", project, (draft) => queueChecks(draft, [found], { again: true }));
  return findCase(caller, found.id);
});

function permitCases({ viewer }: Caller, project: Project): void {
  if (viewer.actor.kind === "AGENT") refuse("FORBIDDEN", "Cases are for people only.");
  permit(viewer, "steer", project);
}

async function editable(caller: Caller, id: string): Promise<Case & { project: Project }> {
  const found = await findCase(caller, id);
  const project = caller.viewer.directory.project(found.projectId);
  permitCases(caller, project);
  return { ...found, project };
}

async function checked(caller: Caller, path: string): Promise<Case> {
  const { project, ...found } = await editable(caller, path);
  await writeAs(caller, "steer", project, (draft) => queueChecks(draft, [found]));
  return findCase(caller, path);
}

function nameOf({ path }: { path: string }): string {
  return path.slice(path.lastIndexOf("/") + 1, -".md".length);
}
