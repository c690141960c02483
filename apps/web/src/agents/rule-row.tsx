import { EyeOff, Flag, ShieldCheck } from "lucide-react";
import Link from "next/link";
import { Fragment, type ReactNode } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import { FileText, useEditing } from "../memory/editing.ts";
import { LazyEditor } from "../memory/lazy-editor.ts";
import { memoryPaths } from "../memory/places.ts";
import { ShareRule } from "../memory/sharing.tsx";
import { deleteFile } from "../memory/write-files.ts";
import { paths } from "../shell/paths.ts";
import { TaskLink } from "../tasks/task-link.tsx";
import { TrialNote } from "../trials/trial-note.tsx";
import { ProveRule } from "../trials/try-it.tsx";
import { Button } from "../ui/button.tsx";
import { ConfirmButton } from "../ui/confirm-button.tsx";
import { counted } from "../ui/numbers.ts";
import { useReturningFocus } from "../ui/use-returning-focus.ts";

export const Rule = graphql(
  `fragment Rule on LearnedRule {
    id text cost catches misses needsRewording
    missedOn { id key }
    judgedWith { id text agent { id name } }
    learnedFrom { id key title }
    markedOn { id key title }
    caughtOn { id key title }
    evidence { entry { __typename id task { id key } } run { id project { id key } } }
    proof { stale trial { id } }
    runs(first: 1) { totalCount }
    file { ...FileText viewerCanShare shareCount }
  }`,
  [FileText],
);

export type Rule = ResultOf<typeof Rule>;

const MOST_TASKS = 5;

/** The Coach may merge or drop a rule while someone rewords it. What they typed stays on the page. */
export function VanishedRule({ path }: { path: string }): ReactNode {
  return (
    useEditing(path).editing && (
      <div className="card rows">
        <div className="rule">
          <LazyEditor brief path={path} file={null} label="Rule" />
        </div>
      </div>
    )
  );
}

export function RuleRow({ rule }: { rule: Rule }): ReactNode {
  const { text, cost, catches, caughtOn, learnedFrom, markedOn, evidence, runs, file } = rule;
  const { editing, edit } = useEditing(file.path);
  const button = useReturningFocus(editing);
  if (editing) {
    return (
      <li className="rule">
        <LazyEditor brief path={file.path} file={file} label="Rule" />
      </li>
    );
  }
  return (
    <li className="rule">
      <div className="stack tight grow">
        <p className="rule-text" dir="auto">
          {text}
        </p>
        {cost && <p className="muted">Cost: {cost}</p>}
        {rule.proof && <TrialNote id={rule.proof.trial.id} stale={rule.proof.stale} />}
        {learnedFrom.length > 0 && (
          <p className="rule-facts">
            Learned from
            {learnedFrom.map((task) => (
              <TaskLink key={task.id} task={task} />
            ))}
          </p>
        )}
        {catches > 0 && (
          <p className="rule-facts">
            <span className="chip good">
              <ShieldCheck />
              {counted(catches, "catch", "catches")}
            </span>
            {caughtOn.slice(0, MOST_TASKS).map(({ key }) => (
              <TaskLink key={key} task={{ key }} />
            ))}
          </p>
        )}
        {rule.misses > 0 && (
          <p className="rule-facts">
            <span className={rule.needsRewording ? "chip warn" : "chip"}>
              <EyeOff />
              {counted(rule.misses, "miss", "misses")}
            </span>
            {rule.missedOn.slice(-MOST_TASKS).map(({ key }) => (
              <TaskLink key={key} task={{ key }} />
            ))}
            {rule.needsRewording ? "It was ignored, so the Coach is asked to reword it" : "Reworded since"}
          </p>
        )}
        {rule.judgedWith.map((partner) => (
          <p key={partner.id} className="muted">
            Judged together with a rule of {partner.agent?.name ?? "the whole team"}:{" "}
            <q dir="auto">{partner.text}</q>
          </p>
        ))}
        {markedOn && (
          <p className="rule-facts">
            <span className="chip warn">
              <Flag />
              Marked
            </span>
            It made work and prevented nothing on <TaskLink task={{ key: markedOn.key }} />
          </p>
        )}
        <p className="rule-facts">
          <span>
            {runs.totalCount > 0 ? `Given to ${counted(runs.totalCount, "run")}` : "No run has had it yet"}
          </span>
          {evidence.map(({ entry, run }, index) => {
            const href = entry
              ? paths.task(entry.task.key, entry.id)
              : run && paths.run(run.project.key, run.id);
            return (
              <Fragment key={index}>
                {href && (
                  <Link className="link" prefetch={false} href={href}>
                    Evidence{evidence.length > 1 && ` ${index + 1}`}
                  </Link>
                )}
              </Fragment>
            );
          })}
          <Link className="link" prefetch={false} href={memoryPaths.fileHistory(file.path)}>
            History
          </Link>
          {file.shareCount > 0 && (
            <Link className="link" prefetch={false} href={paths.file(file.path)}>
              Shared {file.shareCount === 1 ? "once" : `${file.shareCount} times`}
            </Link>
          )}
        </p>
      </div>
      <div className="rule-actions">
        <ProveRule rule={rule.id} />
        {file.viewerCanShare && <ShareRule path={file.path} />}
        {file.viewerCanEdit && (
          <>
            <Button ref={button} small look="quiet" aria-label="Edit rule" onClick={() => edit(file)}>
              Edit
            </Button>
            <ConfirmButton
              action="Remove"
              subject="rule"
              title="Remove this rule?"
              description={`“${text}” The Coach will not write it again, unless you bring it back.`}
              onConfirm={() => deleteFile(file)}
            />
          </>
        )}
      </div>
    </li>
  );
}
