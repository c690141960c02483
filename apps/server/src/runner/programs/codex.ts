import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import {
  type Driver,
  type Ending,
  eventsOf,
  failed,
  logLine,
  type Session,
  type Tokens,
  textOf,
} from "./program.ts";

/** Linux takes no longer argument than 128 kB. */
const ARGUMENT_BYTES = 120_000;
const DAY_SECONDS = 86_400;
/** Each of these would act outside the sandbox, or with the owner's accounts. */
const FEATURES_OFF = [
  "apps",
  "plugins",
  "hooks",
  "browser_use",
  "computer_use",
  "skill_mcp_dependency_install",
  "shell_snapshot",
  "goals",
  "image_generation",
];

type Item =
  | { type: "agent_message"; text: string }
  | { type: "command_execution"; command: string; aggregated_output: string; exit_code: number | null }
  | { type: "file_change"; changes: { path: string; kind: string }[]; status: string }
  | {
      type: "mcp_tool_call";
      tool: string;
      arguments: unknown;
      status: string;
      result: { content: { text?: string }[] } | null;
      error: { message: string } | null;
    };

type Event =
  | { type: "item.started" | "item.completed"; item: Item }
  | {
      type: "turn.completed";
      usage: { input_tokens: number; cached_input_tokens: number; output_tokens: number };
    }
  | { type: "turn.failed"; error: { message: string } }
  | { type: "error"; message: string };

interface Report {
  resourceLogs?: {
    scopeLogs: { logRecords: { attributes: { key: string; value: Record<string, string> }[] }[] }[];
  }[];
}

export const codex: Driver = {
  variables: /^(CODEX_(HOME|API_KEY|CA_CERTIFICATE)|OPENAI_\w+)$/,
  async drive(session) {
    const sums = { input: 0, cached: 0, output: 0 };
    const commands = { started: 0, reported: 0 };
    const times = { counted: 0, toolEnded: 0 };
    session.door.isCounted = (): boolean => times.counted > times.toolEnded;
    // Its events count tokens only when a turn ends well. Its telemetry, sent to the door alone, counts each request.
    session.door.onReport = (report): void => {
      for (const fields of recordsOf(report as Report)) {
        // Its events also leave out a command that fails at once on the sandbox's limits.
        if (
          fields["event.name"] === "codex.tool_result" &&
          fields.tool_name === "exec_command" &&
          ++commands.reported > commands.started
        ) {
          commands.started++;
          session.log(logLine.call("shell", fields.arguments));
          session.log(logLine.result(fields.output ?? "", true));
          session.commandEnded();
        }
        if (fields["event.kind"] !== "response.completed") continue;
        times.counted = Date.parse(fields["event.timestamp"] ?? "");
        for (const kind of ["input", "cached", "output"] as const)
          sums[kind] += Number(fields[`${kind}_token_count`] ?? 0);
        session.used(tokensOf(sums.input, sums.cached, sums.output));
      }
    };
    const fits = Buffer.byteLength(toml(session.systemPrompt)) < ARGUMENT_BYTES;
    const settings = {
      ...(await settingsOf(session)),
      ...(fits && { developer_instructions: session.systemPrompt }),
    };
    const tree = session.start(
      [
        ...[
          session.path,
          "exec",
          "--json",
          "--ephemeral",
          "--skip-git-repo-check",
          "--ignore-user-config",
          "--ignore-rules",
        ],
        ...Object.entries(settings).flatMap(([name, value]) => ["-c", `${name}=${toml(value)}`]),
        "-",
      ],
      {
        TMPDIR: session.tmp,
        DUGOUT_DOOR_KEY: session.door.key,
        OTEL_EXPORTER_OTLP_HEADERS: `authorization=Bearer ${session.door.key}`,
        OTEL_BLRP_SCHEDULE_DELAY: "50",
      },
    );
    let [answer, ending]: [string, Ending?] = [""];
    const prompt = fits ? session.briefing : `${session.systemPrompt}\n\n${session.briefing}`;
    for await (const event of eventsOf<Event>(tree, prompt)) {
      if (event.type === "item.started" || event.type === "item.completed") {
        if (event.type === "item.started" && event.item.type === "command_execution") commands.started++;
        if (event.type === "item.completed" && event.item.type !== "agent_message")
          times.toolEnded = Date.now();
        answer = event.item.type === "agent_message" ? event.item.text : "";
        logItem(session, event.item, event.type === "item.completed");
      } else if (event.type === "error") session.log(event.message);
      else if (event.type === "turn.failed") ending = endingFor(event.error.message, new Date());
      else if (event.type === "turn.completed") {
        const { input_tokens, cached_input_tokens, output_tokens } = event.usage;
        session.used(tokensOf(input_tokens, cached_input_tokens, output_tokens));
        ending = { status: "ANSWERED", answer };
      }
    }
    return ending ?? failed(`Codex ended with code ${await tree.exited}. ${tree.complaints}`);
  },
};

