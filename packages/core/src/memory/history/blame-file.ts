import { type BlameRange, blame, readText } from "@dugout/memory";
import type { Core } from "../../kernel/index.ts";
import { type Commit, commitsByNumber } from "../commits/commits.ts";
import type { MemoryFile } from "../files/read-files.ts";

const BATCH = 40;

/** The commit that wrote each line. It reads that file's revisions and no others, and follows moves. */
export async function blameFile(core: Core, file: MemoryFile): Promise<BlameRange<Commit>[]> {
  const ranges = await blame(versionsOf(core, file.path, file.at.number));
  const commits = await commitsByNumber(
    core,
    ranges.map(({ origin }) => origin),
  );
  return ranges.map((range) => ({ ...range, origin: commits.get(range.origin) as Commit }));
}

async function* versionsOf(
  core: Core,
  start: string,
  upTo: number,
): AsyncGenerator<{ text: string; origin: number }> {
  for (let [path, newest] = [start, upTo]; ; ) {
    const revisions = await core.db.prisma.revision.findMany({
      where: { path, number: { lte: newest } },
      select: { number: true, before: true, movedFrom: true, content: true },
      orderBy: { number: "desc" },
      take: BATCH,
    });
    if (revisions.length === 0) return;
    for (const { number, before, movedFrom, content } of revisions) {
      yield { text: (content && readText(Buffer.from(content))) ?? "", origin: number };
      newest = number - 1;
      if (before) continue;
      if (!movedFrom) return;
      path = movedFrom;
      break;
    }
  }
}
