import { readFile } from "node:fs/promises";
import type { createCredential } from "@dugout/core/credentials";
import { type Credential, unseal } from "@dugout/core/kernel";
import type pg from "pg";
import type { CommandSettings } from "../command/settings.ts";
import { noDataError, withDatabase } from "../data-directory/open-database.ts";
import { secretKeyFault } from "../data-directory/sealed-keys.ts";
import { storedSecretKey } from "../data-directory/secret-key.ts";
import { withConnection } from "../postgres/connect.ts";
import { appliedMigrations } from "../postgres/migrate.ts";
import { SetupError } from "../setup-error.ts";

const PROMPT = "projects/hq/agents/coach/prompt.md";

export interface CandidateFlags {
  credential?: string;
  provider?: string;
  model?: string;
  prompt?: string;
}

/** The Coach that is put to the test: a model, and the files of HQ that make up its prompt. */
export interface Candidate {
  credential: Parameters<typeof createCredential>[1];
  files: Record<string, string>;
}

/** The Coach of an installed Dugout, or with `--provider` the starter Coach on a key from the environment. */
export async function findCandidate(settings: CommandSettings, flags: CandidateFlags): Promise<Candidate> {
  const prompt: Candidate["files"] =
    flags.prompt === undefined ? {} : { [PROMPT]: await readPrompt(flags.prompt) };
  const { credential, files } = flags.provider
    ? fromEnvironment(flags)
    : await withDatabase(settings, ({ url }) =>
        withConnection(url, (client) => installed(client, settings, flags)),
      );
  return { credential, files: { ...files, ...prompt } };
}

function fromEnvironment({ provider: typed = "", model, credential }: CandidateFlags): Candidate {
  const provider = typed.trim().toUpperCase();
  if (credential) throw new SetupError("Give --credential or --provider, not both.");
  if (provider !== "ANTHROPIC" && provider !== "OPENAI")
    throw new SetupError(`--provider is "${typed}": give anthropic or openai, or name a saved --credential.`);
  if (!model) throw new SetupError("--provider needs a --model: give its name.");
  if (!process.env[`${provider}_API_KEY`]?.trim())
    throw new SetupError(`${provider}_API_KEY is not set: put your key in it.`);
  return { credential: { name: "eval", provider, model, fromEnvironment: true }, files: {} };
}

async function installed(
  client: pg.Client,
  settings: CommandSettings,
  flags: CandidateFlags,
): Promise<Candidate> {
  if ((await appliedMigrations(client)).length === 0) throw noDataError(settings);
  const { rows: credentials } = await client.query<Credential>(`SELECT * FROM "Credential" ORDER BY id`);
  const {
    rows: [coach],
  } = await client.query<{ credentialId: string | null; model: string | null }>(
    `SELECT "credentialId", model FROM "Actor" WHERE handle = 'coach' AND "projectId" = (SELECT id FROM "Project" WHERE key = 'HQ')`,
  );
  const own = credentials.find(({ id }) => id === coach?.credentialId) ?? credentials[0];
  if (!own) throw new SetupError("This Dugout has no credential: add one, or give --provider and --model.");
  const wanted = flags.credential?.trim().toLowerCase();
  const saved = wanted
    ? credentials.find(({ id, name }) => id === wanted || name.toLowerCase() === wanted)
    : own;
  if (!saved) {
    const names = credentials.map(({ name }) => name).join(", ");
    throw new SetupError(`There is no credential "${flags.credential}": choose from ${names}.`);
  }

  const { dataDir } = settings;
  const secretKey = settings.secretKey ?? storedSecretKey(dataDir) ?? "";
  const fault = await secretKeyFault(client, { dataDir, secretKey });
  if (fault) throw new SetupError(fault);
  const { rows: files } = await client.query<{ id: string; text: string }>(
    `SELECT id, text FROM "MemoryFile" WHERE id ~ '^projects/hq/(custom-prompt\\.md$|rules/|agents/coach/)'`,
  );
  const { provider, baseUrl, sealedKey, contextTokens, maxConcurrentRuns } = saved;
  return {
    credential: {
      name: "eval",
      provider,
      baseUrl,
      contextTokens,
      maxConcurrentRuns,
      apiKey: sealedKey && unseal({ settings: { secretKey } }, sealedKey),
      model: flags.model ?? (saved === own ? coach?.model : null) ?? saved.model,
    },
    files: Object.fromEntries(files.map(({ id, text }) => [id, text])),
  };
}

function readPrompt(file: string): Promise<string> {
  return readFile(file, "utf8").catch((error: NodeJS.ErrnoException) => {
    throw new SetupError(`The prompt ${file} cannot be read (${error.code}): check the path.`);
  });
}
