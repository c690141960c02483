import { isByPerson, linesOf, textsOf } from "../../board/index.ts";
import { type Core, type Directory, type Entry, idsOf, inLists } from "../../kernel/index.ts";
import { Passages } from "../lessons/likeness.ts";
import type { ReviewScope } from "../reviews/review-scope.ts";
import { commentsOfAuthors, sendBacksOfTasks } from "../sql.ts";

/** How many of each person's newest comments on a task are looked at, besides those that are cited. */
const LOOKED_AT = 10;

const FENCED = /^ {0,3}(`{3,}|~{3,})[\s\S]*?(?:^ {0,3}\1|(?![\s\S]))/gm;
/** A block quotation, or a long passage in quotation marks. */
const QUOTED = /^ {0,3}>.*$|"[^"]{60,}"|[“„«][^“”„«»]{60,}[”“»]/gm;

/**
 * The first guard. A correction is a person's own words, a send-back, a failed check or a failed run. Agents' other
 * words are not, since they may only pass on what a stranger wrote.
 */
export class Corrections {
  private constructor(
    /** For each entry or run that is a correction, what it quotes. */
    private readonly quotes: Map<string, string>,
    /** What strangers have said on the forge, and what an import has brought. */
    private readonly strangers: string[],
  ) {}

  /** Those among `cited`, and the newest of the task's. */
  static async read(
    core: Core,
    directory: Directory,
    scope: ReviewScope,
    cited: string[],
  ): Promise<Corrections> {
    // A rewording may cite the misses of its rule, which are on earlier tasks.
    const [citedEntries, citedRuns] = await Promise.all([
      core.db.byIds("Entry", cited),
      core.db.byIds("Run", cited),
    ]);
    const elsewhere = [...citedEntries.values(), ...citedRuns.values()].flatMap(({ taskId }) => taskId ?? []);
    const taskIds = [...new Set([...scope.taskIds, ...elsewhere])];
    const people = idsOf(directory.rows.actors.filter(({ kind }) => kind === "PERSON"));
    const [sendBacks, failed, entries, outside] = await Promise.all([
      core.db.query(sendBacksOfTasks({ taskIds })),
      failedWork(core, taskIds),
      core.db.query(commentsOfAuthors({ taskIds, authorIds: people, each: LOOKED_AT })),
      commentsFromOutside(core, taskIds),
    ]);
    const quotes = new Map<string, string>();
    for (const { id } of failed) quotes.set(id, "");
    for (const { id, runId } of sendBacks) quotes.set(id, "").set(runId ?? id, "");

    const explainsSendBack = (entry: Entry): boolean =>
      entry.runId !== null &&
      sendBacks.some(({ taskId, runId }) => taskId === entry.taskId && runId === entry.runId);
    const said = await core.db.byIds("Entry", idsOf(entries));
    for (const entry of [...citedEntries.values(), ...said.values(), ...outside]) {
      const byPerson = isByPerson(directory, entry);
      // That a check failed is a fact. Its output is whatever the code under test chose to print.
      if (entry.source === "CHECK") quotes.set(entry.id, entry.body.match(FENCED)?.join("\n") ?? "");
      if (byPerson && entry.field === "RULES") quotes.set(entry.id, "");
      if (entry.kind !== "COMMENT" || !(byPerson || explainsSendBack(entry))) continue;
      const quoted = quotationsIn(textsOf(entry).join("\n\n"));
      if (quoted === null) continue;
      // The code under a line comment is an agent's writing, which the person only points at.
      quotes.set(entry.id, [quoted, ...linesOf(entry).map(({ code }) => code)].filter(Boolean).join("\n"));
    }
    const strangers = outside
      .filter(({ source }) => source === "STRANGER" || source === "IMPORTED")
      .map(({ body }) => body);
    return new Corrections(quotes, strangers);
  }

  /** For the comments of a repository's past reviews, all by people who may write to it. */
  static ofComments(comments: { id: string; body: string; code: string | null }[]): Corrections {
    const quotes = comments.flatMap(({ id, body, code }): [string, string][] => {
      const quoted = quotationsIn(body);
      return quoted === null ? [] : [[id, [quoted, code].filter(Boolean).join("\n")]];
    });
    return new Corrections(new Map(quotes), []);
  }

  get any(): boolean {
    return this.quotes.size > 0;
  }

  /** Whether one of `evidence` is a correction, and `text` is not lifted from what a correction quotes. */
  support(text: string, evidence: string[] = [...this.quotes.keys()]): boolean {
    const lifted = (quoted: string): boolean => quoted !== "" && new Passages(quoted).match(text) !== null;
    return (
      evidence.some((id) => this.quotes.has(id)) && ![...this.quotes.values(), ...this.strangers].some(lifted)
    );
  }
}

async function failedWork(core: Core, taskIds: string[]): Promise<{ id: string }[]> {
  const reads = [...inLists(taskIds)].map((list) =>
    core.db.prisma.run.findMany({
      where: { taskId: { in: list }, kind: "WORK", status: "FAILED", startedAt: { not: null } },
      select: { id: true },
    }),
  );
  return (await Promise.all(reads)).flat();
}

async function commentsFromOutside(core: Core, taskIds: string[]): Promise<Entry[]> {
  const reads = [...inLists(taskIds)].map((list) =>
    core.db.prisma.entry.findMany({
      where: { taskId: { in: list }, kind: "COMMENT", source: { not: null } },
    }),
  );
  return (await Promise.all(reads)).flat();
}

/** Null for a comment that is mostly a quotation. Code does not count either way, since a correction often brings a long log. */
export function quotationsIn(body: string): string | null {
  const prose = body.replace(FENCED, "");
  const quoted = (prose.match(QUOTED) ?? []).join("\n");
  const own = prose.replace(QUOTED, "").trim();
  return own.length > quoted.length ? [quoted, ...(body.match(FENCED) ?? [])].join("\n").trim() : null;
}