/** The owner's own settings are left out, since they may widen the sandbox or start MCP servers outside it. */
async function settingsOf(session: Session): Promise<object> {
  const { work, door, model, hosts } = session;
  const each = (names: string[], value: unknown): object =>
    Object.fromEntries(names.map((name) => [name, value]));
  const { CODEX_HOME, OPENAI_BASE_URL } = process.env;
  const own = await readFile(join(CODEX_HOME || join(homedir(), ".codex"), "config.toml"), "utf8").catch(
    () => "",
  );
  const store = /^cli_auth_credentials_store\s*=\s*["'](\w+)["']/m.exec(own)?.[1];
  return {
    ...(model && { model }),
    // It would not find its sign-in without knowing which store that is in.
    ...(store && { cli_auth_credentials_store: store }),
    ...(OPENAI_BASE_URL && {
      model_provider: "own",
      "model_providers.own": {
        name: "own",
        base_url: OPENAI_BASE_URL,
        env_key: "OPENAI_API_KEY",
        wire_api: "responses",
      },
    }),
    approval_policy: "never",
    default_permissions: "dugout",
    "permissions.dugout": {
      filesystem: {
        ":root": "read",
        ...each([work, session.tmp, session.cache], "write"),
        ...(session.guarded.length > 0 && { [join(work, ".git")]: "write" }),
        ...each(session.guarded, "read"),
        ...each(session.hidden, "deny"),
      },
      network: { enabled: hosts.length > 0, domains: each(hosts, "allow") },
    },
    features: { ...each(FEATURES_OFF, false), network_proxy: true, shell_tool: session.hasShell },
    "shell_environment_policy.exclude": ["OPENAI_*", "CODEX_API_KEY", "DUGOUT_DOOR_KEY", "OTEL_*"],
    allow_login_shell: false,
    "mcp_servers.dugout": {
      url: `${door.url}/mcp`,
      bearer_token_env_var: "DUGOUT_DOOR_KEY",
      required: true,
      default_tools_approval_mode: "approve",
      // A call waits while the board is away.
      startup_timeout_sec: DAY_SECONDS,
      tool_timeout_sec: DAY_SECONDS,
    },
    otel: {
      exporter: { "otlp-http": { endpoint: `${door.url}/reports`, protocol: "json" } },
      metrics_exporter: "none",
    },
    // The system prompt has the repository's instructions, from the base branch.
    project_doc_max_bytes: 0,
    web_search: "disabled",
    check_for_update_on_startup: false,
    "analytics.enabled": false,
  };
}

function toml(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.toWellFormed()).replaceAll("\x7f", "\\u007f");
  if (Array.isArray(value)) return `[${value.map(toml).join(",")}]`;
  if (typeof value !== "object" || !value) return String(value);
  return `{${Object.entries(value).map(([name, inner]) => `${toml(name)}=${toml(inner)}`)}}`;
}

function recordsOf({ resourceLogs = [] }: Report): Record<string, string | undefined>[] {
  return resourceLogs
    .flatMap(({ scopeLogs }) => scopeLogs.flatMap(({ logRecords }) => logRecords))
    .map(({ attributes }) =>
      Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value ?? {})[0]])),
    );
}

/** OpenAI counts cached tokens among the input. */
function tokensOf(input: number, cachedTokens: number, outputTokens: number): Tokens {
  return { inputTokens: input - cachedTokens, cachedTokens, outputTokens };
}

function logItem({ log, commandEnded }: Session, item: Item, done: boolean): void {
  if (item.type === "agent_message" && done) log(item.text);
  if (item.type === "file_change" && done) log(logLine.call("edit", item.changes));
  if (item.type === "command_execution") {
    log(
      done
        ? logLine.result(item.aggregated_output, item.exit_code !== 0)
        : logLine.call("shell", { command: item.command }),
    );
    if (done) commandEnded();
  }
  if (item.type !== "mcp_tool_call") return;
  const output = item.error?.message ?? textOf(item.result?.content);
  log(done ? logLine.result(output, item.status === "failed") : logLine.call(item.tool, item.arguments));
}

export function endingFor(words: string, now: Date): Ending {
  if (/usage limit|status: 429/i.test(words))
    return { status: "LIMITED", resetsAt: resetIn(words, now), note: words };
  if (/\b401\b|sign in again/i.test(words))
    return failed("Codex is not signed in. Run `codex login` on the runner's machine.", "permanent");
  if (/stream disconnected|error sending request|connection failed/i.test(words))
    return { status: "OFFLINE", note: `Codex cannot reach its model. ${words}` };
  return failed(`Codex failed. ${words}`);
}

/** It says "try again at Jan 4th, 2027 10:38 PM" in this machine's time zone, without the day if that is today, and without seconds. */
function resetIn(words: string, now: Date): Date | null {
  const [, month, day, year, time] =
    /try again at (?:(\w{3}) (\d+)\w\w, (\d{4}) )?(\d+:\d\d [AP]M)/i.exec(words) ?? [];
  const at = Date.parse(`${month ? `${month} ${day} ${year}` : now.toDateString()} ${time}`);
  return time && at ? new Date(at + 60_000) : null;
}
