import { CheckCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql.ts";
import type { Refusal } from "../api/refusal.ts";
import { act, ask } from "../api/use-action.ts";
import { Button } from "../ui/button.tsx";
import { HeaderProblem } from "../ui/header-problem.tsx";
import { MarkRead } from "./inbox-item.tsx";

/** As many as the server marks at once. */
const BATCH = 200;

const OpenItems = graphql(`
  query OpenItems($after: String) {
    inbox(open: true, first: 200, after: $after) { pageInfo { hasNextPage endCursor } nodes { id read } }
  }
`);

/** `shown` are the unread items on the page. It also marks the open ones that lie behind "Show more". */
export function MarkAllRead({ shown }: { shown: string[] }): ReactNode {
  const [{ pending, refusal }, setState] = useState<{ pending?: boolean; refusal?: Refusal }>({});
  const mark = async (): Promise<void> => {
    setState({ pending: true });
    setState({ refusal: await markAll(shown) });
  };
  return (
    <>
      {shown.length > 0 && (
        <Button small look="quiet" icon={CheckCheck} pending={pending} onClick={mark}>
          Mark all as read
        </Button>
      )}
      <HeaderProblem action={{ refusal, reset: () => setState({}) }} />
    </>
  );
}

async function markAll(shown: string[]): Promise<Refusal | undefined> {
  const unread = new Set(shown);
  const gather = async (after: string | null): Promise<Refusal | undefined> => {
    const { data, refusal } = await ask(OpenItems, { after });
    if (refusal) return refusal;
    const { nodes, pageInfo } = data.inbox;
    for (const { id, read } of nodes) if (!read) unread.add(id);
    return pageInfo.hasNextPage ? gather(pageInfo.endCursor) : undefined;
  };
  const unlisted = await gather(null);
  if (unlisted) return unlisted;

  for (const items = [...unread]; items.length > 0; ) {
    const { refusal } = await act(MarkRead, { items: items.splice(0, BATCH) });
    if (refusal) return refusal;
  }
  return undefined;
}
