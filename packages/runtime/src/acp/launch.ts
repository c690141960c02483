import type { ModelAccess } from "@dugout/core/credentials";
import type { AcpPreset } from "@dugout/core/workspaces";
import type { Sandbox } from "../sandbox/sandbox.ts";

/** All that a coding agent is told of its surroundings. The key is the gateway's. */
export interface Setting {
  sandbox: Sandbox;
  url: string;
  key: string;
  provider: ModelAccess["provider"];
  model: string;
  contextTokens: number;
  systemPrompt: string;
}

export interface Launch {
  env: Record<string, string>;
  /** Added to its command, unless that has them already. */
  options?: Record<string, string>;
  /** The session mode to put it in, where it starts in another. */
  mode?: string;
  /** For `session/new`. */
  meta?: Record<string, unknown>;
  /** ACP has no place for a system prompt. Without one of the agent's own, it goes before the briefing. */
  takesSystemPrompt?: boolean;
}

/** Each points an agent at the gateway, and turns off its telemetry, its updates and its own sandbox. */
const launches: Record<AcpPreset["name"], (setting: Setting) => Launch | Promise<Launch>> = {
  "claude-code": ({ model, systemPrompt }) => ({
    env: {
      ANTHROPIC_MODEL: model,
      // So that it shapes its sub-agents' and background requests for the model that will get them.
      ANTHROPIC_DEFAULT_OPUS_MODEL: model,
      ANTHROPIC_DEFAULT_SONNET_MODEL: model,
      ANTHROPIC_DEFAULT_HAIKU_MODEL: model,
      CLAUDE_CODE_SUBAGENT_MODEL: model,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_TELEMETRY: "1",
      DISABLE_ERROR_REPORTING: "1",
    },
    // In `auto`, a model is asked about its commands, at a cost, and may deny them. In this mode Dugout is asked.
    mode: "default",
    meta: {
      systemPrompt: { append: systemPrompt },
      claudeCode: { options: { disallowedTools: ["WebSearch", "AskUserQuestion"] } },
    },
    takesSystemPrompt: true,
  }),

  async codex({ sandbox, url, model }) {
    const config = [
      `model = ${JSON.stringify(model)}`,
      'model_provider = "dugout"',
      'web_search = "disabled"',
      "check_for_update_on_startup = false",
      "analytics.enabled = false",
      "feedback.enabled = false",
      "features = { plugins = false, apps = false }",
      "shell_environment_policy.ignore_default_excludes = true",
      `model_providers.dugout = { name = "Dugout", base_url = "${url}/v1", env_key = "OPENAI_API_KEY", wire_api = "responses" }`,
    ];
    await writeAtHome(sandbox, ".codex/config.toml", config.join("\n"));
    return { env: { MODEL_PROVIDER: "dugout", INITIAL_AGENT_MODE: "agent-full-access", NO_BROWSER: "1" } };
  },

  async opencode({ sandbox, url, key, provider, model, contextTokens, systemPrompt }) {
    const sdk = { ANTHROPIC: "anthropic", OPENAI: "openai", OPENAI_COMPATIBLE: "openai-compatible" }[
      provider
    ];
    const limit = { context: contextTokens, output: Math.min(32_000, Math.floor(contextTokens / 4)) };
    const config = {
      provider: {
        dugout: {
          npm: `@ai-sdk/${sdk}`,
          options: { baseURL: `${url}/v1`, apiKey: key },
          models: { [model]: { limit } },
        },
      },
      enabled_providers: ["dugout"],
      model: `dugout/${model}`,
      instructions: [await sandbox.addFile("instructions.md", systemPrompt)],
      permission: { "*": "allow", question: "deny", websearch: "deny" },
      agent: { title: { disable: true } },
      share: "disabled",
      snapshot: false,
    };
    // It downloads a kit for plug-ins into any folder of settings that it can write to, so it gets a read-only one.
    await sandbox.addFile(".gitignore", "");
    await runInside(
      sandbox,
      'mkdir -p "$HOME/.config" && ln -sfn "$0" "$HOME/.config/opencode"',
      sandbox.inside.run,
    );
    const switches = ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"].map((name) => [
      `OPENCODE_DISABLE_${name}`,
      "1",
    ]);
    return {
      env: {
        ...Object.fromEntries(switches),
        OPENCODE_PURE: "1",
        OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
        OPENCODE_SERVER_PASSWORD: key,
      },
      // It serves ACP by calling an HTTP server of its own.
      options: { "--port": String(sandbox.ownPort) },
      takesSystemPrompt: true,
    };
  },

  async gemini({ sandbox, url, key, model }) {
    const settings = {
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      security: { auth: { selectedType: "gemini-api-key" } },
      tools: { exclude: ["google_web_search"] },
    };
    await writeAtHome(sandbox, ".gemini/settings.json", JSON.stringify(settings));
    return {
      env: {
        GEMINI_API_KEY: key,
        GOOGLE_GEMINI_BASE_URL: url,
        GEMINI_MODEL: model,
        GEMINI_CLI_TRUST_WORKSPACE: "true",
        GEMINI_CLI_NO_RELAUNCH: "true",
      },
    };
  },
};

/** Any other ACP agent gets the variables that the providers' own libraries read. */
export async function launchOf(preset: AcpPreset | undefined, setting: Setting): Promise<Launch> {
  const { url, key, provider, model } = setting;
  const usual: Launch["env"] =
    provider === "ANTHROPIC"
      ? { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: key }
      : { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: key };
  const own = preset ? await launches[preset.name](setting) : { env: {} };
  return { ...own, env: { ...usual, DUGOUT_MODEL: model, ...own.env } };
}

function writeAtHome(sandbox: Sandbox, path: string, content: string): Promise<void> {
  return runInside(sandbox, 'mkdir -p "$(dirname "$HOME/$0")" && cat > "$HOME/$0"', path, content);
}

/** What the agent controls is only ever written from inside. */
async function runInside(sandbox: Sandbox, script: string, path: string, input = ""): Promise<void> {
  const stdin = Buffer.from(input).toString("base64");
  await sandbox.processes.run({
    command: ["/bin/sh", "-c", script, path],
    stdin,
    seconds: 30,
    head: 0,
    tail: 0,
  });
}
