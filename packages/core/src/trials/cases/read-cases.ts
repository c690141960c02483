import { type Caller, type Core, notFound, type Project, type Run } from "../../kernel/index.ts";
import {
  type CaseFile,
  casesFolder,
  filesUnder,
  findFile,
  headOf,
  isInCases,
  Lineage,
  type MemoryFile,
  type MemoryState,
  parseCase,
  projectFolder,
  readTexts,
  tidyPath,
  visibleProjectAt,
} from "../../memory/index.ts";
import { scenesOf } from "../replays/scene.ts";
import { acceptedSeqs, type Basis, checksOf, digestOf, type Standing, standingOf } from "./case-checks.ts";

export interface Case extends Omit<CaseFile, "rule">, Basis, Standing {
  /** Its path. */
  id: string;
  projectId: string;
  file: MemoryFile;
  /** Null where it is gone. */
  run: Run | null;
  /** The present path of the rule that was learned from the same mistake, while there is one. */
  ruleId: string | null;
}

/** By path. For the server's own use, or for a person who can see the project. */
export async function listCases(core: Core, project: Project): Promise<Case[]> {
  const head = await headOf(core);
  return readCases(core, head, project, filesUnder(head, casesFolder(project)));
}

export async function findCase(caller: Caller, id: string): Promise<Case> {
  const { core, viewer } = caller;
  const file = isInCases(tidyPath(id)) ? await findFile(caller, id) : null;
  if (!file) notFound("case", id.trim());
  return (await readCases(core, await headOf(core), visibleProjectAt(viewer, file.path), [file]))[0] as Case;
}

async function readCases(
  core: Core,
  head: MemoryState,
  project: Project,
  files: MemoryFile[],
): Promise<Case[]> {
  const texts = await readTexts(core, files);
  const parsed = files.map((file, at) => ({ file, ...parseCase(file.path, texts[at] as string) }));
  const runIds = parsed.map(({ runId }) => runId);
  const [runs, scenes, checks] = await Promise.all([
    core.db.byIds("Run", runIds),
    scenesOf(core, runIds),
    checksOf(core, parsed.map(digestOf)),
  ]);
  const own = [...runs.values()].filter((run) => run.projectId === project.id && run.taskId);
  const accepted = await acceptedSeqs(core, own);

  const cases: Case[] = [];
  for (const [at, each] of parsed.entries()) {
    const { rule, ...fields } = each;
    // A file can name any run, and one of another project must look like none.
    const run = own.find(({ id }) => id === each.runId) ?? null;
    const scene = (run && scenes[at]) || { problem: "Its run no longer exists." };
    const basis = { digest: digestOf(each), acceptedSeq: accepted.get(each.runId) ?? null };
    const standing: Standing =
      "problem" in scene
        ? { state: "BROKEN", problem: scene.problem, checks: [], missing: [] }
        : standingOf(basis, checks);
    const ruleId = rule && (await presentRule(core, head, project, rule));
    cases.push({ ...fields, ...basis, ...standing, id: each.file.path, projectId: project.id, run, ruleId });
  }
  return cases;
}

/** Follows it through a move, its agent's renaming and the Coach's merges. */
async function presentRule(
  core: Core,
  head: MemoryState,
  project: Project,
  written: string,
): Promise<string | null> {
  const tidy = tidyPath(written);
  const seen = new Set<string>();
  let path: string | undefined = tidy.startsWith("projects/") ? tidy : `${projectFolder(project)}/${tidy}`;
  while (path && /\/rules\/[^/]+$/.test(path) && !seen.has(path)) {
    if (head.tree.file(path)) return path;
    seen.add(path);
    const last: { number: number } | null = await core.db.prisma.revision.findFirst({
      where: { path, after: { not: null } },
      select: { number: true },
      orderBy: { number: "desc" },
    });
    if (!last) return null;
    const moved: string = (await Lineage.of(core, path, last.number)).follow(path, last.number).path;
    if (head.tree.file(moved)) return moved;
    const merge: { path: string } | null = await core.db.prisma.reviewChange.findFirst({
      where: { kind: "MERGE", mergedFrom: { has: moved } },
      orderBy: { id: "desc" },
    });
    path = merge?.path;
  }
  return null;
}
