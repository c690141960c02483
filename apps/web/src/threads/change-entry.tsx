import { ChevronRight, History } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { cadenceName } from "../tasks/cadence.ts";
import { dayName } from "../tasks/days.ts";
import { type Priority, priorityNames } from "../tasks/priority.tsx";
import { type Status, statusNames } from "../tasks/status.tsx";
import { TaskTexts } from "../tasks/task-row.ts";
import { isSendBack, MakeCaseButton } from "../trials/make-case.tsx";
import { Avatar } from "../ui/avatar.tsx";
import { Button } from "../ui/button.tsx";
import { Confirm } from "../ui/dialog.tsx";
import { Time } from "../ui/time.tsx";
import type { Change } from "./use-thread.ts";

const Restore = graphql(
  `
  mutation RestoreText($task: ID!, $change: ID!, $version: Int) {
    restoreText(task: $task, change: $change, version: $version) { id ...TaskTexts }
  }`,
  [TaskTexts],
);

const versions = {
  DESCRIPTION: "descriptionVersion",
  RULES: "rulesVersion",
  SUMMARY: "summaryVersion",
} as const;

interface ChangeEntryProps {
  task: TaskTexts & { id: string; viewerCanEdit: boolean };
  change: Change;
}

export function ChangeEntry({ task, change }: ChangeEntryProps): ReactNode {
  const { field, author, before, after } = change;
  const [restoring, setRestoring] = useState<{ version: number }>();
  const isText = field === "DESCRIPTION" || field === "RULES" || field === "SUMMARY";
  const line = (
    <>
      <Avatar of={author} />
      <span>
        <b>{author?.name ?? "Dugout"}</b> {isText ? `edited the ${field.toLowerCase()}` : inWords(change)}{" "}
        <Time at={change.createdAt} />
      </span>
    </>
  );
  if (!isText)
    return (
      <div className="thread-event">
        {line}
        {isSendBack(change) && <MakeCaseButton entry={change.id} />}
      </div>
    );
  return (
    <details className="text-change">
      <summary className="thread-event">
        {line}
        <ChevronRight className="fold" />
      </summary>
      <div className="excerpts">
        <Excerpt label="Before" text={before} />
        <Excerpt label="After" text={after} />
        {task.viewerCanEdit && before && (
          <Button small icon={History} onClick={() => setRestoring({ version: task[versions[field]] })}>
            Restore the earlier text
          </Button>
        )}
      </div>
      {restoring && (
        <Confirm
          title={`Restore the earlier ${field.toLowerCase()}?`}
          description="The whole text goes back to how it was before this edit. The present one can be restored in turn."
          action="Restore"
          onConfirm={() => act(Restore, { task: task.id, change: change.id, version: restoring.version })}
          onClose={() => setRestoring(undefined)}
        />
      )}
    </details>
  );
}

function Excerpt({ label, text }: { label: "Before" | "After"; text: string | null }): ReactNode {
  return (
    <div className="excerpt" data-side={label}>
      <span>{label}</span>
      <p dir="auto">{text || <i>Empty</i>}</p>
    </div>
  );
}

const nouns: Partial<Record<Change["field"], string>> = {
  CADENCE: "schedule",
  ATTACHMENTS: "files",
  DUE_DATE: "due date",
  ONE_PULL_REQUEST: "delivery",
};

export function fieldName(field: Change["field"]): string {
  return nouns[field] ?? field.toLowerCase().replaceAll("_", " ");
}

function labelsInWords({ before, after }: Change): ReactNode {
  const [earlier = [], now = []] = [before, after].map((names) => names?.split(", "));
  const added = now.filter((name) => !earlier.includes(name));
  const removed = earlier.filter((name) => !now.includes(name));
  const listed = (verb: string, names: string[]): ReactNode =>
    names.length > 0 && (
      <>
        {verb} the label{names.length > 1 && "s"} <b>{names.join(", ")}</b>
      </>
    );
  return (
    <>
      {listed("added", added)}
      {added.length > 0 && removed.length > 0 && " and "}
      {listed("removed", removed)}
    </>
  );
}

function takerInWords({ author, after }: Change): ReactNode {
  if (!after) return "handed this over to its agent";
  if (after === author?.handle) return "took this task";
  return (
    <>
      gave this task to <b>@{after}</b>
    </>
  );
}

function inWords(change: Change): ReactNode {
  const { field, before, after } = change;
  if (field === "LABELS") return labelsInWords(change);
  if (field === "TAKER") return takerInWords(change);
  const noun = fieldName(field);
  const shown = (value: string): ReactNode => <b>{valueName(field, value)}</b>;
  if (!after)
    return before ? (
      <>
        removed the {noun} {shown(before)}
      </>
    ) : (
      `cleared the ${noun}`
    );
  if (!before)
    return (
      <>
        set the {noun} to {shown(after)}
      </>
    );
  return (
    <>
      {field === "STATUS" ? "moved this" : `changed the ${noun}`} from {shown(before)} to {shown(after)}
    </>
  );
}

function valueName(field: Change["field"], value: string): string {
  if (field === "STATUS") return statusNames[value as Status];
  if (field === "PRIORITY") return priorityNames[value as Priority];
  if (field === "ASSIGNEE" || field === "REVIEWER") return `@${value}`;
  if (field === "DUE_DATE") return dayName(value);
  return field === "CADENCE" ? cadenceName(value) : value;
}
