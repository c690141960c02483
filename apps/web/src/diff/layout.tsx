import { useMediaQuery } from "@base-ui/react/unstable-use-media-query";
import type { ReactNode } from "react";
import { type Draft, useDraft } from "../ui/drafts.ts";

type Layout = "split" | "unified";

function useLayout(): Draft<Layout> {
  return useDraft<Layout>("diff-layout");
}

/** Whether diffs stand side by side. Until the reader chooses, they do from a window of this width. */
export function useSplit(fromWidth = 821): boolean {
  const { value } = useLayout();
  return useMediaQuery(`(min-width: ${value ? 821 : fromWidth}px)`, { noSsr: true }) && value !== "unified";
}

export function LayoutTabs({ split }: { split: boolean }): ReactNode {
  const layout = useLayout();
  return (
    <div className="tabs wide-only">
      <button type="button" aria-pressed={split} onClick={() => layout.set("split")}>
        Side by side
      </button>
      <button type="button" aria-pressed={!split} onClick={() => layout.set("unified")}>
        Unified
      </button>
    </div>
  );
}
