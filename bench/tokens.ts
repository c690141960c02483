// The tokens that one small feature sends to the models. BENCH_OTHER names another build's `dugout` to compare with.
import { ScriptedProvider } from "@dugout/testkit/provider";
import { playSmallFeature, type Sent, tokensSent } from "@dugout/testkit/small-feature";
import type { Bench } from "./harness/bench.ts";
import { startInstance } from "./harness/instance.ts";

export default async function tokens(bench: Bench): Promise<void> {
  const own = await play(bench);
  const worker = own.filter(({ agent }) => agent === "engineer" || agent === "reviewer");
  bench.figure(
    "a worker's system prompt and tools",
    Math.max(...worker.map((each) => each.system + each.tools)),
    "tokens",
    2000,
  );
  const other = process.env.BENCH_OTHER;
  if (!other) return;
  const theirs = await play(bench, other);
  bench.figure(
    "this build's share of the other's tokens",
    (100 * sum(own, "total")) / sum(theirs, "total"),
    "%",
    50,
  );
}

async function play(bench: Bench, program?: string): Promise<Sent[]> {
  const provider = await new ScriptedProvider().start();
  bench.afterwards(() => provider.stop());
  const dugout = await startInstance({}, program ? [process.execPath, program] : undefined);
  bench.afterwards(dugout.stop);
  await dugout.ask("mutation ($input: CreateCredentialInput!) { createCredential(input: $input) { id } }", {
    input: provider.credential({ provider: "OPENAI_COMPATIBLE" }),
  });
  const sent = (await playSmallFeature(dugout.ask, provider)).map(tokensSent);
  const row = (name: string | undefined, of: Sent[]): string =>
    `| ${[name, ...(["system", "tools", "rest", "total"] as const).map((part) => sum(of, part))].join(" | ")} |`;
  console.log(
    `| ${program ?? "This build"} | System prompt | Tools | The rest | Total |\n${"|---".repeat(5)}|`,
  );
  console.log(
    `${[...sent.map((each) => row(each.agent, [each])), row(`${sent.length} requests`, sent)].join("\n")}\n`,
  );
  return sent;
}

function sum(sent: Sent[], part: Exclude<keyof Sent, "agent">): number {
  return sent.reduce((total, each) => total + each[part], 0);
}
