import type { ReactNode } from "react";
import { changeSession, session } from "../api/session.ts";
import { useStore } from "../api/store.ts";
import { TextField } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { toast } from "../ui/toast.tsx";
import { useForm } from "../ui/use-form.ts";

export function PasswordForm({ onDone, onLater }: { onDone?(): void; onLater?(): void }): ReactNode {
  const { handle, hasPassword, needsCurrentPassword } = useStore(session) ?? {};
  const form = useForm({
    initial: { password: "", currentPassword: "" },
    submit: ({ password, currentPassword }) =>
      changeSession("password", needsCurrentPassword ? { password, currentPassword } : { password }),
    onDone: onDone ?? (() => toast(`Password saved. You sign in as ${handle}.`)),
  });
  return (
    <Form form={form}>
      {/* Tells a password manager whose password this is. */}
      <input hidden readOnly autoComplete="username" value={handle ?? ""} />
      {needsCurrentPassword && (
        <TextField
          label="Current password"
          type="password"
          autoComplete="current-password"
          {...form.field("currentPassword")}
        />
      )}
      <TextField
        label="New password"
        type="password"
        autoComplete="new-password"
        autoFocus={Boolean(onLater)}
        hint={`At least 8 characters. You sign in as ${handle}.${hasPassword ? " Saving signs you out of your other browsers." : ""}`}
        {...form.field("password")}
      />
      <FormActions
        form={form}
        submit={hasPassword ? "Change password" : "Set password"}
        cancel="Later"
        onCancel={onLater}
      />
    </Form>
  );
}
