import { type ReactNode, useId, useState } from "react";
import { type Enum, graphql } from "../api/graphql.ts";
import type { Outcome, Refusal } from "../api/refusal.ts";
import { act, ask } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { CheckField, SelectField, TextField } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { type Binding, useForm } from "../ui/use-form.ts";
import { testConnection } from "./test-connection.ts";

type Provider = Enum<"Provider">;

export const providerNames: Record<Provider, string> = {
  ANTHROPIC: "Anthropic",
  OPENAI: "OpenAI",
  OPENAI_COMPATIBLE: "OpenAI-compatible server",
};

const UNCONNECTED = { apiKey: "", baseUrl: "", model: "", fromEnvironment: false };

const Offers = graphql(
  `query Offers { offeredCredentials { provider variable } credentials { id name isDefault fault } }`,
);
const Models = graphql(`query Models($input: CheckCredentialInput!) { providerModels(input: $input) }`);
const Create = graphql(
  `mutation Connect($input: CreateCredentialInput!) { createCredential(input: $input) { id } }`,
);

/** Adds a credential, once a test call with it has worked. `children` stand beside the button. */
export function ConnectProvider({ onDone, children }: { onDone(): void; children?: ReactNode }): ReactNode {
  const { offeredCredentials = [], credentials = [] } = useRead(Offers, {}).data ?? {};
  const [listed, setListed] = useState<{ models?: string[]; refusal?: Refusal }>({});
  const list = useId();
  const usual = credentials.find((each) => each.isDefault);
  const form = useForm({
    draft: "provider",
    secrets: ["apiKey"],
    initial: {
      provider: offeredCredentials[0]?.provider ?? "ANTHROPIC",
      ...UNCONNECTED,
      isDefault: Boolean(usual?.fault),
    },
    async submit({ model, provider, isDefault }): Promise<Outcome> {
      const input = { ...access(), model };
      const refusal = await testConnection(input);
      if (refusal) return { refusal };
      const taken = credentials.map(({ name }) => name);
      return act(Create, {
        input: { ...input, isDefault, name: unusedName(providerNames[provider], taken) },
      });
    },
    onDone,
  });
  const { provider, apiKey, baseUrl } = form.values;
  const offer = offeredCredentials.find((each) => each.provider === provider);
  const fromEnvironment = Boolean(offer) && form.values.fromEnvironment;
  const compatible = provider === "OPENAI_COMPATIBLE";

  // An address and a key belong to the provider for which they were typed, and go when another is chosen.
  const choose = (provider: Provider): void => {
    form.set({ provider, ...UNCONNECTED });
    setListed({});
  };
  // The provider is kept with them, since the one that is offered first can change under a draft.
  const ofProvider = (name: "baseUrl" | "apiKey"): Binding<string> => ({
    ...form.field(name),
    onChange: (value) => form.set({ provider, [name]: value }),
  });
  const access = (): { provider: Provider; apiKey?: string; baseUrl?: string; fromEnvironment?: boolean } =>
    fromEnvironment
      ? { provider, fromEnvironment }
      : { provider, apiKey: apiKey || undefined, baseUrl: baseUrl || undefined };
  const listModels = async (): Promise<void> => {
    if (compatible ? !baseUrl : !apiKey && !fromEnvironment) return;
    const { data, refusal } = await ask(Models, { input: access() });
    setListed({ models: data?.providerModels, refusal });
  };

  return (
    <Form form={form}>
      <SelectField
        label="Provider"
        options={Object.entries(providerNames).map(([value, label]) => ({ value: value as Provider, label }))}
        {...form.field("provider")}
        onChange={choose}
      />
      {offer && (
        <CheckField
          label={`Use ${offer.variable} from the server's environment`}
          {...form.field("fromEnvironment")}
        />
      )}
      {!fromEnvironment && (
        <>
          <TextField
            label={compatible ? "Base URL" : "Base URL (optional)"}
            type="url"
            placeholder={compatible ? "http://localhost:11434/v1" : "Only for a gateway or proxy"}
            {...ofProvider("baseUrl")}
          />
          <TextField
            label={compatible ? "API key (if it needs one)" : "API key"}
            type="password"
            hint="It is stored encrypted, and never shown again."
            {...ofProvider("apiKey")}
          />
        </>
      )}
      <TextField
        label="Model"
        list={list}
        placeholder={
          listed.models?.length
            ? `Choose from ${listed.models.length}, or type a name`
            : "Choose or type a model"
        }
        hint={!form.refusal && listed.refusal?.message}
        onFocus={listModels}
        {...form.field("model")}
      />
      <datalist id={list}>
        {listed.models?.map((model) => (
          <option key={model} value={model} />
        ))}
      </datalist>
      {usual && (
        <CheckField label={`Make it the default, in place of ${usual.name}`} {...form.field("isDefault")} />
      )}
      <FormActions form={form} submit="Test and connect">
        {children}
      </FormActions>
    </Form>
  );
}

function unusedName(name: string, taken: string[]): string {
  for (let count = 1; ; count++) {
    const candidate = count === 1 ? name : `${name} ${count}`;
    if (!taken.includes(candidate)) return candidate;
  }
}
