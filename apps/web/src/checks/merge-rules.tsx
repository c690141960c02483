import type { ReactNode } from "react";
import { type Enum, graphql, type ResultOf } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { useViewer } from "../shell/viewer.ts";
import { Card } from "../ui/card.tsx";
import { SelectField, TextArea } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { NumberField } from "../ui/number-field.tsx";
import { toast } from "../ui/toast.tsx";
import { useForm } from "../ui/use-form.ts";

export const Rules = graphql(`
  fragment MergeRules on CodeRepository { name forge checkCommand checkMinutes mergeMethod }
`);

const methods: Record<Enum<"MergeMethod">, string> = { MERGE: "Merge commit", SQUASH: "Squash", REBASE: "Rebase" };
