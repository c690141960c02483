import type { ProviderFault } from "@dugout/core/credentials";
import { limitsOf, textLimits } from "@dugout/core/kernel";
import { clip } from "../clip.ts";
import { endingFor } from "../hosting/provider-ending.ts";
import type { Outcome, Turn } from "../runtime.ts";
import type { ToolResult } from "../tools/call-tool.ts";
import { Toolbox } from "../tools/folded-tools.ts";
import { FINISH, ToolCalls } from "../tools/tool-calls.ts";
import type { Reply, ToolCall } from "./ask-model.ts";
import { askPatiently } from "./ask-patiently.ts";
import { compact, isNearlyFull, makeRoom } from "./compaction.ts";
import { Conversation } from "./conversation.ts";
import { factsOf } from "./model-facts.ts";
import { type Connection, connect } from "./providers.ts";
import { isWrittenCall } from "./reply-text.ts";

const LOGGED_CHARACTERS = 4000;
const REMINDERS = 2;
/** After one of these the task shows what the model did, so it need say no more. */
const REPORTS = ["add_comment", "update_task"];
const WRITTEN_CALLS =
  "The model wrote its tool calls as text, so they were not made. Choose a model that can call tools, or turn on its server's tool parser.";
const NOT_MADE: ToolResult = {
  text: "CONFLICT: This call was not made. An earlier call's result has news. Read that first.",
  isError: true,
  files: [],
};

/** The MODEL runtime: asks the model, calls the tools that it names, and goes on until it answers in words. */
export async function runModel(given: Turn): Promise<Outcome> {
  const toolbox = new Toolbox(given);
  const turn = { ...given, tools: toolbox.offered };
  const { claim, tools, reporter, signal } = turn;
  const { contextTokens } = factsOf(turn.credential, turn.access);
  // The effort was chosen for the agent's own model, and that of a fallback may refuse it.
  const onFallback =
    (await turn.core.directories.known()).credentialOf(turn.agent)?.id !== turn.credential.id;
  const connection = await connect(turn.access, {
    outputLimit: turn.agent.maxOutputTokens,
    effort: onFallback ? null : turn.agent.reasoningEffort,
    cacheKey: turn.agent.id,
    contextTokens,
    signal,
  });
  const overhead = claim.systemPrompt.length + JSON.stringify(tools).length;
  const conversation = new Conversation(
    claim.briefing,
    overhead,
    Math.min(contextTokens, connection.cutsAtTokens ?? contextTokens),
  );
  const { runSteps } = limitsOf(turn.project);
  let reminders = REMINDERS;
  let reported = false;
  let answer = "";

  for (let step = 0; step < runSteps; step++) {
    const reply = await nextReply(turn, connection, conversation);
    if ("kind" in reply) return endingFor(turn, reply);
    turn.signal.throwIfAborted();
    if (reply.text.trim()) reporter.log(reply.text);
    if (reply.finish === "content-filter")
      return {
        status: "FAILED",
        failure: "permanent",
        error: "The model declined to go on. Reword the task.",
      };
    conversation.addReply(reply);

    if (reply.calls.length > 0) {
      const began = performance.now();
      const results = await performAll(turn, toolbox, reply);
      conversation.addResults(results, performance.now() - began);
      if (conversation.circles.endless)
        return failed("The model went round in circles, repeating the same calls with the same results.");
      reported ||= results.some(
        ({ call, result }) => REPORTS.includes(toolbox.unfold(call).name) && !result.isError,
      );
      if (claim.run.kind === "WORK") reminders = REMINDERS;
      answer = "";
      continue;
    }
    if (isWrittenCall(answer + reply.text, toolbox.callable)) {
      if (reminders-- === 0) return failed(WRITTEN_CALLS);
      conversation.tell(
        "You wrote a tool call as text, so it was not made. Make it as a real tool call, or answer in plain words.",
      );
      answer = "";
      continue;
    }
    answer += reply.text;
    const silent = !answer.trim() && !reported;
    const reminder = reminderFor(turn, reply, silent);
    if (!reminder || reminders-- === 0)
      return silent && !submission(turn)
        ? failed("The model's answers were empty.")
        : { status: "ANSWERED", answer };
    conversation.tell(reminder);
  }
  return failed(`It reached the limit of ${runSteps} steps.`);
}

