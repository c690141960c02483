import Link from "next/link";
import type { ReactNode } from "react";
import { graphql } from "../api/graphql.ts";
import { useRead } from "../api/use-read.ts";
import { innerPath } from "../memory/places.ts";
import { paths } from "../shell/paths.ts";
import { useParam, useSetParams } from "../shell/use-param.ts";
import { Card } from "../ui/card.tsx";
import { Waiting } from "../ui/states.tsx";
import { outcomeOf, ReplayView } from "./replay-view.tsx";
import type { Trial } from "./trial-page.tsx";
import { passes, Verdict } from "./verdict.tsx";

export const CaseResult = graphql(`
  fragment CaseResult on TrialCase {
    path taught verdict
    baseline { attempts passed } candidate { attempts passed }
    case { id criterion command task { id key } }
  }
`);

const ReplaysQuery = graphql(`
  query TrialReplays($id: ID!, $case: ID!) { trial(id: $id) { id cases(only: $case) { path replays { id arm status outcome } } } }
`);

/** Each case's counts, and the chosen case's replays next to each other. The choices are in the address. */
export function SideBySide({ trial }: { trial: Trial }): ReactNode {
  const setParams = useSetParams();
  const wanted = useParam("case");
  const broken = trial.verdict ? trial.cases.find(({ verdict }) => verdict === "WORSE") : undefined;
  const chosen =
    trial.cases.find(({ path }) => path === wanted) ??
    broken ??
    trial.cases.find(({ taught }) => taught) ??
    trial.cases[0];
  const { data, refusal } = useRead(
    ReplaysQuery,
    { id: trial.id, case: chosen?.path ?? "" },
    { on: ["trials"] },
  );
  const replays = data?.trial.cases[0]?.replays;
  if (!chosen) return null;
  return (
    <>
      {trial.cases.length > 1 && (
        <Card flush title="Case by case" note="Choose one to read its replays">
          <div className="rows trial-cases">
            {trial.cases.map((each) => (
              <button
                key={each.path}
                type="button"
                aria-pressed={each === chosen}
                onClick={() => setParams({ case: each.path, baseline: "", candidate: "" })}
              >
                <span className="faint">{each.case?.task?.key}</span>
                <span className="grow truncate" dir="auto">
                  {each.case?.criterion ?? each.case?.command ?? innerPath(each.path)}
                </span>
                {each.taught && <span className="chip">Taught it</span>}
                {each.verdict !== "UNCLEAR" && <Verdict verdict={each.verdict} />}
                <span className="muted trial-count">
                  {passes(each.baseline)} → {passes(each.candidate)}
                </span>
              </button>
            ))}
          </div>
        </Card>
      )}
      <div className="stack tight">
        <h2>Replays{chosen.case?.task && ` of ${chosen.case.task.key}`}</h2>
        {chosen.case && (
          <p className="muted" dir="auto">
            {chosen.case.criterion} {chosen.case.command && <code>{chosen.case.command}</code>}{" "}
            <Link className="link" href={paths.case(chosen.path)}>
              View the case
            </Link>
          </p>
        )}
      </div>
      {replays ? (
        <div className="trial-pair">
          <Side
            name={trial.baselineName}
            param="baseline"
            replays={replays.filter(({ arm }) => arm === "BASELINE")}
          />
          <Side
            name={trial.candidateName}
            param="candidate"
            replays={replays.filter(({ arm }) => arm === "CANDIDATE")}
          />
        </div>
      ) : (
        <Waiting refusal={refusal} />
      )}
    </>
  );
}

interface SideProps {
  name: string;
  param: string;
  replays: (Parameters<typeof outcomeOf>[0] & { id: string })[];
}

function Side({ name, param, replays }: SideProps): ReactNode {
  const setParams = useSetParams();
  const chosen = replays[Number(useParam(param)) - 1] ?? replays[0];
  return (
    <Card title={name}>
      <div className="stack">
        <div className="row wrap trial-rounds">
          {replays.map((replay, index) => {
            const { name, tone, icon: Icon } = outcomeOf(replay);
            return (
              <button
                key={replay.id}
                type="button"
                className={`chip ${tone}`}
                aria-label={`Replay ${index + 1}: ${name}`}
                aria-pressed={replay === chosen}
                onClick={() => setParams({ [param]: String(index + 1) })}
              >
                <Icon />
                {index + 1}
              </button>
            );
          })}
        </div>
        {chosen && <ReplayView id={chosen.id} />}
      </div>
    </Card>
  );
}
