import { type Core, type Credential, type Project, write } from "../../kernel/index.ts";
import type { Player } from "./past/run-then.ts";

/**
 * For the sample. Until it is called again with null, this OpenAI-compatible server plays the agents and the judge in
 * the project's replays. Unlike a credential, it can never become the default for real work.
 */
export async function useScriptedModel(core: Core, key: string, url: string | null): Promise<void> {
  const project = (await core.directories.fresh()).projectByKey(key) as Project;
  await write(core, project.id, (draft) => draft.update("Project", draft.project, { scriptedModelUrl: url }));
}

export function scriptedPlayer({ id, scriptedModelUrl, createdAt }: Project): Player | null {
  if (!scriptedModelUrl) return null;
  const credential: Credential = {
    ...{
      id,
      name: "The sample's script",
      provider: "OPENAI_COMPATIBLE",
      baseUrl: scriptedModelUrl,
      sealedKey: null,
    },
    ...{
      model: "scripted",
      maxConcurrentRuns: 2,
      contextTokens: 100_000,
      chosenAsDefault: false,
      fallbackId: null,
    },
    ...{ inputPrice: null, cachedInputPrice: null, outputPrice: null },
    ...{ fault: null, rateLimitedUntil: null, rateLimitedAt: null, createdAt },
  };
  return { credential, model: credential.model };
}
