import { type DateOrder, progressInWords } from "@dugout/client/import";
import { FileText, FileUp, X } from "lucide-react";
import { type DragEvent, type ReactNode, useRef } from "react";
import { useProject } from "../shell/project.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { SelectField } from "../ui/fields.tsx";
import { bytes } from "../ui/numbers.ts";
import { Problem } from "../ui/problem.tsx";
import { ExportHelp } from "./export-help.tsx";
import { TaskReport } from "./task-report.tsx";
import { type TaskImportState, useTaskImport } from "./use-task-import.ts";

export function TaskImport(): ReactNode {
  const state = useTaskImport(useProject().key);
  const { choices, work, report, refusal } = state;
  const finished = report?.preview === false;
  return (
    <>
      <Card title="Files">
        <div className="stack">
          <FileChooser state={state} />
          <fieldset className="stack import-choices" disabled={work?.preview === false} hidden={finished}>
            <DateQuestion state={state} />
            {choices.files.length > 0 && (choices.timeZone || report?.format.includes("CSV")) && (
              <TimeZone state={state} />
            )}
          </fieldset>
          {work?.preview && <Progress work={work} />}
          {!report && <Problem refusal={refusal} />}
        </div>
      </Card>
      {report && (
        <TaskReport report={report} onImport={work ? undefined : state.start}>
          {work && (
            <div className="row">
              <Progress work={work} />
              <Button onClick={state.stop}>Stop</Button>
            </div>
          )}
          <Problem refusal={refusal} />
        </TaskReport>
      )}
      {!report && !work && <ExportHelp />}
    </>
  );
}

function FileChooser({ state: { choices, work, report, choose } }: { state: TaskImportState }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const locked = work?.preview === false;
  const files = report?.preview === false ? [] : choices.files;
  const add = (list: FileList | null): void => {
    const added = [...(list ?? [])];
    const kept = files.filter(({ name }) => !added.some((file) => file.name === name));
    if (added.length > 0 && !locked) choose({ files: [...kept, ...added] });
  };
  const target = {
    onDragOver: (event: DragEvent) => event.preventDefault(),
    onDrop(event: DragEvent) {
      event.preventDefault();
      add(event.dataTransfer.files);
    },
  };
  return (
    <div className="import-drop stack" {...target}>
      {files.map((file) => (
        <div key={file.name} className="row">
          <FileText />
          <span className="truncate">{file.name}</span>
          <span className="faint grow">{bytes(file.size)}</span>
          <IconButton
            small
            label={`Remove ${file.name}`}
            icon={X}
            disabled={locked}
            onClick={() => choose({ files: files.filter((each) => each !== file) })}
          />
        </div>
      ))}
      <div className="row wrap">
        <Button icon={FileUp} disabled={locked} onClick={() => input.current?.click()}>
          {files.length > 0 ? "Add files" : "Choose files"}
        </Button>
        <span className="muted">Or drop them here. You see a preview before anything changes.</span>
      </div>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          add(target.files);
          target.value = "";
        }}
      />
    </div>
  );
}

const ORDERS: [DateOrder, string][] = [
  ["day-first", "the day comes first"],
  ["month-first", "the month comes first"],
];

function DateQuestion({ state: { question, choices, choose } }: { state: TaskImportState }): ReactNode {
  if (!question) return null;
  return (
    <fieldset className="stack tight import-choices">
      <legend>
        <strong role="alert">{question.text}</strong>
      </legend>
      {ORDERS.map(([dateOrder, meaning]) => (
        <label key={dateOrder} className="row">
          <input
            type="radio"
            name="dateOrder"
            checked={choices.dateOrder === dateOrder}
            onChange={() => choose({ dateOrder })}
          />
          {question.answers[dateOrder]}: {meaning}
        </label>
      ))}
    </fieldset>
  );
}

function TimeZone({ state: { choices, choose } }: { state: TaskImportState }): ReactNode {
  const { timeZone } = useProject();
  const zones = [...new Set([timeZone, ...Intl.supportedValuesOf("timeZone")])];
  return (
    <SelectField
      label="Time zone"
      hint="For times that name none. Jira writes them in the zone of whoever exports."
      value={choices.timeZone ?? timeZone}
      options={zones.map((value) => ({ value, label: value }))}
      onChange={(timeZone) => choose({ timeZone })}
    />
  );
}

function Progress({
  work: { progress, preview },
}: {
  work: NonNullable<TaskImportState["work"]>;
}): ReactNode {
  return (
    <div className="stack tight grow import-progress">
      <span className="muted">{progress ? progressInWords(progress, preview) : "Sending"}</span>
      <progress
        aria-label="Progress"
        {...(progress?.total && { value: progress.done, max: progress.total })}
      />
    </div>
  );
}
