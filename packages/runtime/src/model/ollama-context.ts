import { fetchProvider, type ModelAccess } from "@dugout/core/credentials";
import { z } from "zod";

const LIST_MILLISECONDS = 5000;
const loadedModels = z.object({
  models: z.array(z.object({ name: z.string(), context_length: z.number().optional() })),
});

/**
 * The context that Ollama gives the model, or undefined if the server is not Ollama or does not say.
 * It depends on the machine and the server's settings, so it is known only once the model is loaded.
 */
export async function ollamaContext(
  { baseUrl, apiKey, model }: ModelAccess,
  signal: AbortSignal,
): Promise<number | undefined> {
  if (!baseUrl.endsWith("/v1")) return undefined;
  const ask = async (path: string, init: RequestInit): Promise<unknown> => {
    const headers: Record<string, string> = apiKey ? { authorization: `Bearer ${apiKey}` } : {};
    return (await fetchProvider(baseUrl.replace(/v1$/, path), { ...init, headers })).json();
  };
  const list = async (): Promise<z.output<typeof loadedModels>> =>
    loadedModels.parse(await ask("api/ps", { signal: AbortSignal.timeout(LIST_MILLISECONDS) }));
  try {
    await list();
    // Without a prompt this only loads the model, and anew if another program has loaded it with another context.
    await ask("api/generate", { method: "POST", body: JSON.stringify({ model, stream: false }), signal });
    const names = [model, `${model}:latest`].map((name) => name.toLowerCase());
    return (
      (await list()).models.find(({ name }) => names.includes(name.toLowerCase()))?.context_length ||
      undefined
    );
  } catch {
    // If the server is at fault, the first request to the model says so.
    return undefined;
  }
}
