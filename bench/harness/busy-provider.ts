// A process of its own, so that the provider's work does not delay the requests that are being timed.
import { setTimeout as delay } from "node:timers/promises";
import { call, type Reply, ScriptedProvider } from "@dugout/testkit/provider";
import { countTokens } from "gpt-tokenizer";

export interface ProviderReport {
  credential: object;
  /** Tokens of the o200k encoding in the first request. */
  promptTokens: number;
  requests: number;
}

const [steps = 0, secondsForAStep = 0] = process.argv.slice(2).map(Number);
const provider = await new ScriptedProvider().start();
const calls = (step: number): Reply[] => [
  call("read_thread"),
  call("add_comment", { body: `Looked into part ${step}, and carrying on.` }),
  call("list_tasks"),
  call("update_task", { summary: "Under way." }),
];
const thinking = (reply: Reply) => (): Promise<Reply> =>
  delay(secondsForAStep * (500 + Math.random() * 1000), reply);
provider.script({}, ...Array.from({ length: steps }, (_, step) => thinking(calls(step)[step % 4] as Reply)));

process.on("disconnect", () => process.exit());
process.on("message", () => {
  const [first] = provider.requests;
  process.send?.({
    credential: provider.credential({ maxConcurrentRuns: 1000 }),
    promptTokens: first ? countTokens(first.system + JSON.stringify(first.body.tools)) : 0,
    requests: provider.requests.length,
  } satisfies ProviderReport);
});
process.send?.("ready");
