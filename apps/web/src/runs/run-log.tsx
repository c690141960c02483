import { ScrollText } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef } from "react";
import { Button } from "../ui/button.tsx";
import { Problem } from "../ui/problem.tsx";
import { Empty, Waiting } from "../ui/states.tsx";
import { LogSteps } from "./log-steps.tsx";
import { useRunLog } from "./use-run-log.ts";

/** Someone this close to the end is following the log. */
const FOLLOWING_PX = 120;

export function RunLog({ run, live }: { run: string; live: boolean }): ReactNode {
  const { lines, refusal, loadEarlier } = useRunLog(run);
  const list = useRef<HTMLOListElement>(null);
  const height = useRef(0);
  const last = lines?.at(-1)?.number;
  useLayoutEffect(() => {
    const scroller = list.current?.closest(".page-scroll");
    if (!scroller) return;
    if (live && scroller.scrollTop + scroller.clientHeight > height.current - FOLLOWING_PX)
      scroller.scrollTop = scroller.scrollHeight;
    height.current = scroller.scrollHeight;
  }, [last, live]);

  if (!lines) return <Waiting refusal={refusal} />;
  if (lines.length === 0) {
    return (
      <Empty icon={ScrollText} title={live ? "Nothing logged yet" : "Nothing was logged"}>
        {live ? "Lines appear here as the agent works." : "The task's thread shows what came of this run."}
      </Empty>
    );
  }
  return (
    <>
      {loadEarlier && <Button onClick={loadEarlier}>Show earlier</Button>}
      <Problem refusal={refusal} />
      <LogSteps lines={lines} live={live} ref={list} />
    </>
  );
}
