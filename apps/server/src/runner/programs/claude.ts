import { writeFile } from "node:fs/promises";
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

const TOOLS = "Bash,Read,Edit,Write,Glob,Grep,NotebookEdit";
const DAY_MILLISECONDS = 86_400_000;
/** Of the variables that it inherits, those that are kept from its commands. */
const PRIVATE = /^(ANTHROPIC_\w+|CLAUDE_CODE_(OAUTH_TOKEN|CLIENT_\w+))$/;

interface Counts {
  input_tokens?: number | null;
  cache_creation_input_tokens?: number | null;
  cache_read_input_tokens?: number | null;
  output_tokens?: number | null;
}

type Block =
  | { type: "text"; text: string }
  | { type: "tool_use"; id: string; name: string; input: unknown }
  | { type: "tool_result"; tool_use_id: string; content?: Parameters<typeof textOf>[0]; is_error?: boolean };

interface Result {
  type: "result";
  is_error: boolean;
  result?: string;
  errors?: string[];
  api_error?: string;
  api_error_status?: number | null;
  startup_failure_reason?: string;
  modelUsage?: Record<
    string,
    Record<"inputTokens" | "outputTokens" | "cacheReadInputTokens" | "cacheCreationInputTokens", number>
  >;
}

type Event =
  | { type: "assistant" | "user"; message: { content: string | Block[] }; error?: string }
  | { type: "stream_event"; event: { type: string; message?: { usage: Counts }; usage?: Counts } }
  | { type: "rate_limit_event"; rate_limit_info: { status: string; resetsAt?: number } }
  | { type: "system"; subtype: string; attempt?: number; error?: string }
  | Result;

export const claude: Driver = {
  variables:
    /^(ANTHROPIC_\w+|CLAUDE_CONFIG_DIR|CLAUDE_CODE_(OAUTH_TOKEN|(USE|DISABLE|MAX|CLIENT)_\w+)|DISABLE_(TELEMETRY|ERROR_REPORTING))$/,
  placeholders: [
    ...[
      ".bash_profile",
      ".bashrc",
      ".gitconfig",
      ".gitmodules",
      ".idea",
      ".mcp.json",
      ".profile",
      ".ripgreprc",
      ".vscode",
      ".zprofile",
      ".zshrc",
    ],
    ".claude/*",
  ],
  async drive(session) {
    const tree = session.start(await commandOf(session), {
      CLAUDE_CODE_TMPDIR: session.tmp,
      DISABLE_AUTOUPDATER: "1",
      // A call waits while the board is away.
      MCP_TOOL_TIMEOUT: `${DAY_MILLISECONDS}`,
    });
    const requests: Counts[] = [];
    const commands = new Set<string>();
    let [result, fault, limit]: [Result?, string?, { resetsAt?: number }?] = [];
    for await (const event of eventsOf<Event>(tree, session.briefing)) {
      if (event.type === "result") result = event;
      else if (event.type === "rate_limit_event")
        limit = event.rate_limit_info.status === "rejected" ? event.rate_limit_info : undefined;
      else if (event.type === "system" && event.subtype === "api_retry")
        session.log(`The model did not answer (${event.error}). Try ${event.attempt} follows.`);
      else if (event.type === "stream_event") {
        const { type, message, usage = {} } = event.event;
        if (message) requests.push(message.usage);
        if (type !== "message_delta") continue;
        Object.assign(
          requests.at(-1) ?? {},
          Object.fromEntries(Object.entries(usage).filter(([, count]) => count)),
        );
        session.used(sumOf(requests));
      } else if (event.type === "assistant" || event.type === "user") {
        fault = event.error;
        for (const block of Array.isArray(event.message.content) ? event.message.content : []) {
          if (block.type === "text" && event.type === "assistant") session.log(block.text);
          if (block.type === "tool_use")
            session.log(logLine.call(block.name.replace(/^mcp__dugout__/, ""), block.input));
          if (block.type === "tool_use" && block.name === "Bash") commands.add(block.id);
          if (block.type !== "tool_result") continue;
          session.log(logLine.result(textOf(block.content), block.is_error === true));
          if (commands.delete(block.tool_use_id)) session.commandEnded();
        }
      }
    }
    // Only the result counts the requests that it makes on the side, as for compacting.
    const models = Object.values(result?.modelUsage ?? {}).map((used) => ({
      input_tokens: used.inputTokens + used.cacheCreationInputTokens,
      cache_read_input_tokens: used.cacheReadInputTokens,
      output_tokens: used.outputTokens,
    }));
    for (const counts of [requests, models]) session.used(sumOf(counts));
    if (!result) return failed(`Claude Code ended with code ${await tree.exited}. ${tree.complaints}`);
    return endingOf(result, fault, limit);
  },
};

