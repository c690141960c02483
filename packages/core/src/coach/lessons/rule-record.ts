import {
  type Caller,
  type Core,
  idsOf,
  type Page,
  type PageRequest,
  padded,
  pageSize,
  type ReviewChange,
  type Run,
  readPage,
  visibleProjects,
} from "../../kernel/index.ts";
import { Lineage, lineagesOf, placeOf, type RuleFile, visibleProjectAt } from "../../memory/index.ts";
import { changesOfRules, countRunsHoldingRule, runsHoldingRule } from "../sql.ts";

/**
 * What reviews have done to each of these rules, oldest first: also under the paths that it had before a move or a
 * rename, and to the rules that were merged into it. A proposed change counts once it is approved,
 * except a credit, which counts at once.
 */
export async function ruleRecordsOf(core: Core, paths: readonly string[]): Promise<ReviewChange[][]> {
  const lineageAt = await lineagesOf(core, paths);
  const records = paths.map(() => new Map<string, ReviewChange>());
  let stays = paths.flatMap((path, rule) =>
    lineageAt(path)
      .staysOf(path)
      .map((stay) => ({ ...stay, rule })),
  );
  // Each round goes one merge further back.
  while (stays.length > 0) {
    const asked = stays;
    const changes = await core.db.query(
      changesOfRules({
        path: asked.map(({ path }) => path),
        began: asked.map(({ began }) => began),
        ended: asked.map(({ ended }) => ended),
      }),
    );
    stays = changes.flatMap(({ stay, ...change }) => {
      const { rule, upTo, ended } = asked[stay - 1] as (typeof asked)[number];
      if (records[rule]?.has(change.id)) return [];
      records[rule]?.set(change.id, change);
      return change.mergedFrom.flatMap((path) =>
        lineageAt(path)
          .staysOf(path, upTo)
          .map((earlier) => ({ ...earlier, ended: earlier.ended ?? ended, rule })),
      );
    });
  }
  return records.map((record) => [...record.values()].sort((a, b) => (a.id < b.id ? -1 : 1)));
}

/** The tasks on which a rule was credited. Each counts once, however often it was reviewed. */
export function caughtOn(record: ReviewChange[]): string[] {
  return [...new Set(record.filter(({ kind }) => kind === "CREDIT").map(({ taskId }) => taskId))];
}

/** The tasks on which a rule was ignored, each once. */
export function missedOn(record: ReviewChange[]): string[] {
  return [...new Set(record.filter(({ kind }) => kind === "MISS").map(({ taskId }) => taskId))];
}

/** The misses of a rule in its present wording. A new wording answers them, whoever writes it. */
export function openMisses(record: ReviewChange[], { text }: Pick<RuleFile, "text">): ReviewChange[] {
  return record.filter((change) => change.kind === "MISS" && change.text === text);
}

/** The changes that a rule was learned through, as opposed to those that say how it has done. */
export function lessonsIn(record: ReviewChange[]): ReviewChange[] {
  return record.filter(({ kind }) => kind !== "MISS");
}

export function citedIn(changes: ReviewChange[]): string[] {
  return [...new Set(changes.flatMap(({ entryIds, runIds }) => [...entryIds, ...runIds]))];
}

/** The runs whose prompt held the rule, in any of its wordings. Newest first. */
export async function runsWithRule(
  { core, viewer }: Caller,
  path: string,
  request: Pick<PageRequest, "first" | "after">,
): Promise<Page<Run>> {
  const project = visibleProjectAt(viewer, path);
  const { handle } = placeOf(path);
  const stays = (await Lineage.of(core, path)).staysOf(path);
  const holders = {
    paths: stays.map((stay) => stay.path),
    from: stays.map((stay) => stay.from),
    upTo: stays.map((stay) => stay.upTo),
    projectId: project.id,
    agentId: handle === undefined ? null : (viewer.directory.rosterAgent(project, handle)?.id ?? ""),
    visible: idsOf(visibleProjects(viewer)),
  };
  // One more than the page holds, so that it knows whether another follows.
  const wanted = { before: request.after ?? null, limit: pageSize(request.first) + 1 };
  const ids = idsOf(await core.db.query(runsHoldingRule({ ...holders, ...wanted })));
  const page = await readPage(
    core.db,
    "Run",
    { where: { id: { in: padded(ids) } }, key: "id", newestFirst: true },
    request,
  );
  return {
    ...page,
    totalCount: async () => (await core.db.first(countRunsHoldingRule(holders)))?.count ?? 0,
  };
}
