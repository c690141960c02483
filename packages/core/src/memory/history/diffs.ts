import type { FileChange } from "@dugout/memory";
import { type Caller, type Core, inLists } from "../../kernel/index.ts";
import { visibleProjectIds } from "../commits/commits.ts";
import { readChanges } from "../files/blobs.ts";
import { isShownTo } from "../files/layout.ts";
import { pointOf, resolveOid } from "../files/snapshots.ts";
import { type FileSpan, netChanges, netChangesAt } from "../sql.ts";
import { pathFilter } from "./history.ts";

/** What each of these commits changed, in the order of `numbers`. */
export async function changesOf(core: Core, numbers: readonly number[]): Promise<FileChange[][]> {
  const revisions = await revisionsOf(core, numbers);
  const changes = await readChanges(core, revisions);
  const byNumber = new Map(numbers.map((number): [number, FileChange[]] => [number, []]));
  for (const [index, { number }] of revisions.entries())
    byNumber.get(number)?.push(changes[index] as FileChange);
  return numbers.map((number) => byNumber.get(number) ?? []);
}

/** The paths alone, which needs no file to be read. */
export async function pathsOf(core: Core, numbers: readonly number[]): Promise<string[][]> {
  const byNumber = new Map(numbers.map((number): [number, string[]] => [number, []]));
  for (const { number, path } of await revisionsOf(core, numbers)) byNumber.get(number)?.push(path);
  return numbers.map((number) => byNumber.get(number) ?? []);
}

/** Between any two commits, in either order, of what the caller can see. */
export async function diffMemory(
  caller: Caller,
  input: { from: string; to: string; path?: string | null | undefined },
): Promise<FileChange[]> {
  const { core, viewer } = caller;
  const path = await pathFilter(caller, input.path);
  const numberOf = async (reference: string): Promise<number> =>
    (await pointOf(core, await resolveOid(caller, reference))).number;
  const [from, to] = await Promise.all([numberOf(input.from), numberOf(input.to)]);
  const range = { after: Math.min(from, to), upTo: Math.max(from, to) };
  const spans = await core.db.query(
    path === null
      ? netChanges({ ...range, projectIds: visibleProjectIds(viewer) })
      : netChangesAt({ ...range, path }),
  );
  const changes = await readChanges(
    core,
    spans.filter((span) => isShownTo(viewer, span.path)),
  );
  return from < to
    ? changes
    : changes.map(({ path, before, after }) => ({ path, before: after, after: before }));
}

async function revisionsOf(
  core: Core,
  numbers: readonly number[],
): Promise<(FileSpan & { number: number })[]> {
  const lists = [...inLists(numbers)].map((list) =>
    core.db.prisma.revision.findMany({
      where: { number: { in: list } },
      select: { number: true, path: true, before: true, after: true, wasExecutable: true, executable: true },
      orderBy: [{ number: "asc" }, { path: "asc" }],
    }),
  );
  return (await Promise.all(lists)).flat();
}