/**
 * `--restricted` leaves out the repository's settings and the owner's, whose hooks and rules would act outside the sandbox, and
 * keeps the file tools in the folder. Settings that it does not understand are dropped whole, so the shell is allowed only there.
 */
async function commandOf(session: Session): Promise<string[]> {
  const { door, model } = session;
  const withheld = Object.keys(process.env).filter((name) => PRIVATE.test(name));
  const settings = {
    permissions: { allow: ["mcp__dugout", "Bash"] },
    sandbox: {
      enabled: true,
      failIfUnavailable: true,
      allowUnsandboxedCommands: false,
      filesystem: { allowWrite: [session.cache], denyWrite: session.guarded, denyRead: session.hidden },
      credentials: { envVars: withheld.map((name) => ({ name, mode: "deny" })) },
      network: { allowedDomains: session.hosts },
    },
  };
  const headers = { Authorization: `Bearer ${door.key}` };
  const dugout = {
    type: "http",
    url: `${door.url}/mcp`,
    headers,
    alwaysLoad: true,
    timeout: DAY_MILLISECONDS,
  };
  const files = {
    settings: JSON.stringify(settings),
    "mcp-config": JSON.stringify({ mcpServers: { dugout } }),
    "append-system-prompt-file": session.systemPrompt,
  };
  await Promise.all(
    Object.entries(files).map(([name, text]) => writeFile(join(session.settings, name), text)),
  );
  return [
    ...[session.path, "-p", "--output-format", "stream-json", "--verbose", "--include-partial-messages"],
    ...[
      "--restricted",
      "--strict-mcp-config",
      "--no-session-persistence",
      "--tools",
      session.hasShell ? TOOLS : "",
    ],
    ...["--permission-mode", "acceptEdits", "--permission-prompts", "none"],
    ...Object.keys(files).flatMap((name) => [`--${name}`, join(session.settings, name)]),
    ...(model ? [`--model=${model}`] : []),
  ];
}

/** Tokens written to the provider's cache count as input. */
function sumOf(requests: Counts[]): Tokens {
  const sum = (name: keyof Counts): number =>
    requests.reduce((total, counts) => total + (counts[name] ?? 0), 0);
  return {
    inputTokens: sum("input_tokens") + sum("cache_creation_input_tokens"),
    cachedTokens: sum("cache_read_input_tokens"),
    outputTokens: sum("output_tokens"),
  };
}

function endingOf(
  result: Result,
  fault: string | undefined,
  limit: { resetsAt?: number } | undefined,
): Ending {
  const words = result.result ?? result.errors?.join(" ") ?? "";
  if (!result.is_error) return { status: "ANSWERED", answer: words };
  if (result.api_error === "usage_limit_reached" || fault === "rate_limit")
    return {
      status: "LIMITED",
      resetsAt: limit?.resetsAt ? new Date(limit.resetsAt * 1000) : null,
      note: words,
    };
  if (result.startup_failure_reason === "sandbox_required_unavailable")
    return failed(
      `Claude Code's sandbox does not start on the runner's machine. ${words.replace(/Set sandbox\.failIf.*/, "")}`,
      "permanent",
    );
  if (fault === "authentication_failed")
    return failed(
      "Claude Code is not signed in. Run `claude auth login` on the runner's machine.",
      "permanent",
    );
  if (result.api_error === "connection_failed" || (fault === "server_error" && !result.api_error_status))
    return { status: "OFFLINE", note: `Claude Code cannot reach its model. ${words}` };
  return failed(`Claude Code failed. ${words}`, fault === "billing_error" ? "permanent" : "attempt");
}
