import { CircleHelp, LoaderCircle, TrendingDown, TrendingUp } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import type { Enum } from "../api/graphql.ts";
import { paths } from "../shell/paths.ts";
import { Time } from "../ui/time.tsx";
import type { TrialRow } from "./trial-query.ts";

const verdicts = {
  BETTER: { name: "Better", tone: "good", icon: TrendingUp },
  WORSE: { name: "Worse", tone: "bad", icon: TrendingDown },
  UNCLEAR: { name: "Unclear", tone: "", icon: CircleHelp },
};

export function Verdict({ verdict, dim }: { verdict: Enum<"TrialVerdict">; dim?: boolean }): ReactNode {
  const { name, tone, icon: Icon } = verdicts[verdict];
  return (
    <span className={`chip ${dim ? "" : tone}`}>
      <Icon />
      {name}
    </span>
  );
}

/** Where a trial stands, in a word or two. A search is known by what it found. */
export function Standing({ trial, dim }: { trial: TrialRow; dim?: boolean }): ReactNode {
  const { kind, status, verdict, replayCount, replaysLeft } = trial;
  if (!verdict) {
    return (
      <span className="chip">
        <LoaderCircle className="spin" />
        {replayCount - replaysLeft} of {replayCount}
      </span>
    );
  }
  if (status === "STOPPED" && verdict === "UNCLEAR") return <span className="chip">Stopped</span>;
  if (kind === "BISECT" && trial.commit) return <span className="chip warn">Found</span>;
  if (kind === "PRUNE")
    return (
      <span className={trial.proposal ? "chip good" : "chip"}>
        {trial.proposal ? "Proposed" : "All stay"}
      </span>
    );
  return <Verdict verdict={verdict} dim={dim} />;
}

export function passes({ passed, attempts }: { passed: number; attempts: number }): string {
  return `${passed} of ${attempts}`;
}

/** As a part of `.rows`. */
export function TrialLink({ trial }: { trial: TrialRow }): ReactNode {
  const counted = trial.kind !== "PRUNE" && trial.baseline.attempts + trial.candidate.attempts > 0;
  return (
    <Link className="trial-link" prefetch={false} href={paths.trial(trial.project.key, trial.id)}>
      <span className="trial-standing">
        <Standing trial={trial} />
      </span>
      <span className="grow truncate" dir="auto">
        {trial.title}
      </span>
      {counted && (
        <span className="muted">
          {passes(trial.baseline)} → {passes(trial.candidate)}
        </span>
      )}
      <span className="faint wide-only">
        <Time at={trial.createdAt} />
      </span>
    </Link>
  );
}
