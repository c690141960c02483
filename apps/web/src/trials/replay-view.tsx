import { Check, CircleHelp, Clock, LoaderCircle, type LucideIcon, Square, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Enum, graphql } from "../api/graphql.ts";
import { useRead } from "../api/use-read.ts";
import { countLines } from "../diff/count-lines.ts";
import type { FileChange } from "../diff/file-diffs.tsx";
import { LogSteps } from "../runs/log-steps.tsx";
import { Button } from "../ui/button.tsx";
import { LazyDiffs } from "../ui/lazy-diffs.ts";
import { Markdown } from "../ui/markdown.tsx";
import { short } from "../ui/numbers.ts";
import { Sentence } from "../ui/problem.tsx";
import { Waiting } from "../ui/states.tsx";

const PAGE = 200;

const ReplayQuery = graphql(`
  query Replay($id: ID!) {
    replay(id: $id) {
      id kind status outcome reason model tokens commandOutput
      writes { title text }
      diff
    }
  }
`);

const LogQuery = graphql(`
  query ReplayLog($id: ID!, $after: Int) { replay(id: $id) { id log(first: 200, after: $after) { number text } } }
`);

interface Looks {
  name: string;
  tone: string;
  icon: LucideIcon;
}

const looks: Record<Enum<"ReplayOutcome"> | Enum<"ReplayStatus">, Looks> = {
  PASSED: { name: "Passed", tone: "good", icon: Check },
  FAILED: { name: "Failed", tone: "bad", icon: X },
  UNDECIDED: { name: "Undecided", tone: "warn", icon: CircleHelp },
  QUEUED: { name: "Queued", tone: "", icon: Clock },
  RUNNING: { name: "Running", tone: "", icon: LoaderCircle },
  STOPPED: { name: "Stopped", tone: "", icon: Square },
  ENDED: { name: "Ended", tone: "", icon: Square },
};

export function outcomeOf(replay: {
  status: Enum<"ReplayStatus">;
  outcome: Enum<"ReplayOutcome"> | null;
}): Looks {
  return looks[replay.outcome ?? replay.status];
}

/** What the check made of one piece of work, the work itself, and how the agent came to it. */
export function ReplayView({ id }: { id: string }): ReactNode {
  const { data, refusal } = useRead(
    ReplayQuery,
    { id },
    { on: (read) => (read?.replay.outcome ? [] : ["trials"]) },
  );
  if (!data) return <Waiting refusal={refusal} />;
  const { kind, status, outcome, reason, model, tokens, writes, diff, commandOutput } = data.replay;
  const { name, tone } = outcomeOf(data.replay);
  return (
    <div className="stack replay">
      <p dir="auto">
        <strong className={tone}>{name}.</strong> <Sentence text={reason ?? ""} />
      </p>
      {writes.map(({ title, text }, index) => (
        <div key={index} className="stack tight">
          <h3>{title}</h3>
          {text && (
            <div className="replay-write">
              <Markdown text={text} />
            </div>
          )}
        </div>
      ))}
      {diff && <LazyDiffs files={filesIn(diff)} />}
      {commandOutput && (
        <div className="stack tight">
          <h3>The command's output</h3>
          <pre className="plain-text">{commandOutput}</pre>
        </div>
      )}
      {kind === "REPLAY" && status !== "QUEUED" && (
        <div className="stack tight">
          <h3>
            Its steps{model && ` · ${model}`}
            {outcome && ` · ${short(tokens)} tokens`}
          </h3>
          <Log key={id + status} id={id} after={null} live={status === "RUNNING"} />
        </div>
      )}
    </div>
  );
}

function Log({ id, after, live }: { id: string; after: number | null; live: boolean }): ReactNode {
  const { data, refusal } = useRead(LogQuery, { id, after }, { on: live ? ["trials"] : [] });
  const [more, setMore] = useState(false);
  if (!data) return <Waiting refusal={refusal} />;
  const lines = data.replay.log;
  const rest = more ? (
    <Log id={id} after={lines.at(-1)?.number ?? null} live={live} />
  ) : (
    <Button onClick={() => setMore(true)}>Show more</Button>
  );
  return (
    <>
      <LogSteps lines={lines} live={live} />
      {lines.length === PAGE && rest}
    </>
  );
}

function filesIn(diff: string): FileChange[] {
  return diff.split(/^(?=diff --git )/m).map((patch) => ({
    path: /^diff --git .* "?b\/(.*?)"?$/m.exec(patch)?.[1] ?? "The branch",
    patch,
    ...countLines(patch),
    binary: /^Binary files /m.test(patch),
  }));
}
