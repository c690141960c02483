import { withLinesInBody } from "../../board/index.ts";
import type { Core, Entry, Run } from "../../kernel/index.ts";
import { shortened } from "../log/append-log.ts";
import { lastingEntries } from "../sql.ts";
import { fairShare } from "./fair-share.ts";
import { spanOf } from "./triggers.ts";

const ENTRIES = 200;
const CHARACTERS = 60_000;

export interface LastingWords {
  entries: Entry[];
  /** Where the thread has more of them than a briefing holds, the `seq` of the earliest that it has. */
  cutBefore: number | undefined;
}

/** What an agent must know however long ago it was said, since it remembers nothing between runs. */
export async function lastingWords(core: Core, run: Run): Promise<LastingWords> {
  const rows = await core.db.query(lastingEntries({ ...spanOf(run), limit: ENTRIES + 1 }));
  const chosen = rows.filter(({ lasting }) => lasting);
  const surplus = chosen[ENTRIES];
  const entries = [...new Map(rows.map((row) => [row.id, withLinesInBody(row)])).values()].filter(
    ({ id }) => id !== surplus?.id,
  );
  const share = fairShare(
    entries.map(({ body }) => body.length),
    CHARACTERS,
  );
  return {
    entries: entries.map((entry) => ({ ...entry, body: shortened(entry.body, share) })),
    cutBefore: surplus && chosen[ENTRIES - 1]?.seq,
  };
}