function failed(error: string): Outcome {
  return { status: "FAILED", failure: "attempt", error, byAgent: true };
}

async function nextReply(
  turn: Turn,
  connection: Connection,
  conversation: Conversation,
): Promise<Reply | ProviderFault> {
  let fault = isNearlyFull(conversation) ? await compact(turn, connection, conversation) : null;
  while (!fault) {
    const question = { system: turn.claim.systemPrompt, messages: conversation.messages, tools: turn.tools };
    const reply = await askPatiently(
      turn,
      connection,
      question,
      conversation.steps.length > 0 ? "underWay" : "fresh",
    );
    if (!("kind" in reply)) return reply;
    const maybeFiles = reply.kind === "request" || reply.kind === "model";
    if (maybeFiles && conversation.dropNewFiles()) continue;
    // There may be too many by now, and only a new start gets rid of the earlier ones.
    if (maybeFiles && conversation.hasFiles) fault = await compact(turn, connection, conversation);
    else fault = reply.kind === "context" ? await makeRoom(turn, connection, conversation, reply) : reply;
  }
  return fault;
}

/** Finishing comes last wherever the model put it, so that it cuts off no other call. */
async function performAll(
  turn: Turn,
  toolbox: Toolbox,
  reply: Reply,
): Promise<{ call: ToolCall; result: ToolResult }[]> {
  const calls = new ToolCalls(turn.core, toolbox.callable);
  const results = new Map<ToolCall, ToolResult>();
  const finishes = (call: ToolCall): number => Number(toolbox.unfold(call).name === FINISH);
  for (const call of reply.calls.toSorted((a, b) => finishes(a) - finishes(b))) {
    const overtaken = [...results.values()].some(({ news }) => news);
    const meant = toolbox.unfold(call);
    const result = overtaken ? NOT_MADE : await perform(turn, calls, meant, reply);
    const help = result.isError && result.text.startsWith("BAD_INPUT") && toolbox.helpFor(meant.name);
    results.set(call, help ? { ...result, text: `${result.text}\n${help}` } : result);
  }
  return reply.calls.map((call) => ({ call, result: results.get(call) as ToolResult }));
}

async function perform(
  turn: Turn,
  calls: ToolCalls,
  { name, input }: ToolCall,
  reply: Reply,
): Promise<ToolResult> {
  // Masked first, so that the cut cannot leave half a secret.
  const log = (text: string): void => turn.reporter.log(clip(turn.reporter.masked(text), LOGGED_CHARACTERS));
  log(`→ ${name} ${JSON.stringify(input)}`);
  const advice =
    reply.finish === "length" ? "Your output limit cut them off. Send less at once." : "Send them again.";
  const result =
    typeof input === "string"
      ? calls.note(name, {
          text: `BAD_INPUT: The arguments are not a valid JSON object. ${advice}`,
          isError: true,
          files: [],
        })
      : await calls.call(
          name,
          name === FINISH && !isWrittenCall(reply.text, turn.tools) ? withAnswer(input, reply) : input,
        );
  turn.signal.throwIfAborted();
  log(`${result.isError ? "✗" : "←"} ${result.text}`);
  return result;
}

/** Models often write their answer in the same reply that finishes the run. */
function withAnswer(input: unknown, { text }: Reply): unknown {
  const given = { ...(input as { outcome?: unknown; note?: unknown; comment?: unknown }) };
  const succeeded = (given.outcome ?? "SUCCEEDED") === "SUCCEEDED";
  const outweighs = succeeded && text.trim().length > String(given.note ?? given.comment ?? "").length;
  return outweighs ? { ...given, note: clip(text, textLimits.summary) } : input;
}

/** What to say to a model that has stopped too soon. */
function reminderFor(turn: Turn, reply: Reply, silent: boolean): string | null {
  if (reply.finish === "length") return "Your output limit cut that off. Go on from where it stopped.";
  const submit = submission(turn);
  if (submit) return `Nothing counts until you call ${submit}. Call it now.`;
  return silent ? "Your answer was empty. Do the work, or call finish_run." : null;
}

/** The tool that ends a review or a retrospective. Without a call of it, the run fails whatever was said. */
function submission({ claim, tools }: Turn): string | undefined {
  return claim.run.kind === "WORK" ? undefined : tools.find(({ name }) => name.startsWith("submit_"))?.name;
}
