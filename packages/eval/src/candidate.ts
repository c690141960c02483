import type { createCredential } from "@dugout/core/credentials";
import { type Actor, type Database, refuse, unseal } from "@dugout/core/kernel";

/** The Coach that is put to the test: a model, and the files of HQ that make up its prompt. */
export interface Candidate {
  credential: Parameters<typeof createCredential>[1];
  /** Its model need not be the credential's, whose prices and context size then do not apply. */
  coach: { model: string } & Partial<Pick<Actor, "reasoningEffort" | "maxOutputTokens">>;
  files: Record<string, string>;
}

/** The flags of `dugout eval` that choose the model. */
interface Choice {
  credential?: string;
  provider?: string;
  model?: string;
}

/** The starter Coach, on a key from the environment. */
export function environmentCoach({ provider: typed = "", model, credential }: Choice): Candidate {
  const provider = typed.trim().toUpperCase();
  if (credential) refuse("BAD_INPUT", "Give --credential or --provider, not both.");
  if (provider !== "ANTHROPIC" && provider !== "OPENAI")
    refuse("BAD_INPUT", `--provider is "${typed}": give anthropic or openai, or name a saved --credential.`);
  if (!model) refuse("BAD_INPUT", "--provider needs a --model: give its name.");
  if (!process.env[`${provider}_API_KEY`]?.trim())
    refuse("BAD_INPUT", `${provider}_API_KEY is not set: put your key in it.`);
  return {
    credential: { name: "eval", provider, model, fromEnvironment: true },
    coach: { model },
    files: {},
  };
}

const MISSING_COLUMN = "P2022";

function unlessPending(error: { code?: string }): undefined {
  if (error.code !== MISSING_COLUMN) throw error;
}

/** The Coach of an installed Dugout. Each query names its columns, since migrations may still be pending there. */
export async function installedCoach(
  { prisma }: Database,
  secretKey: string,
  choice: Choice,
): Promise<Candidate> {
  const credentials = await prisma.credential.findMany({
    select: {
      id: true,
      name: true,
      provider: true,
      model: true,
      baseUrl: true,
      sealedKey: true,
      contextTokens: true,
      maxConcurrentRuns: true,
      inputPrice: true,
      cachedInputPrice: true,
      outputPrice: true,
    },
    orderBy: { id: "asc" },
  });
  const chosen = await prisma.credential
    .findFirst({ where: { chosenAsDefault: true }, select: { id: true } })
    .catch(unlessPending);
  const where = { handle: "coach", project: { key: "HQ" } };
  const coach = await prisma.actor.findFirst({ where, select: { credentialId: true, model: true } });
  const tuning = await prisma.actor
    .findFirst({ where, select: { reasoningEffort: true, maxOutputTokens: true } })
    .catch(unlessPending);
  const own = credentials.find(({ id }) => id === (coach?.credentialId ?? chosen?.id)) ?? credentials[0];
  if (!own) refuse("NOT_FOUND", "This Dugout has no credential: add one, or give --provider and --model.");
  const wanted = choice.credential?.trim().toLowerCase();
  const saved = wanted
    ? credentials.find(({ id, name }) => id === wanted || name.toLowerCase() === wanted)
    : own;
  if (!saved) {
    const names = credentials.map(({ name }) => name).join(", ");
    refuse("NOT_FOUND", `There is no credential "${choice.credential}": choose from ${names}.`);
  }

  const files = await prisma.memoryFile.findMany({
    where: {
      OR: [
        { id: "projects/hq/custom-prompt.md" },
        { id: { startsWith: "projects/hq/rules/" } },
        { id: "projects/hq/agents/coach/prompt.md" },
        // A pointer to a shared rule is left out, since the temporary instance lacks the project that it points to.
        { id: { startsWith: "projects/hq/agents/coach/rules/" } },
      ],
    },
    select: { id: true, text: true },
  });
  const { provider, baseUrl, sealedKey, model, contextTokens, maxConcurrentRuns } = saved;
  const { inputPrice: input, cachedInputPrice: cachedInput, outputPrice: output } = saved;
  const usual = (saved === own ? coach?.model : null) ?? model;
  const tested = choice.model ?? usual;
  return {
    credential: {
      name: "eval",
      provider,
      baseUrl,
      model,
      contextTokens,
      maxConcurrentRuns,
      prices: input === null || output === null ? null : { input, cachedInput, output },
      apiKey: sealedKey && unseal({ settings: { secretKey } }, sealedKey),
    },
    // They were chosen for the Coach's own model, and another may refuse them.
    coach: { model: tested, ...(saved === own && tested === usual && tuning) },
    files: Object.fromEntries(files.map(({ id, text }) => [id, text])),
  };
}

export function withPrompt(candidate: Candidate, prompt: string): Candidate {
  return { ...candidate, files: { ...candidate.files, "projects/hq/agents/coach/prompt.md": prompt } };
}
