import type { ReactNode } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import { Card } from "../ui/card.tsx";
import { dollars, short } from "../ui/numbers.ts";
import type { Trial } from "./trial-page.tsx";
import { passes, Verdict } from "./verdict.tsx";

export const Comparison = graphql(`
  fragment Comparison on TrialComparison {
    verdict pValue tokenChange
    difference { estimate low high }
    baseline { attempts passed undecided meanTokens meanCost }
    candidate { attempts passed undecided meanTokens meanCost }
  }
`);

type Comparison = ResultOf<typeof Comparison>;

function signed(share: number): string {
  const points = Math.round(share * 100);
  return points === 0 ? "0" : `${points > 0 ? "+" : "−"}${Math.abs(points)}`;
}

/** The case that taught a rule stands apart, since only the others say that it generalises. */
export function Results({ trial }: { trial: Trial }): ReactNode {
  const { overall, taught, others } = trial;
  if (!taught) return <Part trial={trial} title="All cases" part={overall} />;
  const many = trial.cases.filter((each) => each.taught).length > 1;
  return (
    <div className="trial-pair">
      <Part
        trial={trial}
        title={many ? "The cases that taught it" : "The case that taught it"}
        part={taught}
      />
      {others ? (
        <Part trial={trial} title="Other cases" part={others} />
      ) : (
        <Card title="Other cases">
          <p className="muted">
            None was tried. Only other cases can show that a rule helps beyond the mistake that it was written
            for.
          </p>
        </Card>
      )}
    </div>
  );
}

function Part({ trial, title, part }: { trial: Trial; title: string; part: Comparison }): ReactNode {
  const { difference, tokenChange, pValue } = part;
  return (
    <Card title={title} actions={trial.verdict && <Verdict verdict={part.verdict} />}>
      <div className="stack">
        <Arm name={trial.baselineName} arm={part.baseline} />
        <Arm name={trial.candidateName} arm={part.candidate} />
        {difference && (
          <p className="muted">
            The pass rate changes by <strong>{signed(difference.estimate)} points</strong> (90% interval{" "}
            {signed(difference.low)} to {signed(difference.high)},{" "}
            <span className="trial-count">p {pValue < 0.001 ? "< 0.001" : `= ${pValue.toFixed(3)}`}</span>)
            {tokenChange !== null && (
              <>
                , and the tokens by <strong>{signed(tokenChange)}%</strong>
              </>
            )}
            .
            {trial.verdict &&
              part.verdict === "UNCLEAR" &&
              " Unclear does not mean equal: the truth may lie anywhere in that interval."}
          </p>
        )}
      </div>
    </Card>
  );
}

function Arm({ name, arm }: { name: string; arm: Comparison["baseline"] }): ReactNode {
  const facts = [
    arm.meanTokens !== null &&
      `${short(arm.meanTokens)} tokens${arm.meanCost === null ? "" : ` and ${dollars(arm.meanCost)}`} a replay`,
    arm.undecided > 0 && `${arm.undecided} undecided`,
  ];
  return (
    <div className="stack tight">
      <div className="row">
        <span className="truncate">{name}</span>
        <span className="grow faint truncate">{facts.filter(Boolean).join(" · ")}</span>
        <strong className="trial-count">{passes(arm)} passed</strong>
      </div>
      <progress className="trial-bar" aria-hidden max={arm.attempts || 1} value={arm.passed} />
    </div>
  );
}
