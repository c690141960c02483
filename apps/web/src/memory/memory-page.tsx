import Router from "next/router";
import type { ReactNode } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import { useRead } from "../api/use-read.ts";
import { Page, type Place } from "../shell/page.tsx";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { useParam } from "../shell/use-param.ts";
import { Waiting } from "../ui/states.tsx";
import { CommitRow } from "./commit-line.tsx";
import { FileText } from "./editing.ts";
import { FilePage } from "./file-page.tsx";
import { FolderPage } from "./folder-page.tsx";
import { MovedDrafts } from "./moved-drafts.tsx";
import { folderOfProject, innerPath } from "./places.ts";
import { Sharing } from "./sharing.tsx";

const PlaceQuery = graphql(
  `query MemoryPlace($key: String!, $path: String!, $at: String) {
    memoryHead
    project(key: $key) { id viewerCanWriteDocuments memory { viewerCanClone } }
    memoryFile(path: $path, at: $at) { ...FileText ...Sharing kind binary size commit { ...CommitRow } }
    memoryFolder(path: $path) { name path fileCount file { commit { oid subject committedAt } } }
  }`,
  [FileText, CommitRow, Sharing],
);

export interface PlaceProps {
  path: string;
  data: ResultOf<typeof PlaceQuery>;
  heading: { title: string; crumbs: Place[] };
}

/** Whatever `?path=` names, a file or a folder. */
export function MemoryPage(): ReactNode {
  const { key } = useProject();
  const root = folderOfProject(key);
  const path = useParam("path") || root;
  const at = useParam("at") || undefined;
  const { data, refusal } = useRead(PlaceQuery, { key, path, at }, { on: ["memory"] });
  const names = innerPath(path).split("/").filter(Boolean);
  const places = ["Memory", ...names].map((label, depth) => ({
    label,
    href: depth === 0 ? paths.memory(key) : paths.file([root, ...names.slice(0, depth)].join("/")),
  }));
  const heading = { title: names.at(-1) ?? "Memory", crumbs: places.slice(0, -1) };

  if (!data) {
    return (
      <Page {...heading}>
        <Waiting refusal={refusal} />
      </Page>
    );
  }
  const View = !data.memoryFile && data.memoryFolder.length > 0 ? FolderPage : FilePage;
  return (
    <>
      <MovedDrafts onMoved={(from, to) => from === path && !at && void Router.replace(paths.file(to))} />
      <View key={path} path={path} data={data} heading={heading} />
    </>
  );
}
