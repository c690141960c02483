import { type BlameRange, blame, readText } from "@dugout/memory";
import type { Core, Revision } from "../../kernel/index.ts";
import { sql } from "../../kernel/store/sql.ts";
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
    const revisions = await core.db.query<
      Pick<Revision, "number" | "before" | "movedFrom"> & { content: Buffer }
    >(sql`
      SELECT number, before, "movedFrom", content FROM "Revision" WHERE path = ${path} AND number <= ${newest}
      ORDER BY number DESC LIMIT ${BATCH}`);
    if (revisions.length === 0) return;
    for (const { number, before, movedFrom, content } of revisions) {
      yield { text: readText(content) ?? "", origin: number };
      newest = number - 1;
      if (before) continue;
      if (!movedFrom) return;
      path = movedFrom;
      break;
    }
  }
}
