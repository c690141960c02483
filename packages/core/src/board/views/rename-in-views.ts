import { type Actor, type Draft, type Label, plainHandle } from "../../kernel/index.ts";
import { labelKey } from "../labels/label.ts";
import { filterOf } from "./view.ts";

// A view's filter holds names and not ids, so it must follow when one changes.

const NAMING_ACTORS = ["assignee", "takenBy", "creator", "reviewer"] as const;

export async function renameLabelInViews(draft: Draft, label: Label, name: string): Promise<void> {
  for (const view of await draft.find("View", { projectId: label.projectId })) {
    const filter = filterOf(view);
    const labels = filter.labels?.map((each) => (labelKey(each) === labelKey(label.name) ? name : each));
    if (labels) draft.update("View", view, { filter: { ...filter, labels } });
  }
}

/** A person can be named in any project's views. The rename moves the directory, so a write to one that races it runs again. */
export async function renameActorInViews(draft: Draft, actor: Actor, handle: string): Promise<void> {
  // The handle of somebody who has left may be another's by now.
  if (handle === actor.handle || actor.retiredAt) return;
  const views = await draft.findStored("View", { projectId: actor.projectId ?? undefined });
  for (const view of views) {
    const filter = filterOf(view);
    const naming = NAMING_ACTORS.filter((name) => plainHandle(filter[name] ?? "") === actor.handle);
    const renamed = Object.fromEntries(naming.map((name) => [name, handle]));
    if (naming.length > 0) draft.update("View", view, { filter: { ...filter, ...renamed } });
  }
}
