import type { ReactNode } from "react";
import { useViewer } from "../shell/viewer.ts";
import { CheckField, SelectField } from "../ui/fields.tsx";
import type { FormState } from "../ui/use-form.ts";

export interface Limits {
  /** Empty for a token that does not expire. */
  days: string;
  project: string;
  readOnly: boolean;
}

const lifetimes = [
  { value: "7", label: "In a week" },
  { value: "30", label: "In 30 days" },
  { value: "90", label: "In 90 days" },
  { value: "365", label: "In a year" },
  { value: "", label: "Never" },
];

export function limitVariables({ days, project, readOnly }: Limits): {
  expiresAt: string | null;
  project: string | null;
  readOnly: boolean;
} {
  const expiresAt = days ? new Date(Date.now() + Number(days) * 86_400_000).toISOString() : null;
  return { expiresAt, project: project || null, readOnly };
}

/** An agent's token has no reach of its own to limit. */
export function LimitFields({
  form,
  ofAgent,
}: {
  form: Pick<FormState<Limits>, "field">;
  ofAgent?: boolean;
}): ReactNode {
  const { projects } = useViewer();
  const expiry = <SelectField label="Expires" options={lifetimes} {...form.field("days")} />;
  if (ofAgent) return expiry;
  const reach = [
    { value: "", label: "All projects" },
    ...projects.map(({ key, name }) => ({ value: key, label: name })),
  ];
  return (
    <>
      <div className="form-row">
        {expiry}
        <SelectField label="Reaches" options={reach} {...form.field("project")} />
      </div>
      <CheckField label="Read-only" hint="It can change nothing." {...form.field("readOnly")} />
    </>
  );
}
