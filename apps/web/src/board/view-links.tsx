import { Bookmark } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import { useRead } from "../api/use-read.ts";
import { paths } from "../shell/paths.ts";
import { useParam } from "../shell/use-param.ts";
import { addressOf } from "./filter-address.ts";

export const SavedView = graphql(`
  fragment SavedView on View {
    id name shared layout orderBy viewerCanEdit owner { id }
    filter {
      status priority assignee kind topLevel labels takenBy taken creator reviewer hasDueDate
      dueFrom dueTo createdFrom createdTo updatedFrom updatedTo closedFrom closedTo
    }
  }
`);

export type SavedView = ResultOf<typeof SavedView>;

const Views = graphql("query Views($key: String!) { project(key: $key) { id views { ...SavedView } } }", [
  SavedView,
]);

export function useViews(project: string): readonly SavedView[] {
  return useRead(Views, { key: project }).data?.project.views ?? [];
}

/** It holds the filters too, so the link works for someone who cannot see the view. */
export function viewPath(project: string, { id, layout, filter, orderBy }: SavedView): string {
  const given = Object.entries({ view: id, ...addressOf(filter, orderBy) }).filter(([, value]) => value);
  return `${(layout === "LIST" ? paths.list : paths.board)(project)}?${new URLSearchParams(given)}`;
}

/** For the sidebar. */
export function ViewLinks({ project }: { project: string }): ReactNode {
  const current = useParam("view");
  return useViews(project).map((view) => (
    <Link
      key={view.id}
      className="nav-item view-link"
      href={viewPath(project, view)}
      prefetch={false}
      aria-current={view.id === current ? "page" : undefined}
    >
      <Bookmark />
      <span className="truncate">{view.name}</span>
    </Link>
  ));
}
