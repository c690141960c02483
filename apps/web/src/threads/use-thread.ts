import { useEffect, useRef, useState } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import type { Refusal } from "../api/refusal.ts";
import { listen } from "../api/topics.ts";
import { ask } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { Attachment } from "../files/use-uploads.ts";
import { LineNote } from "../review/line-notes.tsx";

const ThreadPage = graphql(
  `query Thread($task: ID!, $before: String) {
    task(id: $task) {
      id
      thread(last: 50, before: $before) {
        pageInfo { hasPreviousPage startCursor }
        nodes {
          __typename id createdAt
          author { __typename id handle name }
          ... on Comment {
            body mentions options editedAt source forgeUrl
            lines { ...LineNote }
            attachments { ...Attachment }
            replyTo { id body author { __typename id name } }
          }
          ... on Change { field before after }
          ... on Notice { text }
        }
      }
    }
  }`,
  [Attachment, LineNote],
);

type Stretch = ResultOf<typeof ThreadPage>["task"]["thread"];
export type Entry = Stretch["nodes"][number];
export type Comment = Extract<Entry, { __typename: "Comment" }>;
export type Change = Extract<Entry, { __typename: "Change" }>;

interface Thread {
  /** Oldest first. Undefined while it loads. */
  entries: readonly Entry[] | undefined;
  refusal: Refusal | undefined;
  /** Undefined once the first entry is there. `show` is given the change that adds them to the page. */
  loadEarlier: ((show?: (change: () => void) => void) => Promise<void>) | undefined;
}

/** A new entry has only the newest page read again. The earlier ones are kept until a comment may have been edited or deleted. */
export function useThread(task: string): Thread {
  const { data, refusal } = useRead(ThreadPage, { task }, { on: [`thread:${task}`] });
  const [kept, keep] = useState<{ newest: Stretch; all: Stretch }>();
  const [earlierRefusal, setEarlierRefusal] = useState<Refusal>();
  const newest = data?.task.thread;
  if (newest && newest !== kept?.newest) keep({ newest, all: extended(kept?.all, newest) });

  const latest = useRef(kept);
  latest.current = kept;
  useEffect(() => {
    let turn = 0;
    const readAgain = async (): Promise<void> => {
      const { newest, all } = latest.current ?? {};
      if (!newest || !all) return;
      const own = ++turn;
      const fresh = await readBack(task, newest.pageInfo.startCursor, all.nodes.length - newest.nodes.length);
      if (own !== turn || fresh.size === 0) return;
      keep(
        (now) =>
          now && {
            ...now,
            all: { ...now.all, nodes: now.all.nodes.map((entry) => fresh.get(entry.id) ?? entry) },
          },
      );
    };
    return listen(() => [`edits:${task}`], readAgain);
  }, [task]);

  const loadEarlier = async (show = (change: () => void) => change()): Promise<void> => {
    const before = kept?.all.pageInfo.startCursor;
    const { data, refusal } = await ask(ThreadPage, { task, before });
    setEarlierRefusal(refusal);
    const earlier = data?.task.thread;
    show(() =>
      keep((now) =>
        earlier && now && now.all.pageInfo.startCursor === before
          ? { ...now, all: { ...earlier, nodes: [...earlier.nodes, ...now.all.nodes] } }
          : now,
      ),
    );
  };
  return {
    entries: kept?.all.nodes,
    refusal: refusal ?? earlierRefusal,
    loadEarlier: kept?.all.pageInfo.hasPreviousPage ? loadEarlier : undefined,
  };
}

/** At least `count` entries before the cursor, by id. */
async function readBack(task: string, cursor: string | null, count: number): Promise<Map<string, Entry>> {
  const entries = new Map<string, Entry>();
  for (let before = cursor; before && entries.size < count; ) {
    const page: Stretch | undefined = (await ask(ThreadPage, { task, before })).data?.task.thread;
    for (const entry of page?.nodes ?? []) entries.set(entry.id, entry);
    before = page?.pageInfo.hasPreviousPage ? page.pageInfo.startCursor : null;
  }
  return entries;
}

/** Where the two do not meet, entries lie between them, and the newest page alone is kept. */
function extended(all: Stretch | undefined, newest: Stretch): Stretch {
  const joint = all?.nodes.findIndex(({ id }) => id === newest.nodes[0]?.id) ?? -1;
  return all && joint >= 0 ? { ...all, nodes: [...all.nodes.slice(0, joint), ...newest.nodes] } : newest;
}
