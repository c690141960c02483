import { Mutex } from "async-mutex";
import { type Core, type Entry, perNode, type SearchText, type Task } from "../kernel/index.ts";
import { sql } from "../kernel/store/sql.ts";
import { fold } from "./fold.ts";

const EVENT_BATCH = 250;
const COMMIT_BATCH = 50;
const MEMORY = "memory";

/** A project's events or the memory's commits, of which those up to `position` are indexed. */
interface Backlog {
  id: string;
  position: number;
  head: number;
}

interface Batch {
  upTo: number;
  texts: SearchText[];
  removed: string[];
}

const turnOf = perNode(() => new Mutex());

/**
 * Indexes all that was committed to these projects before the call. Writes leave the index alone, so that
 * they pay nothing for it: it is brought up to date in the background, and before each search.
 */
export async function updateIndex(core: Core, projectIds: string[], signal?: AbortSignal): Promise<void> {
  const goals = await backlogs(core, projectIds);
  if (goals.length === 0) return;
  for (const goal of goals) {
    // A turn is one batch, so that a search of one project does not wait for the whole of another.
    const step = async (): Promise<boolean> => {
      const backlog = (await backlogs(core, projectIds)).find(({ id }) => id === goal.id);
      if (!backlog || backlog.position >= goal.head) return false;
      await store(core, backlog, await (backlog.id === MEMORY ? readCommits : readEvents)(core, backlog));
      return true;
    };
    while (!signal?.aborted && (await turnOf(core).runExclusive(step)));
  }
  // New entries wait in a list that every search would have to read through.
  await core.db.query(
    sql`SELECT gin_clean_pending_list('"SearchText_titled"'), gin_clean_pending_list('"SearchText_comments"')`,
  );
}

function backlogs(core: Core, projectIds: string[]): Promise<Backlog[]> {
  return core.db.query(sql`
    SELECT id, coalesce(position, 0) AS position, head
    FROM (
      SELECT id, events AS head FROM "Sequence" WHERE id = ANY(${projectIds})
      UNION ALL SELECT ${MEMORY}, max(number) FROM "Commit") source
    LEFT JOIN "SearchCursor" USING (id) WHERE head > coalesce(position, 0)`);
}

async function readEvents(core: Core, { id: projectId, position, head }: Backlog): Promise<Batch> {
  const upTo = Math.min(head, position + EVENT_BATCH);
  const events = await core.db.query<
    { type: string; taskId: string } & Pick<Entry, "id" | "field" | "body" | "createdAt">
  >(sql`
    SELECT event.type, event."taskId", entry.*
    FROM "Event" event LEFT JOIN LATERAL (
      SELECT id, field, "createdAt", CASE kind WHEN 'COMMENT' THEN body END AS body
      FROM "Entry" WHERE id = event."entryId" LIMIT 1) entry ON true
    WHERE event."projectId" = ${projectId} AND event.seq > ${position} AND event.seq <= ${upTo}
      AND (event.type IN ('CREATED', 'COMMENTED') OR entry.field IN ('TITLE', 'DESCRIPTION', 'RULES', 'SUMMARY'))`);
  const comments = events.filter(({ type }) => type === "COMMENTED");
  const tasks = await core.db.byIds(
    "Task",
    events.filter(({ type }) => type !== "COMMENTED").map(({ taskId }) => taskId),
  );
  const texts = comments.map(({ id, taskId, body, createdAt }): SearchText => {
    return { id, projectId, taskId, title: null, text: fold(body), writtenAt: createdAt };
  });
  return { upTo, texts: [...texts, ...[...tasks.values()].map(taskText)], removed: [] };
}

async function readCommits(core: Core, { position, head }: Backlog): Promise<Batch> {
  const upTo = Math.min(head, position + COMMIT_BATCH);
  const files = await core.db.query<{
    path: string;
    projectId: string | null;
    text: string;
    committedAt: Date;
  }>(sql`
    SELECT path, file."projectId", file.text, commit."committedAt"
    FROM (SELECT DISTINCT path FROM "Revision" WHERE number > ${position} AND number <= ${upTo}) changed
    LEFT JOIN "MemoryFile" file ON file.id = path LEFT JOIN "Commit" commit ON commit.number = file.number`);
  const texts = files.flatMap(({ path, projectId, text, committedAt }): SearchText[] => {
    if (!projectId) return [];
    // Without `projects/<key>/`, which every file of the project would match.
    const title = fold(path.split("/").slice(2).join("/"));
    return [
      { id: path, projectId, taskId: null, title, text: `${title}\n${fold(text)}`, writtenAt: committedAt },
    ];
  });
  return { upTo, texts, removed: files.filter(({ projectId }) => !projectId).map(({ path }) => path) };
}

function taskText({ id, projectId, title, description, rules, summary, updatedAt }: Task): SearchText {
  const text = [title, description, rules, summary].filter(Boolean).map(fold).join("\n");
  return { id, projectId, taskId: id, title: fold(title), text, writtenAt: updatedAt };
}

/** Does nothing where another node has moved the cursor meanwhile. */
async function store(core: Core, { id, position }: Backlog, { upTo, texts, removed }: Batch): Promise<void> {
  await core.db.query(sql`
    WITH moved AS (
      INSERT INTO "SearchCursor" AS old VALUES (${id}, ${upTo})
      ON CONFLICT (id) DO UPDATE SET position = ${upTo} WHERE old.position = ${position} RETURNING id),
    removed AS (DELETE FROM "SearchText" WHERE id = ANY(${removed}) AND EXISTS (SELECT FROM moved))
    INSERT INTO "SearchText"
    SELECT * FROM json_populate_recordset(NULL::"SearchText", ${JSON.stringify(texts)}) WHERE EXISTS (SELECT FROM moved)
    ON CONFLICT (id) DO UPDATE SET title = excluded.title, text = excluded.text, "writtenAt" = excluded."writtenAt"`);
}
