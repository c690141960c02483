import {
  Activity,
  Braces,
  House,
  Inbox,
  KeyRound,
  Laptop,
  type LucideIcon,
  Plus,
  Search,
  Settings,
  SquarePen,
} from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/router";
import type { ReactNode } from "react";
import { useCanReturn } from "../api/session.ts";
import { useStore } from "../api/store.ts";
import { ViewLinks } from "../board/view-links.tsx";
import { openCount } from "../inbox/open-count.ts";
import { IconButton, LinkButton } from "../ui/button.tsx";
import { AccountMenu } from "./account-menu.tsx";
import { ArchivedProjects } from "./archived.tsx";
import { overlay } from "./overlay.ts";
import { paths } from "./paths.ts";
import { homeProject, useProjectKey } from "./project.ts";
import { sections } from "./sections.ts";
import { useViewer } from "./viewer.ts";

export function Sidebar(): ReactNode {
  const { projects, withArchived, globalAdmin } = useViewer();
  const { pathname } = useRouter();
  const count = useStore(openCount);
  const canReturn = useCanReturn();
  const unfolded = useProjectKey() ?? homeProject(projects)?.key;
  const writable = projects.find((project) => project.key === unfolded && project.viewerCanEditTasks);
  const ordered = withArchived
    .filter(({ archived, key }) => !archived || key === unfolded)
    .toSorted((a, b) => Number(a.key === "HQ") - Number(b.key === "HQ") || a.name.localeCompare(b.name));

  return (
    <nav className="sidebar" aria-label="Main">
      <div className="sidebar-top">
        <span className="avatar logo" />
        <strong className="grow">Dugout</strong>
        {writable && (
          <IconButton
            look="plain"
            small
            label="New task (C)"
            icon={SquarePen}
            onClick={() => overlay.set({ kind: "new-task", project: writable.key })}
          />
        )}
      </div>
      <button type="button" className="nav-item" onClick={() => overlay.set({ kind: "palette" })}>
        <Search />
        Search
        <kbd className="wide-only">/</kbd>
      </button>
      <Item href={paths.home} icon={House} current={pathname === paths.home}>
        Home
      </Item>
      <Item href={paths.inbox} icon={Inbox} current={pathname === paths.inbox}>
        Inbox {count > 0 && <span className="count">{count}</span>}
      </Item>
      <Item href={paths.runs} icon={Activity} current={pathname === paths.runs}>
        Runs
      </Item>
      <div className="sidebar-heading">
        Projects
        {globalAdmin && (
          <LinkButton
            look="quiet"
            small
            className="square"
            href={paths.newProject}
            icon={Plus}
            aria-label="New project"
            title="New project"
          />
        )}
      </div>
      <ul className="sidebar-projects">
        {ordered.map(({ key, name }) => (
          <li key={key}>
            <Link
              className="nav-item"
              href={paths.board(key)}
              prefetch={false}
              data-unfolded={key === unfolded}
            >
              <span className="project-mark" data-initial={key[0]} aria-hidden />
              <span className="truncate">{name}</span>
            </Link>
            {key === unfolded && (
              <div className="sidebar-sections">
                {sections.map(({ label, icon, href, pages }) => (
                  <Item key={label} href={href(key)} icon={icon} current={pages.test(pathname)}>
                    {label}
                  </Item>
                ))}
                <ViewLinks project={key} />
              </div>
            )}
          </li>
        ))}
        <ArchivedProjects />
      </ul>
      {!canReturn && (
        <Item href={paths.account} icon={KeyRound} current={false}>
          Set a password <span className="dot" />
        </Item>
      )}
      <Item href={paths.runners} icon={Laptop} current={pathname === paths.runners}>
        Runners
      </Item>
      {globalAdmin && (
        <Item href={paths.settings} icon={Settings} current={pathname.startsWith(paths.settings)}>
          Settings
        </Item>
      )}
      <a className="nav-item" href={paths.explorer} target="_blank" rel="noreferrer">
        <Braces />
        GraphiQL
      </a>
      <AccountMenu />
    </nav>
  );
}

interface ItemProps {
  href: string;
  icon: LucideIcon;
  current: boolean;
  children: ReactNode;
}

function Item({ href, icon: Icon, current, children }: ItemProps): ReactNode {
  return (
    <Link className="nav-item" href={href} prefetch={false} aria-current={current ? "page" : undefined}>
      <Icon />
      {children}
    </Link>
  );
}
