import type { ReactNode } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import type { Outcome } from "../api/refusal.ts";
import { act } from "../api/use-action.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { SelectField, TextField } from "../ui/fields.tsx";
import { NumberField } from "../ui/number-field.tsx";
import { useForm } from "../ui/use-form.ts";

export const Credential = graphql(`
  fragment Credential on Credential {
    id name provider model baseUrl hasKey isDefault fault rateLimitedUntil maxConcurrentRuns contextTokens
    prices { input cachedInput output }
    fallback { id name }
  }
`);

export type Credential = ResultOf<typeof Credential>;

const Update = graphql(
  `mutation UpdateCredential($input: UpdateCredentialInput!) { updateCredential(input: $input) { ...Credential } }`,
  [Credential],
);

export function EditCredential({
  credential,
  others,
  onClose,
}: {
  credential: Credential;
  others: Credential[];
  onClose(): void;
}): ReactNode {
  const { id, name, model, baseUrl, contextTokens, prices } = credential;
  const form = useForm({
    setting: `credential:${id}`,
    secrets: ["apiKey"],
    initial: {
      name,
      model,
      apiKey: "",
      fallback: credential.fallback?.id ?? "",
      baseUrl: baseUrl ?? "",
      maxConcurrentRuns: credential.maxConcurrentRuns as number | null,
      contextTokens,
      input: prices?.input ?? null,
      cachedInput: prices?.cachedInput ?? null,
      output: prices?.output ?? null,
    },
    async submit({ input, cachedInput, output, ...fields }): Promise<Outcome> {
      const prices = input !== null && output !== null ? { input, cachedInput, output } : null;
      if (!prices && (input ?? cachedInput ?? output) !== null)
        return { refusal: { message: "Give both an input and an output price, or no price at all." } };
      const connection = {
        credential: id,
        apiKey: fields.apiKey,
        baseUrl: fields.baseUrl || null,
        model: fields.model,
      };
      const changed = connection.apiKey || connection.baseUrl !== baseUrl || connection.model !== model;
      return act(Update, {
        input: {
          ...fields,
          ...connection,
          fallback: fields.fallback || null,
          prices,
          check: Boolean(changed),
        },
      });
    },
    onDone: onClose,
  });
  const cancel = (): void => {
    form.reset();
    onClose();
  };
  return (
    <FormDialog title={`Edit ${name}`} form={form} submit="Save" onClose={cancel}>
      <div className="form-row">
        <TextField label="Name" {...form.field("name")} />
        <TextField label="Model" {...form.field("model")} />
      </div>
      <TextField label="Base URL" type="url" placeholder="The provider's own" {...form.field("baseUrl")} />
      <TextField
        label="API key"
        type="password"
        hint={credential.hasKey && "Empty keeps the saved one. A new one is tested before it is saved."}
        {...form.field("apiKey")}
      />
      {others.length > 0 && (
        <SelectField
          label="Fallback"
          hint="Takes over while this one is refused, spent, rate limited or down."
          options={[
            { value: "", label: "None" },
            ...others.map((each) => ({ value: each.id, label: each.name })),
          ]}
          {...form.field("fallback")}
        />
      )}
      <div className="form-row">
        <NumberField label="Runs at once" {...form.field("maxConcurrentRuns")} />
        <NumberField label="Context size in tokens" placeholder="Optional" {...form.field("contextTokens")} />
      </div>
      <div className="form-row">
        <NumberField label="Input price" step="any" {...form.field("input")} />
        <NumberField label="Cached price" step="any" {...form.field("cachedInput")} />
        <NumberField label="Output price" step="any" {...form.field("output")} />
      </div>
      <p className="field-note">
        Prices are optional, in US dollars for a million tokens. They give each run its cost.
      </p>
    </FormDialog>
  );
}
