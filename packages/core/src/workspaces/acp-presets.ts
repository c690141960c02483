import { basename } from "node:path";
import type { Provider } from "../kernel/index.ts";

export interface AcpPreset {
  name: "claude-code" | "codex" | "opencode" | "gemini";
  title: string;
  command: [string, ...string[]];
  /** The kinds of credential whose wire format it speaks. */
  providers: Provider[];
  install: string;
  note: string | null;
}

export const acpPresets: AcpPreset[] = [
  {
    name: "claude-code",
    title: "Claude Code",
    command: ["claude-agent-acp"],
    providers: ["ANTHROPIC"],
    install: "npm install -g @agentclientprotocol/claude-agent-acp",
    note: "It needs Node.js 22 or later.",
  },
  {
    name: "codex",
    title: "Codex",
    command: ["codex-acp"],
    providers: ["OPENAI", "OPENAI_COMPATIBLE"],
    install: "npm install -g @agentclientprotocol/codex-acp",
    note: "It needs Node.js 22 or later. An OpenAI-compatible server must offer the Responses API.",
  },
  {
    name: "opencode",
    title: "opencode",
    command: ["opencode", "acp"],
    providers: ["ANTHROPIC", "OPENAI", "OPENAI_COMPATIBLE"],
    install: "npm install -g opencode-ai",
    note: null,
  },
  {
    name: "gemini",
    title: "Gemini CLI",
    command: ["gemini", "--acp"],
    providers: ["OPENAI_COMPATIBLE"],
    install: "npm install -g @google/gemini-cli",
    note: "Its credential has the base URL https://generativelanguage.googleapis.com/v1beta/openai.",
  },
];

/** By the program's name, wherever it lies and whatever its arguments. */
export function presetOf([program = ""]: string[]): AcpPreset | undefined {
  return acpPresets.find((preset) => preset.command[0] === basename(program).replace(/\.(exe|js)$/, ""));
}
