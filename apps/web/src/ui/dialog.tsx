import { Dialog as Base } from "@base-ui/react/dialog";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { useRef } from "react";
import type { Outcome } from "../api/refusal.ts";
import { IconButton } from "./button.tsx";
import { Form, FormActions, type Submittable } from "./form.tsx";
import { useForm } from "./use-form.ts";

interface DialogProps {
  title: string;
  description?: ReactNode;
  size?: "medium" | "wide" | "full";
  onClose(): void;
  children: ReactNode;
}

/**
 * Open for as long as it is rendered. The focus goes to its first control, and back when it closes. A click beside it
 * closes it too, unless it holds something marked `data-unkept`, which would be lost.
 */
export function Dialog({ title, description, size = "medium", onClose, children }: DialogProps): ReactNode {
  const popup = useRef<HTMLDivElement>(null);
  const dismiss = (_: boolean, { reason }: Base.Root.ChangeEventDetails): void => {
    if (reason !== "outside-press" || !popup.current?.querySelector("[data-unkept]")) onClose();
  };
  return (
    <Base.Root open onOpenChange={dismiss}>
      <Base.Portal>
        <Base.Backdrop className="backdrop" />
        <Base.Popup ref={popup} className={`dialog ${size}`}>
          <Base.Title className="dialog-title">{title}</Base.Title>
          {description && <Base.Description className="muted">{description}</Base.Description>}
          {children}
          <Base.Close render={<IconButton label="Close" icon={X} className="dialog-close" />} />
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}

interface FormDialogProps extends Omit<DialogProps, "children"> {
  form: Submittable;
  /** The words on the two buttons. */
  submit: string;
  cancel?: string;
  danger?: boolean;
  /** It cannot be sent yet, by button or by key. */
  disabled?: boolean;
  children?: ReactNode;
}

/** A dialog that is one form. `children` are its fields. */
export function FormDialog({
  form,
  submit,
  cancel,
  danger,
  disabled,
  children,
  ...dialog
}: FormDialogProps): ReactNode {
  return (
    <Dialog {...dialog}>
      <Form form={form} held={disabled}>
        {children}
        <FormActions {...{ form, submit, cancel, danger, disabled }} onCancel={dialog.onClose} />
      </Form>
    </Dialog>
  );
}

interface ConfirmProps extends Omit<DialogProps, "children"> {
  action: string;
  /** For the other button, where "Cancel" would mislead. */
  dismiss?: string;
  danger?: boolean;
  /** A refusal keeps the dialog open, with the server's sentence. */
  onConfirm(): Promise<Outcome>;
  children?: ReactNode;
}

export function Confirm({ action, dismiss, onConfirm, ...dialog }: ConfirmProps): ReactNode {
  const form = useForm({ initial: {}, submit: onConfirm, onDone: dialog.onClose });
  return <FormDialog {...dialog} form={form} submit={action} cancel={dismiss} />;
}
