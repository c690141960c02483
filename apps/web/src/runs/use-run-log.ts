import { useEffect, useRef, useState } from "react";
import { graphql } from "../api/graphql.ts";
import type { Refusal } from "../api/refusal.ts";
import { announce } from "../api/topics.ts";
import { ask } from "../api/use-action.ts";
import { useLive } from "../api/use-live.ts";
import { useRead } from "../api/use-read.ts";
import { keepingPlace } from "../ui/keep-place.ts";

/** A long run's oldest lines leave the page past this many, and come back with "Show earlier". */
const KEPT_LINES = 2000;
const BATCH_MS = 50;

const LogPage = graphql(`
  query LogPage($run: ID!, $before: Int) { run(id: $run) { id log(last: 200, before: $before) { number text } } }
`);
const NewLines = graphql(
  `subscription NewLines($run: ID!, $after: Int) { runLog(run: $run, after: $after) { number text } }`,
);

export interface LogLine {
  number: number;
  text: string;
}

interface RunLog {
  lines: readonly LogLine[] | undefined;
  refusal: Refusal | undefined;
  loadEarlier: (() => Promise<void>) | undefined;
}

/** The end of a run's log, and from there each new line. */
export function useRunLog(run: string): RunLog {
  const [start, setStart] = useState<number>();
  const [lines, setLines] = useState<readonly LogLine[]>();
  const [earlierRefusal, setEarlierRefusal] = useState<Refusal>();
  const { data, refusal } = useRead(LogPage, { run }, { pause: start !== undefined });
  useEffect(() => {
    if (!data) return;
    setLines(data.run.log);
    setStart(data.run.log.at(-1)?.number ?? 0);
  }, [data]);

  const arrived = useRef<LogLine[]>([]);
  const show = (): void => {
    const batch = arrived.current.splice(0);
    setLines((shown = []) => [...shown, ...batch].slice(-Math.max(KEPT_LINES, shown.length)));
    // Tokens and cost move with the log.
    announce("runs");
  };
  useLive(
    NewLines,
    { run, after: start },
    {
      pause: start === undefined,
      resume: ({ runLog }) => ({ after: runLog.number }),
      onData({ runLog }) {
        if (arrived.current.push(runLog) === 1) setTimeout(show, BATCH_MS);
      },
    },
  );

  const first = lines?.[0]?.number ?? 1;
  const loadEarlier = async (): Promise<void> => {
    const { data, refusal } = await ask(LogPage, { run, before: first });
    setEarlierRefusal(refusal);
    if (data)
      keepingPlace(() =>
        setLines((shown = []) => (shown[0]?.number === first ? [...data.run.log, ...shown] : shown)),
      );
  };
  return { lines, refusal: refusal ?? earlierRefusal, loadEarlier: first > 1 ? loadEarlier : undefined };
}
