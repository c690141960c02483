import { ChevronRight, ListCollapse } from "lucide-react";
import type { ReactNode } from "react";
import { type Status, statusNames } from "../tasks/status.tsx";
import { Time } from "../ui/time.tsx";
import { fieldName } from "./change-entry.tsx";
import type { Change, Entry } from "./use-thread.ts";

const FOLDED_FROM = 3;
const list = new Intl.ListFormat("en-GB");

/** The thread with each long run of changes as a list of its own. An entry that `staysOpen` ends a run. */
export function foldChanges(
  entries: readonly Entry[],
  staysOpen: (entry: Entry) => boolean,
): (Entry | Change[])[] {
  const parts: (Entry | Change[])[] = [];
  for (const entry of entries) {
    const run = parts.at(-1);
    if (entry.__typename !== "Change" || staysOpen(entry)) parts.push(entry);
    else if (Array.isArray(run)) run.push(entry);
    else parts.push([entry]);
  }
  return parts.flatMap((part) => (Array.isArray(part) && part.length < FOLDED_FROM ? part : [part]));
}

/** One line that says who changed what, and opens to show each change. */
export function ChangeRun({ changes, children }: { changes: Change[]; children: ReactNode }): ReactNode {
  const distinct = (names: string[]): string => list.format(new Set(names));
  const status = changes.findLast(({ field }) => field === "STATUS")?.after;
  return (
    <details className="change-run">
      <summary className="thread-event">
        <ListCollapse className="change-run-icon" />
        <span>
          <b>{distinct(changes.map(({ author }) => author?.name ?? "Dugout"))}</b> made {changes.length}{" "}
          changes to the {distinct(changes.map(({ field }) => fieldName(field)))}
          {status && (
            <>
              , ending at <b>{statusNames[status as Status]}</b>
            </>
          )}{" "}
          <Time at={(changes.at(-1) as Change).createdAt} />
        </span>
        <ChevronRight className="fold" />
      </summary>
      <ol>{children}</ol>
    </details>
  );
}
