import { ChevronRight, LoaderCircle } from "lucide-react";
import { Fragment, type ReactNode, type Ref, useMemo, useState } from "react";
import { spaced } from "../ui/spaced.ts";
import { type Call, readSteps } from "./read-steps.ts";
import { stepWords } from "./step-words.ts";
import type { LogLine } from "./use-run-log.ts";

interface LogStepsProps {
  lines: readonly LogLine[];
  /** More may come, so a call without a result is still under way. */
  live: boolean;
  ref?: Ref<HTMLOListElement>;
}

/** A log's lines, with each tool call as one step that opens to show its arguments and its result. */
export function LogSteps({ lines, live, ref }: LogStepsProps): ReactNode {
  const steps = useMemo(() => readSteps(lines), [lines]);
  return (
    <ol className="run-log" aria-label="Log" ref={ref}>
      {steps.map(({ number, text, call }) => (
        <li key={number}>{call ? <ToolCall call={call} live={live} /> : <p dir="auto">{text}</p>}</li>
      ))}
    </ol>
  );
}

function ToolCall({ call, live }: { call: Call; live: boolean }): ReactNode {
  const [open, setOpen] = useState(false);
  const { icon: Icon, verb, subject, code } = stepWords(call);
  const { fields, result, failed } = call;
  return (
    <details className="tool-call" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="row" title={call.name}>
        <Icon className={failed ? "bad" : "faint"} />
        <span className="truncate tool-verb">{verb}</span>
        <span className={code ? "grow truncate muted mono" : "grow truncate muted"}>{subject}</span>
        {failed && <span className="chip bad">Failed</span>}
        {live && result === undefined && <LoaderCircle className="spin faint" />}
        <ChevronRight className="fold faint" />
      </summary>
      {open && (
        <div className="tool-details">
          <Value of={{ ...fields, ...(result !== undefined && { [failed ? "error" : "result"]: result }) }} />
        </div>
      )}
    </details>
  );
}

function Value({ of: value, name }: { of: unknown; name?: string }): ReactNode {
  if (typeof value !== "object" || value === null)
    return (
      <pre className="plain-text" data-field={name}>
        {String(value ?? "None")}
      </pre>
    );
  if (Array.isArray(value)) return value.map((item, index) => <Value key={index} of={item} />);
  return (
    <dl>
      {Object.entries(value).map(([field, item]) => (
        <Fragment key={field}>
          <dt className="faint">{spaced(field) || "Input"}</dt>
          <dd>
            <Value of={item} name={field} />
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}
