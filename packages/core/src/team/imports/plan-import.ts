import type { Tree } from "@dugout/memory";
import { type Draft, giveWay, quoted, refuse } from "../../kernel/index.ts";
import { checkChanges, faultOf, limitsFor, projectFolder } from "../../memory/index.ts";
import { type Comparison, compareGone, compareItem } from "./compare-item.ts";
import type { Item } from "./item.ts";
import { placeItems } from "./place-items.ts";
import type { Entry, SourceRecord } from "./source-record.ts";

export interface Choices {
  into?: string | undefined;
  only?: string[] | null | undefined;
  replace?: string[] | null | undefined;
}

export interface Planned
  extends Omit<Comparison, "note">,
    Pick<Item, "kind" | "from" | "description" | "notes" | "agent"> {
  /** Its place within the project's folder. */
  to: string;
  /** Whether this import takes it. */
  chosen: boolean;
  entry: Entry | undefined;
}

/** Decides what becomes of each item. It changes nothing. What would be lost here is taken only where `replace` names it. */
export async function planImport(
  draft: Draft,
  tree: Tree,
  found: Item[],
  record: SourceRecord | null,
  { into, only, replace }: Choices,
): Promise<Planned[]> {
  const placed = placeItems(draft, tree, found, record?.items ?? [], into);
  const declined = new Set(record?.declined);
  const plan: Planned[] = [];
  const add = (item: Omit<Planned, keyof Comparison | "chosen">, { note, ...comparison }: Comparison): void =>
    void plan.push({
      ...item,
      ...comparison,
      notes: note ? [note, ...item.notes] : item.notes,
      chosen: false,
    });
  for (const each of placed) {
    const { item, to, entry } = each;
    const comparison: Comparison = item.fault
      ? { state: "REFUSED", note: item.fault, changes: [], taken: entry }
      : await compareItem(draft, tree, each);
    const again = comparison.state === "NEW" && declined.has(item.from);
    add(
      { ...item, to, entry },
      again ? { ...comparison, state: "DECLINED", note: "It was left out last time." } : comparison,
    );
  }
  const matched = new Set(placed.map(({ entry }) => entry));
  for (const entry of record?.items.filter((each) => !matched.has(each)) ?? []) {
    const comparison = await compareGone(draft, tree, entry);
    if (comparison) add({ ...entry, description: "", notes: [], entry }, comparison);
  }

  const [picked, forced] = [only && named(plan, only, "only"), named(plan, replace ?? [], "replace")];
  const limits = limitsFor(draft, draft.project);
  let after = tree;
  for (const item of plan) {
    const { state, to, changes } = item;
    const offered = state === "NEW" || state === "UPDATED";
    item.chosen =
      state !== "REFUSED" &&
      (forced.has(item) ||
        (offered && !picked) ||
        ((offered || state === "DECLINED") && Boolean(picked?.has(item))));
    if (changes.length === 0) continue;
    await giveWay();
    const [fault] = faultOf(() => {
      const checked = checkChanges(after, changes, { ...limits, handles: [...limits.handles, handleOf(to)] });
      if (item.chosen) after = checked;
    });
    if (fault)
      Object.assign(item, {
        state: "REFUSED",
        chosen: false,
        changes: [],
        notes: fault.message.replaceAll(`${projectFolder(draft.project)}/`, "").split("\n"),
      });
  }
  return plan.sort((a, b) => (a.to < b.to ? -1 : 1));
}

export function handleOf(to: string): string {
  return to.replace(/^agents\//, "");
}

/** An item goes by its place, the last part of that, or a folder of the source or the memory that it lies in. */
function named(plan: Planned[], names: string[], field: string): Set<Planned> {
  const byName = new Map<string, Planned[]>();
  for (const item of plan) {
    const folders = [item.to, item.from].flatMap((path) =>
      [...`${path}/`.matchAll(/\//g)].map(({ index }) => path.slice(0, index)),
    );
    for (const name of [...folders, item.to.replace(/^.*\/|\.md$/g, "")]) {
      if (!byName.has(name)) byName.set(name, []);
      byName.get(name)?.push(item);
    }
  }
  const places = new Map(plan.map((item) => [item.to, [item]]));
  const find = (name: string): Planned[] | undefined =>
    places.get(name) ?? byName.get(name.replace(/\/$/, ""));
  const unknown = names.filter((name) => !find(name));
  if (unknown.length > 0)
    refuse(
      "NOT_FOUND",
      `\`${field}\` names ${unknown.slice(0, 20).map(quoted).join(", ")}, which the source does not hold. Look at a preview.`,
      { field },
    );
  return new Set(names.flatMap((name) => find(name) ?? []));
}
