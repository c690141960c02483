import Link from "next/link";
import type { ReactNode } from "react";
import { graphql } from "../api/graphql.ts";
import { useRead } from "../api/use-read.ts";
import { paths } from "../shell/paths.ts";
import { Problem } from "../ui/problem.tsx";
import { TrialRow, useTrialNews } from "./trial-query.ts";
import { Standing } from "./verdict.tsx";

const NoteQuery = graphql(`query TrialNote($id: ID!) { trial(id: $id) { ...TrialRow } }`, [TrialRow]);

/** A trial in one live line, beside what it tries. `stale` says what has changed since. */
export function TrialNote({ id, stale = [] }: { id: string; stale?: readonly string[] }): ReactNode {
  const { data, refusal } = useRead(
    NoteQuery,
    { id },
    { on: (read) => (read?.trial.verdict ? [] : ["trials"]) },
  );
  const trial = data?.trial;
  useTrialNews(trial?.project.key ?? "", !trial || trial.verdict !== null);
  if (!trial) return <Problem refusal={refusal} />;
  return (
    <div className="stack tight">
      {stale.length > 0 && (
        <p className="trial-note">
          <span className="chip warn">Stale</span> {stale.join(" ")} The result from before:
        </p>
      )}
      <p className="trial-note" role="status">
        <Standing trial={trial} dim={stale.length > 0} /> {trial.summary ?? "A trial is under way."}{" "}
        <Link className="link" prefetch={false} href={paths.trial(trial.project.key, id)}>
          View the trial
        </Link>
      </p>
    </div>
  );
}
