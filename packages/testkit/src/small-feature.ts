// One small feature from the request to the Coach's review, by agents who take the fewest steps that their prompts allow.
// It uses only what 0.1.0 has too, and reads from each request what that version lets the agent leave out.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { countTokens } from "gpt-tokenizer";
import { temporaryFolder } from "./command.ts";
import { call, type ModelRequest, type Reply, type ScriptedProvider } from "./provider.ts";

const FILES = {
  "README.md": "# Prices\n\nFormats prices for the shop. Run the tests with `sh test.sh`.\n",
  "price.sh": `#!/bin/sh\n# Prints a number of cents as a price.\nprintf '$%d.%02d\\n' $(($1 / 100)) $(($1 % 100))\n`,
  "test.sh": `set -e\n[ "$(sh price.sh 1250)" = '$12.50' ]\necho ok\n`,
};
const REQUEST = {
  title: "Show refunds with a minus sign",
  description: "A refund of 250 cents prints as $-2.-50 on the receipt. It should read -$2.50.",
};
const BRIEF = `${REQUEST.description}\n\nDone when negative amounts print with one leading minus, others are unchanged, and a test covers both. Other currencies are out of scope.`;
const MENDED = `#!/bin/sh\n# Prints a number of cents as a price.\ncents=\${1#-}\n[ "$1" -lt 0 ] && printf -- -\nprintf '$%d.%02d\\n' $((cents / 100)) $((cents % 100))\n`;

const together = (...replies: Reply[]): Reply => ({
  toolCalls: replies.flatMap((each) => each.toolCalls ?? []),
});
const shell = (command: string): Reply => call("shell", { command });

/** In one call where `finish_run` takes it all. */
function wrapUp({ body }: ModelRequest, comment: string, changes: object): Reply {
  const finish = body.tools.find((tool: any) => tool.function.name === "finish_run");
  if (finish.function.parameters.properties.status) return call("finish_run", { comment, ...changes });
  return together(
    call("add_comment", { body: comment }),
    call("update_task", changes),
    call("finish_run", { outcome: "SUCCEEDED" }),
  );
}

function script(provider: ScriptedProvider): void {
  const assign = together(
    call("update_task", {
      description: BRIEF,
      summary: "Briefed. Nothing is built yet.",
      assignee: "engineer",
    }),
    call("finish_run", { outcome: "SUCCEEDED" }),
  );
  // A Captain must look for earlier work, unless the briefing has done that.
  provider.script(
    { agent: "captain" },
    ({ briefing }) => (/\] earlier work/.test(briefing) ? assign : call("search", { text: "refund" })),
    assign,
  );
  provider.script(
    { agent: "engineer" },
    shell("cat README.md price.sh test.sh; sh price.sh -250"),
    together(
      call("write_file", { path: "price.sh", content: MENDED }),
      call("edit_file", {
        path: "test.sh",
        old: "echo ok",
        new: `[ "$(sh price.sh -250)" = '-$2.50' ]\necho ok`,
      }),
      shell("sh test.sh && git diff && git commit -qam 'Put the minus of a refund before the dollar sign'"),
    ),
    (request) =>
      together(
        call("open_pull_request", { title: REQUEST.title }),
        wrapUp(request, "Negative amounts now print as -$2.50. I added a test, and `sh test.sh` passes.", {
          summary: "Built and tested on the task's branch. It awaits review.",
          status: "IN_REVIEW",
        }),
      ),
  );
  provider.script(
    { agent: "reviewer" },
    shell("git diff origin/main...HEAD && sh test.sh && sh price.sh -5"),
    (request) =>
      together(
        call("merge_pull_request"),
        wrapUp(request, "Approved. I read the diff, ran the tests, and tried -5, which prints -$0.05.", {
          summary: "Reviewed and merged into main.",
          status: "DONE",
        }),
      ),
  );
}

function repository(): string {
  const [folder, bare] = [temporaryFolder(), join(temporaryFolder(), "prices.git")];
  mkdirSync(bare);
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);
  const author = ["-c", "user.name=Ada", "-c", "user.email=ada@example.com", "-c", "commit.gpgsign=false"];
  for (const args of [
    ["init", "-q", "--bare", "-b", "main", bare],
    ["init", "-q", "-b", "main"],
    ["add", "-A"],
    ["commit", "-qm", "Format prices"],
    ["push", "-q", bare, "main"],
  ])
    execFileSync("git", [...author, ...args], { cwd: folder });
  return bare;
}

export interface Sent {
  agent: string | undefined;
  /** Tokens of the o200k encoding. `rest` is the briefing, and the calls and results so far. */
  system: number;
  tools: number;
  rest: number;
  total: number;
}

/** For a request in the format of Chat Completions. */
export function tokensSent({ agent, system, body }: ModelRequest): Sent {
  const said = body.messages
    .filter(({ role }: any) => role !== "system")
    .flatMap(({ content, tool_calls = [] }: any) => [
      typeof content === "string" ? content : JSON.stringify(content ?? ""),
      ...tool_calls.map((each: any) => each.function.name + each.function.arguments),
    ]);
  const parts = {
    system: countTokens(system),
    tools: countTokens(JSON.stringify(body.tools)),
    rest: countTokens(said.join("\n")),
  };
  return { agent, ...parts, total: parts.system + parts.tools + parts.rest };
}

/** The default credential must be `provider`, as OPENAI_COMPATIBLE. Throws unless the feature is merged, done and reviewed. */
export async function playSmallFeature(
  ask: (query: string, variables?: object) => Promise<any>,
  provider: ScriptedProvider,
): Promise<ModelRequest[]> {
  const before = provider.requests.length;
  const url = repository();
  script(provider);
  await ask('mutation { createProject(input: { key: "SHOP", name: "Shop" }) { id } }');
  await ask("mutation ($input: SetRepositoryInput!) { setRepository(input: $input) { id } }", {
    input: { project: "SHOP", url },
  });
  await ask('mutation { setAgentsMayMerge(project: "SHOP", allowed: true) { id } }');
  await ask("mutation ($input: CreateTaskInput!) { createTask(input: $input) { id } }", {
    input: { project: "SHOP", ...REQUEST },
  });
  for (;;) {
    const task = await ask(
      '{ task(id: "SHOP-1") { status runs { nodes { status error agent { handle } } } } }',
    );
    if (task.runs.nodes.some(({ status }: any) => status === "QUEUED" || status === "RUNNING")) {
      await delay(50);
      continue;
    }
    // A run that was queued and withdrawn has sent nothing.
    const runs = task.runs.nodes
      .filter(({ status }: any) => status !== "CANCELLED")
      .map(({ agent, status }: any) => `${agent.handle} ${status}`)
      .reverse();
    const wanted = ["captain", "engineer", "reviewer", "coach"].map((handle) => `${handle} SUCCEEDED`);
    const merged = execFileSync("git", ["show", "main:price.sh"], { cwd: url, encoding: "utf8" }) === MENDED;
    if (task.status !== "DONE" || !merged || `${runs}` !== `${wanted}`)
      throw new Error(`The feature went otherwise: ${JSON.stringify({ merged, ...task })}`);
    return provider.requests.slice(before);
  }
}
