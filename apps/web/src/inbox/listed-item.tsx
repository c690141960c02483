import { type ReactNode, useState } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import { useRead } from "../api/use-read.ts";
import { draftKeys, useDraft } from "../ui/drafts.ts";
import { InboxItem, Item } from "./inbox-item.tsx";

const OneItem = graphql(`query InboxItem($id: ID!) { inboxItem(id: $id) { ...Item } }`, [Item]);

/** The items in which an answer has been begun. */
export function itemsWithDrafts(): string[] {
  return draftKeys().flatMap((key) => /^inbox:([\da-f-]+)$/.exec(key)?.[1] ?? []);
}

/** An item that has left the list stays in its place for as long as it holds words that were not sent. */
export function ListedItem({
  id,
  listed,
}: {
  id: string;
  listed: ResultOf<typeof Item> | undefined;
}): ReactNode {
  const draft = useDraft<{ body?: string; files?: unknown[] }>(`inbox:${id}`).value;
  const begun = Boolean(draft?.body?.trim() || draft?.files?.length);
  const read = useRead(OneItem, { id }, { on: ["inbox"], pause: Boolean(listed) || !begun });
  const [last, setLast] = useState(listed);
  if (listed && listed !== last) setLast(listed);
  const item = listed ?? (begun && !read.refusal && (read.data?.inboxItem ?? last));
  return item && <InboxItem item={item} />;
}
