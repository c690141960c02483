import type { ReactNode } from "react";
import { Button } from "./button.tsx";
import { Problem } from "./problem.tsx";
import { Unsaved } from "./unsaved.tsx";
import type { FormState } from "./use-form.ts";

export type Submittable = Pick<
  FormState<object>,
  "submit" | "pending" | "generalRefusal" | "isSetting" | "dirty" | "unkept" | "restore" | "reset"
>;

interface FormProps {
  form: Submittable;
  label?: string;
  className?: string;
  /** Not to be submitted yet, as while a file uploads. */
  held?: boolean;
  children: ReactNode;
}

/** Ctrl or Command with Enter submits it from any control. The server does the checking. */
export function Form({ form, label, className = "form", held, children }: FormProps): ReactNode {
  return (
    <form
      className={className}
      aria-label={label}
      data-unkept={form.unkept || undefined}
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        // React passes events on through portals, so a dialog's form would also submit the one behind it.
        event.stopPropagation();
        if (!held) void form.submit();
      }}
      onKeyDown={(event) => {
        if (event.key !== "Enter" || !(event.metaKey || event.ctrlKey)) return;
        event.preventDefault();
        event.stopPropagation();
        if (!held) void form.submit();
      }}
    >
      {children}
    </form>
  );
}

interface FormActionsProps {
  form: Submittable;
  submit: string;
  disabled?: boolean;
  danger?: boolean;
  onCancel?(): void;
  cancel?: string;
  /** Further buttons, before the one that submits. */
  others?: ReactNode;
  /** Stands at the start of the row. */
  children?: ReactNode;
}

/** The form's buttons, under the server's sentence if it refused. */
export function FormActions({
  form,
  submit,
  disabled,
  danger,
  onCancel,
  cancel = "Cancel",
  others,
  children,
}: FormActionsProps): ReactNode {
  return (
    <>
      <Problem refusal={form.generalRefusal} />
      <div className="row wrap">
        {children}
        <div className="row wrap form-buttons">
          {form.isSetting && <Unsaved form={form} />}
          {onCancel && (
            <Button look="quiet" onClick={onCancel}>
              {cancel}
            </Button>
          )}
          {others}
          <Button
            type="submit"
            look={danger ? "danger" : "primary"}
            pending={form.pending}
            disabled={disabled}
          >
            {submit}
          </Button>
        </div>
      </div>
    </>
  );
}
