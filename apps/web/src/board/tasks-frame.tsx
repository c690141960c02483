import { FileUp, Plus, SearchX, SquareKanban, Unplug } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/router";
import type { ReactNode } from "react";
import { overlay } from "../shell/overlay.ts";
import { Page, Tabs } from "../shell/page.tsx";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { useParam } from "../shell/use-param.ts";
import { useViewer } from "../shell/viewer.ts";
import { Button, LinkButton } from "../ui/button.tsx";
import { Empty } from "../ui/states.tsx";
import { BudgetNotice } from "./budget-notice.tsx";
import { useListing } from "./filter-address.ts";
import { Filters, OrderPicker } from "./filters.tsx";
import { ViewActions } from "./view-actions.tsx";
import { useViews } from "./view-links.tsx";

/** What the board and the list share: the header, the filters, and the way from one to the other. */
export function TasksFrame({ view, children }: { view: "Board" | "List"; children: ReactNode }): ReactNode {
  const { key, name, agents, archived } = useProject();
  const { globalAdmin } = useViewer();
  const query = /\?.*/.exec(useRouter().asPath)?.[0] ?? "";
  const asked = useParam("view");
  const saved = useViews(key).find(({ id }) => id === asked);
  const tabs = [
    { label: "Board", href: paths.board(key) + query, current: view === "Board" },
    { label: "List", href: paths.list(key) + query, current: view === "List" },
  ];
  return (
    <Page
      title={saved?.name ?? name}
      crumbs={saved && [{ label: name, href: paths.board(key) }]}
      width="full"
      actions={<NewTask />}
      toolbar={
        <>
          <Tabs label="View" tabs={tabs} />
          <Filters />
          <div className="row board-display">
            <ViewActions view={saved} layout={view === "List" ? "LIST" : "BOARD"} />
            <OrderPicker />
          </div>
        </>
      }
    >
      <div className="board-frame">
        {!archived && !agents.some(({ connected }) => connected) && (
          <p className="notice warn">
            <Unplug />
            <span>
              No agent here is connected, so tasks will wait.{" "}
              {agents.some(({ runner }) => runner) ? (
                <Link prefetch={false} className="link" href={paths.runners}>
                  See their runner
                </Link>
              ) : (
                <Link
                  prefetch={false}
                  className="link"
                  href={globalAdmin ? paths.settings : paths.agents(key)}
                >
                  {globalAdmin ? "Connect a provider" : "See why"}
                </Link>
              )}
            </span>
          </p>
        )}
        <BudgetNotice />
        {children}
      </div>
    </Page>
  );
}

function NewTask(): ReactNode {
  const { key, viewerCanEditTasks } = useProject();
  return (
    viewerCanEditTasks && (
      <Button
        small
        look="primary"
        icon={Plus}
        onClick={() => overlay.set({ kind: "new-task", project: key })}
      >
        New task
      </Button>
    )
  );
}

export function NoTasks(): ReactNode {
  const { key, viewerCanEditTasks, viewerCanAdminister } = useProject();
  return useListing().filtered ? (
    <Empty icon={SearchX} title="No task matches">
      Change or clear the filters above.
    </Empty>
  ) : (
    <Empty
      icon={SquareKanban}
      title="No tasks yet"
      action={
        <div className="row">
          <NewTask />
          {viewerCanAdminister && viewerCanEditTasks && (
            <LinkButton small icon={FileUp} href={paths.import(key)}>
              Import tasks
            </LinkButton>
          )}
        </div>
      }
    >
      {viewerCanEditTasks
        ? "Say what you need. The Captain picks it up, and hands it to the right agent."
        : "Tasks appear here as members and agents file them."}
    </Empty>
  );
}
