import { useEffect, useState } from "react";
import { useViewer } from "../shell/viewer.ts";
import { useDraft } from "../ui/drafts.ts";
import type { Entry } from "./use-thread.ts";

const REMEMBERED_THREADS = 1000;

interface News {
  /** The newest entry when the page opened. Whatever follows has come under the reader's eyes. */
  openedAt: string | undefined;
  /** The first of other people's entries since the reader was last here. */
  firstNew: string | undefined;
  /** What is new begins before the entries that are loaded. */
  beginsEarlier: boolean;
}

/** What is new on a thread: all that follows the reader's last visit in this browser, or their last own entry. */
export function useNews(task: string, entries: readonly Entry[] | undefined): News {
  const viewer = useViewer().id;
  const visits = useDraft<Record<string, string>>("threads-seen");
  const [lastVisit] = useState(visits.get()?.[task] ?? "");
  const [openedAt, setOpenedAt] = useState<string>();
  const newest = entries?.at(-1)?.id;
  if (entries && openedAt === undefined) setOpenedAt(newest ?? "");

  useEffect(() => {
    const remember = (): void => {
      if (!newest || document.hidden) return;
      const others = Object.entries(visits.get() ?? {}).filter(([id]) => id !== task);
      visits.set(Object.fromEntries([...others.slice(1 - REMEMBERED_THREADS), [task, newest]]));
    };
    remember();
    document.addEventListener("visibilitychange", remember);
    return () => document.removeEventListener("visibilitychange", remember);
  }, [task, newest]);

  // Ids sort by age.
  const known = entries?.filter(({ id }) => id <= (openedAt ?? "")) ?? [];
  const own = known.findLast(({ author }) => author?.id === viewer)?.id ?? "";
  const seen = [own, lastVisit].sort().at(-1);
  const firstNew = seen ? known.find(({ id }) => id > seen)?.id : undefined;
  return { openedAt, firstNew, beginsEarlier: firstNew !== undefined && firstNew === known[0]?.id };
}
