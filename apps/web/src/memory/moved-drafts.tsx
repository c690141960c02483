import { type ReactNode, useEffect } from "react";
import { graphql } from "../api/graphql.ts";
import { useRead } from "../api/use-read.ts";
import { useProject } from "../shell/project.ts";
import { draftKeys, useDraft } from "../ui/drafts.ts";
import { draftOf, type Edit } from "./editing.ts";
import { folderOfProject } from "./places.ts";

export const PresentPath = graphql(
  `query PresentPath($path: String!, $at: String!) { presentPath(path: $path, at: $at) }`,
);

type OnMoved = (from: string, to: string) => void;

/** Takes each open edit in this project along when someone moves its file or renames its agent. It shows nothing. */
export function MovedDrafts({ onMoved }: { onMoved: OnMoved }): ReactNode {
  const start = draftOf(`${folderOfProject(useProject().key)}/`);
  return draftKeys()
    .filter((key) => key.startsWith(start))
    .map((key) => <MovedDraft key={key} path={key.slice(draftOf("").length)} onMoved={onMoved} />);
}

function MovedDraft({ path, onMoved }: { path: string; onMoved: OnMoved }): ReactNode {
  const draft = useDraft<Edit>(draftOf(path));
  const { origin = path, base = "" } = draft.value ?? {};
  const present =
    useRead(PresentPath, { path: origin, at: base }, { on: ["memory"], pause: !base }).data?.presentPath ??
    path;
  const target = useDraft<Edit>(draftOf(present));
  useEffect(() => {
    const edit = draft.get();
    // Another edit of the same file is not written over.
    if (!edit || target.get()) return;
    target.set({ ...edit, origin });
    draft.set(undefined);
    onMoved(path, present);
  }, [present]);
  return null;
}
