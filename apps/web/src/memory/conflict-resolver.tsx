import { GitMerge } from "lucide-react";
import { Fragment, type ReactNode, useId, useState } from "react";
import type { Outcome, Refusal } from "../api/refusal.ts";
import { Button } from "../ui/button.tsx";
import { counted } from "../ui/numbers.ts";
import { Problem } from "../ui/problem.tsx";
import { innerPath } from "./places.ts";

interface Overlap {
  yours: string;
  theirs: string;
}

/** A side is null where the file is deleted or binary, and there are no parts then. */
export interface Conflict {
  path: string;
  yours: string | null;
  theirs: string | null;
  parts: (string | Overlap)[] | null;
}

/** The extensions of a CONFLICT over files. */
export interface Clash {
  head: string;
  conflicts: Conflict[];
}

export interface Resolution {
  base: string;
  files: { path: string; content?: string; keep?: "YOURS" | "THEIRS" }[];
}

export function clashOf(refusal: Refusal | undefined): Clash | undefined {
  return refusal?.details?.conflicts ? (refusal.details as unknown as Clash) : undefined;
}

export function countOverlaps(conflicts: Conflict[]): number {
  return conflicts.flatMap(({ parts }) => parts?.filter((part) => typeof part !== "string") ?? [null]).length;
}

const choices = {
  YOURS: ({ yours }: Overlap): string => yours,
  THEIRS: ({ theirs }: Overlap): string => theirs,
  BOTH: ({ yours, theirs }: Overlap): string =>
    (theirs && /[^\n]$/.test(yours) ? `${yours}\n` : yours) + theirs,
};

type Choice = keyof typeof choices;

interface ResolverProps {
  conflicts: Conflict[];
  notice: string;
  /** What the two sides and the two buttons are called. */
  words: { yours: string; theirs: string; submit: string; cancel: string };
  showPaths?: boolean;
  pending?: boolean;
  refusal?: Refusal | undefined;
  onResolve(files: Resolution["files"]): void;
  onCancel(): void;
}

/** Nothing is chosen beforehand, so that nobody's lines are dropped unseen. */
export function ConflictResolver({
  conflicts,
  notice,
  words,
  showPaths,
  pending,
  refusal,
  onResolve,
  onCancel,
}: ResolverProps): ReactNode {
  const [chosen, setChosen] = useState<Record<string, Choice>>({});
  const labels = { YOURS: words.yours, THEIRS: words.theirs, BOTH: "Both" };
  const question = (
    key: string,
    legend: string,
    context: string,
    options: [Choice, ReactNode][],
  ): ReactNode => (
    <Question
      key={key}
      legend={legend}
      context={context}
      value={chosen[key]}
      options={options.map(([choice, shown]) => ({ choice, label: labels[choice], shown }))}
      onChange={(choice) => setChosen({ ...chosen, [key]: choice })}
    />
  );
  const resolved = ({ path, parts }: Conflict): Resolution["files"][number] => {
    if (!parts) return { path, keep: chosen[path] as "YOURS" | "THEIRS" };
    const texts = parts.map((part, index) =>
      typeof part === "string" ? part : choices[chosen[`${path}//${index}`] as Choice](part),
    );
    return { path, content: texts.join("") };
  };
  const absent = <i>No file, or one that is not text</i>;
  let number = 0;
  const legendIn = (path: string): string =>
    `Conflict ${++number}${showPaths ? ` in ${innerPath(path)}` : ""}`;

  return (
    <div className="stack grow">
      <p className="notice warn" role="alert">
        <GitMerge />
        {notice}
      </p>
      {conflicts.map(({ path, yours, theirs, parts }) => (
        <Fragment key={path}>
          {parts
            ? parts.map(
                (part, index) =>
                  typeof part !== "string" &&
                  question(
                    `${path}//${index}`,
                    legendIn(path),
                    lastLines(parts[index - 1]),
                    (Object.keys(choices) as Choice[]).map((choice) => [
                      choice,
                      choices[choice](part) || <i key={choice}>No lines</i>,
                    ]),
                  ),
              )
            : question(path, legendIn(path), "", [
                ["YOURS", yours ?? absent],
                ["THEIRS", theirs ?? absent],
              ])}
        </Fragment>
      ))}
      <Problem refusal={refusal} />
      <div className="row wrap">
        <span className="grow" />
        <Button look="quiet" onClick={onCancel}>
          {words.cancel}
        </Button>
        <Button
          look="primary"
          pending={pending}
          disabled={Object.keys(chosen).length < countOverlaps(conflicts)}
          onClick={() => onResolve(conflicts.map(resolved))}
        >
          {words.submit}
        </Button>
      </div>
    </div>
  );
}

interface RetryProps {
  clash: Clash;
  /** What the change's own side is called, and the button that makes it. */
  yours: string;
  submit: string;
  run(resolution?: Resolution): Promise<Outcome>;
  onDone(): void;
  onCancel(): void;
}

/** For a revert or an approval that later edits overlap: asks what stays, and tries it again with the answer. */
export function ResolveAndRetry({
  clash: first,
  yours,
  submit,
  run,
  onDone,
  onCancel,
}: RetryProps): ReactNode {
  const [{ clash, pending, refusal }, setState] = useState<{
    clash: Clash;
    pending?: boolean;
    refusal?: Refusal;
  }>({ clash: first });
  const resolve = async (files: Resolution["files"]): Promise<void> => {
    setState({ clash, pending: true });
    let outcome = await run({ base: clash.head, files });
    // Someone has edited those lines once more, so the question is asked afresh.
    if (clashOf(outcome.refusal)) outcome = await run();
    if (!outcome.refusal) return onDone();
    const next = clashOf(outcome.refusal);
    setState({
      clash: next ?? clash,
      refusal: next
        ? { message: "These lines have just been edited again. Choose once more." }
        : outcome.refusal,
    });
  };
  return (
    <ConflictResolver
      key={clash.head}
      showPaths
      conflicts={clash.conflicts}
      notice={`Later edits overlap this change in ${counted(countOverlaps(clash.conflicts), "place")}. Choose what stays. All other edits are kept.`}
      words={{ yours, theirs: "As it is now", submit, cancel: "Cancel" }}
      pending={pending}
      refusal={refusal}
      onResolve={resolve}
      onCancel={onCancel}
    />
  );
}

interface QuestionProps {
  legend: string;
  context: string;
  options: { choice: Choice; label: string; shown: ReactNode }[];
  value: Choice | undefined;
  onChange(choice: Choice): void;
}

function Question({ legend, context, options, value, onChange }: QuestionProps): ReactNode {
  const group = useId();
  return (
    <fieldset className="memory-overlap">
      <legend>{legend}</legend>
      <pre className="faint">{context}</pre>
      <div>
        {options.map(({ choice, label, shown }) => (
          <label key={choice}>
            <span className="row">
              <input type="radio" name={group} checked={value === choice} onChange={() => onChange(choice)} />
              <strong>{label}</strong>
            </span>
            <span className="mono">{shown}</span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}

function lastLines(part: string | Overlap | undefined): string {
  return typeof part === "string" ? part.trimEnd().split("\n").slice(-2).join("\n") : "";
}
