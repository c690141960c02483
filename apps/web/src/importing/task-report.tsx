import { countsInWords, type ImportReport } from "@dugout/client/import";
import type { ReactNode } from "react";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { StatusIcon, statusNames } from "../tasks/status.tsx";
import { Button, LinkButton } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { counted } from "../ui/numbers.ts";
import { Time } from "../ui/time.tsx";

interface TaskReportProps {
  report: ImportReport;
  /** Absent while the import is under way. */
  onImport: (() => void) | undefined;
  children: ReactNode;
}

/** What an import would add, or has added. */
export function TaskReport({ report, onImport, children }: TaskReportProps): ReactNode {
  const { key, name } = useProject();
  const { preview, format, added, statuses, sample, notes } = report;
  const [news, old] = [countsInWords(added), countsInWords(report.known)];
  return (
    <>
      <Card title={preview ? "Preview" : "Imported"} note={format}>
        <div className="stack">
          <p role="status">
            <strong>
              {news
                ? `${preview ? "This adds" : "Added"} ${news} to ${name}.`
                : `Nothing in this is new to ${name}.`}
            </strong>
            {old && ` Already there: ${old}.`}
          </p>
          {news && (
            <p className="muted">
              Open work {preview ? "lands" : "is"} in the backlog. Nobody is woken or notified.
            </p>
          )}
          {children}
          <div className="row">
            {preview && news && onImport && (
              <Button look="primary" onClick={onImport}>
                Import
              </Button>
            )}
            {!(preview && news) && (
              <LinkButton look="primary" href={paths.list(key)}>
                See the tasks
              </LinkButton>
            )}
          </div>
        </div>
      </Card>
      {notes.length > 0 && (
        <Card title="What does not fit" flush>
          {notes.map(({ what, count, where }) => (
            <details key={what} className="import-note">
              <summary>
                {what} <span className="chip">{count.toLocaleString("en")}</span>
              </summary>
              <ul className="muted">
                {where.map((each, index) => (
                  <li key={index}>{each}</li>
                ))}
                {count > where.length && <li>and {(count - where.length).toLocaleString("en")} more</li>}
              </ul>
            </details>
          ))}
        </Card>
      )}
      {statuses.length > 0 && (
        <Card title="Statuses" flush>
          <table className="table">
            <thead>
              <tr>
                <th>In the file</th>
                <th>In Dugout</th>
                <th>Tasks</th>
              </tr>
            </thead>
            <tbody>
              {statuses.map(({ name, status, count }) => (
                <tr key={`${name} ${status}`}>
                  <td>{name ?? <span className="faint">None</span>}</td>
                  <td>
                    <span className="row">
                      <StatusIcon status={status} /> {statusNames[status]}
                    </span>
                  </td>
                  <td>{count.toLocaleString("en")}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </Card>
      )}
      {preview && sample.length > 0 && (
        <Card title="The first tasks" note={`${sample.length} of ${counted(added.tasks, "task")}`} flush>
          <ul className="rows import-sample">
            {sample.map((task, index) => (
              <li key={index}>
                <StatusIcon status={task.status} named />
                {task.key && <span className="faint truncate">{task.key}</span>}
                <span className="grow truncate">{task.title}</span>
                <span className="row wrap faint">
                  {task.labels.slice(0, 3).map((label) => (
                    <span key={label} className="chip">
                      {label}
                    </span>
                  ))}
                  {task.author}
                  {task.createdAt && <Time at={task.createdAt} />}
                </span>
              </li>
            ))}
          </ul>
        </Card>
      )}
    </>
  );
}
