import type { Caller } from "../../kernel/index.ts";
import { recordOpenings } from "../sql.ts";
import { placeOf } from "./layout.ts";

/**
 * Call wherever the text of memory files is handed to somebody. The Coach reads to judge a document, not to use it,
 * so its own look must not make an unread one read.
 */
export async function noteOpened({ core, viewer }: Caller, paths: readonly string[]): Promise<void> {
  const documents = [...new Set(paths)].filter((path) => placeOf(path).kind === "DOCUMENT").sort();
  if (documents.length === 0 || viewer.actor.id === viewer.directory.coach.id) return;
  await core.db.query(recordOpenings({ paths: documents, actorId: viewer.actor.id, now: core.clock.now() }));
}
