import { Archive } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { paths } from "./paths.ts";
import { useProject, useProjectKey } from "./project.ts";
import { useViewer } from "./viewer.ts";

export function ArchivedBanner(): ReactNode {
  const { key, viewerCanAdminister } = useProject();
  return (
    <p className="archived-banner" role="status">
      <Archive />
      <span>
        This project is archived. Nothing in it changes or runs.{" "}
        {viewerCanAdminister && (
          <Link prefetch={false} className="link" href={paths.projectSettings(key)}>
            Bring it back in its settings
          </Link>
        )}
      </span>
    </p>
  );
}

/** For the sidebar, folded away under the other projects. The one that is open is listed among those. */
export function ArchivedProjects(): ReactNode {
  const current = useProjectKey();
  const projects = useViewer().withArchived.filter(({ archived, key }) => archived && key !== current);
  if (projects.length === 0) return null;
  return (
    <li>
      <details>
        <summary className="nav-item">
          <Archive />
          Archived
        </summary>
        <div className="sidebar-sections">
          {projects.map(({ key, name }) => (
            <Link key={key} className="nav-item" href={paths.board(key)} prefetch={false}>
              <span className="truncate">{name}</span>
            </Link>
          ))}
        </div>
      </details>
    </li>
  );
}
