import type { ReactNode } from "react";
import { TextField } from "../ui/fields.tsx";
import type { Binding } from "../ui/use-form.ts";

export function CodeField(props: Binding<string> & { hint: string; autoFocus?: boolean }): ReactNode {
  return <TextField label="Code" autoComplete="one-time-code" autoCapitalize="none" {...props} />;
}
