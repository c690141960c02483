import {
  CircleCheck,
  CircleDashed,
  CircleX,
  ExternalLink,
  type LucideIcon,
  MessageSquareX,
  RotateCw,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Enum, graphql } from "../api/graphql.ts";
import { act, useAction } from "../api/use-action.ts";
import type { Branch } from "../tasks/branch.ts";
import { Button } from "../ui/button.tsx";
import { Confirm } from "../ui/dialog.tsx";
import { counted } from "../ui/numbers.ts";
import { Problem, Warning } from "../ui/problem.tsx";

const Override = graphql(
  `mutation OverrideChecks($task: ID!, $head: String) { overrideChecks(task: $task, head: $head) { id } }`,
);
const Rerun = graphql(
  `mutation RerunCheckCommand($task: ID!, $head: String) { rerunCheckCommand(task: $task, head: $head) { id } }`,
);

/** In the order in which they are listed. */
const states: Record<Enum<"CheckState">, { word: string; icon: LucideIcon }> = {
  FAILED: { word: "failed", icon: CircleX },
  PENDING: { word: "pending", icon: CircleDashed },
  PASSED: { word: "passed", icon: CircleCheck },
};
const order = Object.keys(states) as Enum<"CheckState">[];

/** More checks than this are folded away once they have passed. */
const ALWAYS_SHOWN = 4;

interface ChecksProps {
  task: { id: string; viewerCanEdit: boolean };
  branch: Branch;
}

/** The checks of a branch's head, and what else the forge holds against it. Nothing, where there is neither. */
export function Checks({ task, branch }: ChecksProps): ReactNode {
  const { checks, checkState, checksProblem, checksOverriddenBy, changesRequestedBy, head } = branch;
  const [overriding, setOverriding] = useState<string>();
  const [unfolded, setUnfolded] = useState(false);
  const rerun = useAction(Rerun);
  const unmerged = branch.unmergedCommits > 0;
  const objectors = unmerged ? changesRequestedBy : [];
  if (checks.length + objectors.length === 0 && !checkState && !checksOverriddenBy) return null;

  const groups = order.map((state) => ({ state, all: checks.filter((check) => check.state === state) }));
  const tally = groups.flatMap(({ state, all }) =>
    all.length > 0 ? `${all.length} ${states[state].word}` : [],
  );
  const folds = checks.length > ALWAYS_SHOWN && !unfolded;
  const shown = groups.flatMap(({ state, all }) => (folds && state === "PASSED" ? [] : all));
  const awaited = checkState === "PENDING" && !checks.some(({ state }) => state === "PENDING");
  return (
    <section className="checks" aria-label="Checks">
      <div className="row wrap">
        <strong>Checks</strong>
        <span className="muted grow" role="status">
          {[...tally, ...(awaited ? ["waiting for the forge to report"] : [])].join(", ") || "none"}
        </span>
        {checksOverriddenBy && <span className="chip warn">Overridden by {checksOverriddenBy.name}</span>}
        {checkState && task.viewerCanEdit && (
          <Button small onClick={() => setOverriding(head)}>
            Override
          </Button>
        )}
      </div>
      {shown.length > 0 && (
        <ul>
          {shown.map(({ name, state, url, summary, isCommand }) => {
            const { word, icon: Icon } = states[state];
            return (
              <li key={`${name} ${url}`} className={word}>
                <Icon role="img" aria-label={word} />
                <span className="grow">
                  {name} {summary && <span className="faint">· {summary}</span>}
                </span>
                {isCommand && state === "FAILED" && unmerged && task.viewerCanEdit && (
                  <Button
                    small
                    look="quiet"
                    icon={RotateCw}
                    pending={rerun.pending}
                    onClick={() => rerun.run({ task: task.id, head })}
                  >
                    Run again
                  </Button>
                )}
                {url && (
                  <a
                    className="link row"
                    href={url}
                    target="_blank"
                    rel="noreferrer"
                    aria-label={`Details of ${name}`}
                  >
                    Details <ExternalLink />
                  </a>
                )}
              </li>
            );
          })}
        </ul>
      )}
      {shown.length < checks.length && (
        <div>
          <Button small look="quiet" onClick={() => setUnfolded(true)}>
            Show {counted(checks.length - shown.length, "passed check")}
          </Button>
        </div>
      )}
      <Problem refusal={rerun.refusal} />
      {checksProblem && unmerged && <Warning>{checksProblem}</Warning>}
      {objectors.length > 0 && (
        <p className="notice warn">
          <MessageSquareX />
          Changes requested on the forge by {objectors.join(" and ")}. No agent merges until that is settled
          there.
        </p>
      )}
      {overriding && (
        <Confirm
          danger
          title="Go on without the checks?"
          description={`Commit ${overriding.slice(0, 7)} can then be reviewed and merged, whatever its checks say. A new commit is checked again, and the forge's own rules still hold.`}
          action="Override"
          onConfirm={() => act(Override, { task: task.id, head: overriding })}
          onClose={() => setOverriding(undefined)}
        />
      )}
    </section>
  );
}
