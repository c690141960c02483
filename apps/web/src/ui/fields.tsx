import { type ComponentProps, type ReactNode, useId } from "react";
import type { Refusal } from "../api/refusal.ts";
import { Problem } from "./problem.tsx";

interface Labelled<Value> {
  label: string;
  /** The label is for screen readers only. */
  hideLabel?: boolean;
  hint?: ReactNode;
  refusal?: Refusal;
  value: Value;
  onChange(value: Value): void;
}

type Props<Tag extends "input" | "textarea" | "select", Value = string> = Labelled<Value> &
  Omit<ComponentProps<Tag>, "value" | "onChange">;

interface FrameProps extends Pick<Labelled<unknown>, "label" | "hideLabel" | "hint" | "refusal"> {
  children(control: { id: string; "aria-describedby": string; "aria-invalid": boolean }): ReactNode;
}

function Frame({ label, hideLabel, hint, refusal, children }: FrameProps): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id} className={hideLabel ? "sr-only" : undefined}>
        {label}
      </label>
      {children({ id, "aria-describedby": `${id}-note`, "aria-invalid": Boolean(refusal) })}
      <div id={`${id}-note`} className="field-note">
        {refusal ? <Problem refusal={refusal} label={label} /> : hint}
      </div>
    </div>
  );
}

export function TextField({ label, hideLabel, hint, refusal, onChange, ...rest }: Props<"input">): ReactNode {
  return (
    <Frame {...{ label, hideLabel, hint, refusal }}>
      {(control) => (
        <input
          className="input"
          autoComplete="off"
          {...control}
          {...rest}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Frame>
  );
}

/** Grows with its text. */
export function TextArea({
  label,
  hideLabel,
  hint,
  refusal,
  onChange,
  ...rest
}: Props<"textarea">): ReactNode {
  return (
    <Frame {...{ label, hideLabel, hint, refusal }}>
      {(control) => (
        <textarea
          className="input"
          rows={4}
          {...control}
          {...rest}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Frame>
  );
}

type SelectProps<Value> = Props<"select", Value> & { options: readonly { value: Value; label: string }[] };

export function SelectField<Value extends string>(props: SelectProps<Value>): ReactNode {
  const { label, hideLabel, hint, refusal, onChange, options, ...rest } = props;
  return (
    <Frame {...{ label, hideLabel, hint, refusal }}>
      {(control) => (
        <select
          className="input"
          {...control}
          {...rest}
          onChange={(event) => onChange(event.target.value as Value)}
        >
          {options.map((option) => (
            <option key={option.value} value={option.value}>
              {option.label}
            </option>
          ))}
        </select>
      )}
    </Frame>
  );
}

export function CheckField(props: Omit<Props<"input", boolean>, "hideLabel">): ReactNode {
  const { label, hint, refusal, value, onChange, ...rest } = props;
  const id = useId();
  return (
    <div className="field check">
      <input
        type="checkbox"
        id={id}
        aria-describedby={`${id}-note`}
        {...rest}
        checked={value}
        onChange={(event) => onChange(event.target.checked)}
      />
      <label htmlFor={id}>{label}</label>
      <div id={`${id}-note`} className="field-note">
        {refusal ? <Problem refusal={refusal} /> : hint}
      </div>
    </div>
  );
}
