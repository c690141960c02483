import { useState } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import type { Refusal } from "../api/refusal.ts";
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
            body mentions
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

/** Entries never change, so those that have been read are kept, and only the newest page is read again. */
export function useThread(task: string): Thread {
  const { data, refusal } = useRead(ThreadPage, { task }, { on: [`thread:${task}`] });
  const [kept, keep] = useState<{ newest: Stretch; all: Stretch }>();
  const [earlierRefusal, setEarlierRefusal] = useState<Refusal>();
  const newest = data?.task.thread;
  if (newest && newest !== kept?.newest) keep({ newest, all: extended(kept?.all, newest) });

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

/** Where the two do not meet, entries lie between them, and the newest page alone is kept. */
function extended(all: Stretch | undefined, newest: Stretch): Stretch {
  const joint = all?.nodes.findIndex(({ id }) => id === newest.nodes[0]?.id) ?? -1;
  return all && joint >= 0 ? { ...all, nodes: [...all.nodes.slice(0, joint), ...newest.nodes] } : newest;
}
