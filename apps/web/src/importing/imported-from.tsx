import type { ReactNode } from "react";
import { Property } from "../task-page/property.tsx";
import type { Task } from "../task-page/task-query.ts";

/** On a task's page: what it was called where it comes from, and who had it there. */
export function ImportedFrom({ imported }: Pick<Task, "imported">): ReactNode {
  if (!imported) return null;
  const { source, key, url, status, assignee } = imported;
  const name = `${source} ${key ?? ""}`.trim();
  const there = [status, assignee && `with ${assignee}`].filter(Boolean).join(", ");
  return (
    <Property label="Imported">
      <span className="property-value imported-from muted">
        {url && /^https?:/.test(url) ? (
          <a className="link" href={url} target="_blank" rel="noreferrer">
            {name}
          </a>
        ) : (
          <span>{name}</span>
        )}
        {there && <span className="faint">{there}</span>}
      </span>
    </Property>
  );
}
