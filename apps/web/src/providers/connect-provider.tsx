import { type ReactNode, useId, useState } from "react";
import { type Enum, graphql, type VariablesOf } from "../api/graphql.ts";
import type { Outcome, Refusal } from "../api/refusal.ts";
import { act, ask } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { CheckField, SelectField, TextField } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { Problem } from "../ui/problem.tsx";
import { type Binding, useForm } from "../ui/use-form.ts";

type Provider = Enum<"Provider">;

export const providerNames: Record<Provider, string> = {
  ANTHROPIC: "Anthropic",
  OPENAI: "OpenAI",
  OPENAI_COMPATIBLE: "OpenAI-compatible server",
};

const UNCONNECTED = { apiKey: "", baseUrl: "", location: "", model: "", fromEnvironment: false };

const Offers = graphql(
  `query Offers {
    providerPresets { id name provider baseUrl locationLabel locationExample keysUrl }
    offeredCredentials { provider variable } credentials { id name isDefault fault }
  }`,
);
const Models = graphql(`query Models($input: CheckCredentialInput!) { providerModels(input: $input) }`);
const Create = graphql(
  `mutation Connect($input: CreateCredentialInput!) { createCredential(input: $input) { id } }`,
);

/** Adds a credential, once a test call with it has worked. `children` stand beside the button. */
export function ConnectProvider({ onDone, children }: { onDone(): void; children?: ReactNode }): ReactNode {
  const offers = useRead(Offers, {});
  const { providerPresets: presets = [], offeredCredentials = [], credentials = [] } = offers.data ?? {};
  const [listed, setListed] = useState<{ models?: string[]; refusal?: Refusal }>({});
  const list = useId();
  const usual = credentials.find((each) => each.isDefault);
  const form = useForm({
    draft: "provider",
    secrets: ["apiKey"],
    initial: {
      preset: offeredCredentials[0]?.provider.toLowerCase() ?? "anthropic",
      ...UNCONNECTED,
      isDefault: Boolean(usual?.fault),
    },
    submit({ model, isDefault }): Promise<Outcome> {
      const taken = credentials.map(({ name }) => name);
      return act(Create, {
        input: {
          ...access(),
          model,
          isDefault,
          name: unusedName(chosen?.name ?? preset, taken),
          check: true,
        },
      });
    },
    onDone,
  });
  const { preset, apiKey, baseUrl, location } = form.values;
  const chosen = presets.find(({ id }) => id === preset);
  const offer = offeredCredentials.find((each) => each.provider.toLowerCase() === preset);
  const fromEnvironment = Boolean(offer) && form.values.fromEnvironment;
  const ownServer = chosen?.keysUrl === null;
  const needsAddress = ownServer && !chosen.baseUrl;

  // An address and a key belong to the provider for which they were typed, and go when another is chosen.
  const choose = (preset: string): void => {
    form.set({ preset, ...UNCONNECTED });
    setListed({});
  };
  // The provider is kept with them, since the one that is offered first can change under a draft.
  const ofProvider = (name: "baseUrl" | "apiKey" | "location"): Binding<string> => ({
    ...form.field(name),
    onChange: (value) => form.set({ preset, [name]: value }),
  });
  const access = (): VariablesOf<typeof Models>["input"] =>
    fromEnvironment ? { preset, fromEnvironment } : { preset, apiKey, baseUrl, location };
  const listModels = async (): Promise<void> => {
    if (ownServer ? needsAddress && !baseUrl : !apiKey && !fromEnvironment) return;
    const { data, refusal } = await ask(Models, { input: access() });
    setListed({ models: data?.providerModels, refusal });
  };

  return (
    <Form form={form}>
      <Problem refusal={offers.refusal} />
      <SelectField
        label="Provider"
        options={presets.map(({ id, name }) => ({ value: id, label: name }))}
        {...form.field("preset")}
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
          {chosen?.locationLabel && (
            <TextField
              label={chosen.locationLabel}
              placeholder={chosen.locationExample ?? ""}
              {...ofProvider("location")}
            />
          )}
          {(ownServer || chosen?.baseUrl === null) && (
            <TextField
              label={needsAddress ? "Base URL" : "Base URL (optional)"}
              type="url"
              placeholder={
                chosen.baseUrl ?? (ownServer ? "https://llm.example.com/v1" : "Only for a gateway")
              }
              {...ofProvider("baseUrl")}
            />
          )}
          <TextField
            label={ownServer ? "API key (if it needs one)" : "API key"}
            type="password"
            hint={
              <>
                It is stored encrypted, and never shown again.{" "}
                {chosen?.keysUrl && (
                  <a className="link" href={chosen.keysUrl} target="_blank" rel="noreferrer">
                    Get one from {chosen.name}
                  </a>
                )}
              </>
            }
            {...ofProvider("apiKey")}
          />
        </>
      )}
      <TextField
        label="Model"
        list={list}
        placeholder={
          preset === "azure"
            ? "The name of your deployment"
            : listed.models?.length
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
