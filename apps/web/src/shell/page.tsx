import { ChevronRight, PanelLeft } from "lucide-react";
import Head from "next/head";
import Link from "next/link";
import type { ReactNode } from "react";
import { createStore, useStore } from "../api/store.ts";
import { openCount } from "../inbox/open-count.ts";
import { IconButton } from "../ui/button.tsx";
import { UnsavedOnPage } from "../ui/unsaved.tsx";

/** On a narrow screen the navigation is a drawer. */
export const drawer = createStore(false);

export interface Place {
  label: ReactNode;
  href: string;
}

interface PageProps {
  title: string;
  /** For the browser's tab, where it should say more than the title. */
  tabTitle?: string;
  /** The places above this one. */
  crumbs?: Place[];
  actions?: ReactNode;
  /** A second row: `<Tabs>` and filters. */
  toolbar?: ReactNode;
  /** `narrow` and `wide` are padded columns that scroll; `full` leaves all that to the page. */
  width?: "narrow" | "wide" | "full";
  children: ReactNode;
}

export function Page(props: PageProps): ReactNode {
  const { title, tabTitle = title, crumbs = [], actions, toolbar, width = "wide", children } = props;
  const count = useStore(openCount);
  return (
    <>
      <Head>
        <title>{`${count > 0 ? `(${count}) ` : ""}${tabTitle} · Dugout`}</title>
      </Head>
      <header className="page-header">
        <IconButton
          className="drawer-button"
          label="Navigation"
          icon={PanelLeft}
          onClick={() => drawer.set(true)}
        />
        {crumbs.map(({ label, href }) => (
          <span className="crumb" key={href}>
            <Link className="truncate" href={href}>
              {label}
            </Link>
            <ChevronRight />
          </span>
        ))}
        <h1 className="truncate">{title}</h1>
        <span className="grow" />
        <UnsavedOnPage />
        {actions}
      </header>
      {toolbar && <div className="page-toolbar">{toolbar}</div>}
      {width === "full" ? (
        <div className="page-full">{children}</div>
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within the keyboard's reach
        <div className="page-scroll" tabIndex={0}>
          <div className={`page-column ${width}`}>{children}</div>
        </div>
      )}
    </>
  );
}

/** Views of one page, each with an address of its own. */
export function Tabs({ label, tabs }: { label: string; tabs: (Place & { current: boolean })[] }): ReactNode {
  return (
    <nav className="tabs" aria-label={label}>
      {tabs.map((tab) => (
        <Link key={tab.href} href={tab.href} prefetch={false} aria-current={tab.current ? "page" : undefined}>
          {tab.label}
        </Link>
      ))}
    </nav>
  );
}
