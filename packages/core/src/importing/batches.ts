import { threadKeys } from "../board/index.ts";
import type { ScratchFile } from "../kernel/index.ts";
import type { Planned } from "./check-records.ts";
import type { ImportedEntry, ImportedTask } from "./records.ts";

// Other writes to the project wait for a batch, so it is kept to what the database stores in some 20 ms.
const MAX_WEIGHT = 200;
/** A task is in three times as many indexes as an entry. */
const TASK_WEIGHT = 3;
const CHARACTERS_PER_WEIGHT = 2000;

export type KeyedEntry = ImportedEntry & { key: string };

/** A task with its thread, or a stretch of a thread that is too long for one batch. */
export interface Piece {
  planned: Planned;
  /** Null on all but the first piece. */
  task: ImportedTask | null;
  entries: KeyedEntry[];
}

export function* batchesOf(tasks: Planned[], spool: ScratchFile): Generator<Piece[]> {
  let batch: Piece[] = [];
  let weight = 0;
  const take = (): Piece[] => {
    const full = batch;
    [batch, weight] = [[], 0];
    return full;
  };
  for (const planned of tasks) {
    if (weight >= MAX_WEIGHT) yield take();
    const task: ImportedTask | null = planned.record && JSON.parse(spool.read(...planned.record).toString());
    let piece: Piece = { planned, task, entries: [] };
    batch.push(piece);
    weight += TASK_WEIGHT + (task?.description?.length ?? 0) / CHARACTERS_PER_WEIGHT;
    for (const entry of threadOf(planned, task, spool)) {
      if (weight >= MAX_WEIGHT) {
        yield take();
        piece = { planned, task: null, entries: [] };
        batch.push(piece);
      }
      piece.entries.push(entry);
      weight += 1 + entry.body.length / CHARACTERS_PER_WEIGHT;
    }
  }
  if (batch.length > 0) yield batch;
}

/** A comment may come both within its task and by itself, from another file. It is taken once. */
function* threadOf(planned: Planned, task: ImportedTask | null, spool: ScratchFile): Generator<KeyedEntry> {
  const within = new Set<string>();
  for (const entry of keyed(task?.entries ?? [])) {
    within.add(entry.key);
    yield entry;
  }
  for (const entry of keyed(looseEntriesOf(planned, spool))) if (!within.has(entry.key)) yield entry;
}

function* keyed(entries: Iterable<ImportedEntry>): Generator<KeyedEntry> {
  const keyOf = threadKeys();
  for (const entry of entries) yield { ...entry, key: keyOf(entry.id) };
}

function* looseEntriesOf({ loose }: Planned, spool: ScratchFile): Generator<ImportedEntry> {
  const at = (index: number): number => loose[index] as number;
  const places = Array.from({ length: loose.length / 3 }, (_, index) => 3 * index);
  for (const place of places.sort((a, b) => at(a) - at(b)))
    yield JSON.parse(spool.read(at(place + 1), at(place + 2)).toString());
}
