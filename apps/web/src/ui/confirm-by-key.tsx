import type { ReactNode } from "react";
import type { Outcome } from "../api/refusal.ts";
import { FormDialog } from "./dialog.tsx";
import { TextField } from "./fields.tsx";
import { useForm } from "./use-form.ts";

interface ConfirmByKeyProps {
  title: string;
  description: string;
  action: string;
  expected: string;
  onConfirm(typed: string): Promise<Outcome>;
  onClose(): void;
}

/** For what cannot be undone: no stray click or Enter confirms it. The server checks what is typed. */
export function ConfirmByKey({ action, expected, onConfirm, ...dialog }: ConfirmByKeyProps): ReactNode {
  const form = useForm({
    initial: { confirm: "" },
    submit: ({ confirm }) => onConfirm(confirm),
    onDone: dialog.onClose,
  });
  return (
    <FormDialog {...dialog} form={form} submit={action} danger cancel="Keep it">
      <TextField
        label={`Type ${expected} to confirm`}
        autoCapitalize="characters"
        {...form.field("confirm")}
      />
    </FormDialog>
  );
}
