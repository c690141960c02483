import { type BlameRange, blame, readText } from "@dugout/memory";
import type { Core } from "../../kernel/index.ts";
import { type Commit, commitsByNumber } from "../commits/commits.ts";
import { wholeContents } from "../files/deltas.ts";
import type { MemoryFile } from "../files/read-files.ts";
import { revisionsOfFile } from "../sql.ts";
import { Lineage } from "./lineage.ts";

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
  for (const { path, from, upTo: last } of (await Lineage.of(core, start)).staysOf(start, upTo)) {
    for (let newest = last; newest >= from; ) {
      const revisions = await core.db.query(revisionsOfFile({ path, from, upTo: newest, limit: BATCH }));
      const blobs = await wholeContents(core, revisions);
      for (const { number, before, after } of revisions) {
        yield { text: readText(blobs.get(after as string) as Buffer) ?? "", origin: number };
        // It was created here, unless this is the move that brought it.
        if (!before && number !== from) return;
        newest = number - 1;
      }
      if (revisions.length < BATCH) break;
    }
  }
}
