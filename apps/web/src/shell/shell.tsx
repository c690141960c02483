import { useRouter } from "next/router";
import { type ReactNode, useEffect, useMemo } from "react";
import { useStore } from "../api/store.ts";
import { announce } from "../api/topics.ts";
import { useRead } from "../api/use-read.ts";
import { useInboxFeed } from "../inbox/use-inbox-feed.ts";
import { LeaveUnmergedDialog } from "../tasks/leave-unmerged.tsx";
import { keepDraftsOf } from "../ui/drafts.ts";
import { Waiting } from "../ui/states.tsx";
import { Toaster } from "../ui/toast.tsx";
import { useHotkeys } from "../ui/use-hotkeys.ts";
import { Commands } from "./commands.tsx";
import { ConnectionBanner } from "./connection-banner.tsx";
import { drawer } from "./page.tsx";
import { useProjectKey } from "./project.ts";
import { ProjectScope } from "./project-scope.tsx";
import { Sidebar } from "./sidebar.tsx";
import { useLiveSettings } from "./use-live-settings.ts";
import { type Viewer, ViewerContext, ViewerQuery } from "./viewer.ts";

/** What surrounds every page of someone who is signed in. */
export function Shell({ children }: { children: ReactNode }): ReactNode {
  const { data, refusal } = useRead(ViewerQuery, {});
  const projectKey = useProjectKey();
  const { asPath } = useRouter();
  const drawerIsOpen = useStore(drawer);
  const viewer = useMemo(() => {
    if (!data) return undefined;
    keepDraftsOf(data.viewer.id);
    return { ...data.viewer, projects: data.projects, withArchived: data.withArchived } as Viewer;
  }, [data]);

  useInboxFeed();
  useLiveSettings();
  useHotkeys({ escape: drawerIsOpen && (() => drawer.set(false)) });
  useEffect(() => drawer.set(false), [asPath]);

  useEffect(() => {
    // A browser may have frozen the tab, and whatever has no events of its own may have changed meanwhile.
    const onReturn = (): void => void (document.hidden || announce("everything"));
    document.addEventListener("visibilitychange", onReturn);
    return () => document.removeEventListener("visibilitychange", onReturn);
  }, []);

  if (!viewer) {
    return (
      <main className="centered">
        <Waiting refusal={refusal} />
      </main>
    );
  }
  return (
    <ViewerContext value={viewer}>
      <div className="shell" data-drawer={drawerIsOpen}>
        <a className="skip button primary" href="#content">
          Skip to the content
        </a>
        <Sidebar />
        <button
          type="button"
          className="drawer-backdrop"
          aria-label="Close the navigation"
          onClick={() => drawer.set(false)}
        />
        <main id="content" className="content" tabIndex={-1}>
          <ConnectionBanner />
          {projectKey ? (
            <ProjectScope key={projectKey} projectKey={projectKey}>
              {children}
            </ProjectScope>
          ) : (
            children
          )}
          <Toaster />
          <Commands />
          <LeaveUnmergedDialog />
        </main>
      </div>
    </ViewerContext>
  );
}
