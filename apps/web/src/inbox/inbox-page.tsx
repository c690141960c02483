import { Bell, BellOff, Inbox } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql.ts";
import { usePages } from "../api/use-pages.ts";
import { Page, Tabs } from "../shell/page.tsx";
import { paths } from "../shell/paths.ts";
import { useParam } from "../shell/use-param.ts";
import { Button } from "../ui/button.tsx";
import { ShowMore } from "../ui/show-more.tsx";
import { Empty, Waiting } from "../ui/states.tsx";
import { toast } from "../ui/toast.tsx";
import { useHotkeys } from "../ui/use-hotkeys.ts";
import { Item } from "./inbox-item.tsx";
import { itemsWithDrafts, ListedItem } from "./listed-item.tsx";
import { MarkAllRead } from "./mark-all-read.tsx";
import { canNotify, notificationsAreOn, turnNotifications } from "./notifications.ts";

const InboxQuery = graphql(
  `query Inbox($open: Boolean, $after: String) {
    inbox(open: $open, first: 25, after: $after) { pageInfo { hasNextPage endCursor } nodes { ...Item } }
  }`,
  [Item],
);

export function InboxPage(): ReactNode {
  const all = useParam("show") === "all";
  const { data, refusal, nodes, hasMore, more } = usePages(
    InboxQuery,
    { open: all ? null : true },
    ({ inbox }) => inbox,
    { on: ["inbox"] },
  );

  const unread = nodes.filter(({ read }) => !read).map(({ id }) => id);
  const ids = [...new Set([...nodes.map(({ id }) => id), ...itemsWithDrafts()])].sort().reverse();
  useHotkeys({ j: () => focusItem(1), k: () => focusItem(-1) });

  const tabs = [
    { label: "Open", href: paths.inbox, current: !all },
    { label: "All", href: `${paths.inbox}?show=all`, current: all },
  ];
  return (
    <Page
      title="Inbox"
      width="narrow"
      toolbar={<Tabs label="Items" tabs={tabs} />}
      actions={
        <>
          <MarkAllRead shown={unread} />
          {canNotify() && <NotificationSwitch />}
        </>
      }
    >
      {!data && <Waiting refusal={refusal} />}
      {data && nodes.length === 0 && (
        <Empty icon={Inbox} title="Nothing needs you">
          Agents' questions, holds, reviews and proposals arrive here, and you can settle them in place.
        </Empty>
      )}
      {data && ids.map((id) => <ListedItem key={id} id={id} listed={nodes.find((item) => item.id === id)} />)}
      {data && <ShowMore of={{ hasMore, more, refusal }} />}
    </Page>
  );
}

function focusItem(step: number): void {
  const items = [...document.querySelectorAll<HTMLElement>(".inbox-item")];
  const at = items.findIndex((item) => item.contains(document.activeElement));
  items[at < 0 ? 0 : at + step]?.focus();
}

function NotificationSwitch(): ReactNode {
  const [on, setOn] = useState(notificationsAreOn);
  const turn = async (): Promise<void> => {
    const now = await turnNotifications(!on);
    setOn(now);
    if (now === on) toast("Your browser blocks notifications from Dugout. Allow them in its site settings.");
  };
  return (
    <Button
      small
      look="quiet"
      icon={on ? Bell : BellOff}
      aria-label="Desktop notifications"
      aria-pressed={on}
      onClick={turn}
    >
      <span className="wide-only">Desktop notifications</span>
    </Button>
  );
}
