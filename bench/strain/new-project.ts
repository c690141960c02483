// A project that has grown since PostgreSQL last looked at the tables, beside the same project once it has looked again.
import assert from "node:assert/strict";
import type { Bench } from "../harness/bench.ts";
import type { Instance } from "../harness/instance.ts";
import { inParallel, times } from "../harness/measure.ts";
import { Prose, SEARCH_WORD } from "../harness/prose.ts";
import { dugoutBoard } from "../subjects/dugout.ts";

const prose = new Prose();
const RUNS = "runs { nodes { id status task { key } } }";
const CARDS = "nodes { key title runState { badge } }";
const READS: Record<string, string> = {
  "a board page": `{ project(key: "NEW") { tasks { ${CARDS} } } }`,
  "a column": `{ tasks(filter: { projects: ["NEW"], status: [TODO] }, orderBy: MANUAL) { ${CARDS} } }`,
  "an agent's tasks": `{ project(key: "NEW") { tasks(assignee: "engineer") { ${CARDS} } } }`,
  "a thread": '{ task(id: "NEW-1") { thread(last: 50) { nodes { id } } } }',
  "the project's runs": `{ project(key: "NEW") { ${RUNS} } }`,
  "an agent's runs": `{ project(key: "NEW") { agent(handle: "reviewer") { ${RUNS} } } }`,
  "the inbox": '{ inbox(project: "NEW") { nodes { id task { key } } } }',
  "the memory's history": '{ commits(path: "projects/new") { nodes { oid } } }',
  "a file's history": '{ commits(path: "projects/new/agents/engineer/prompt.md") { nodes { oid } } }',
  "a search": `{ search(text: "${SEARCH_WORD}", project: "NEW") { excerpt } }`,
};

export async function newProject(bench: Bench): Promise<void> {
  const dugout = await bench.dugout();
  // In a large instance, what one project adds is too little to set it off.
  await dugout.sql("ALTER SYSTEM SET autovacuum = off");
  await dugout.sql("SELECT pg_reload_conf()");
  await grow(dugout, "OLD", bench.size(4000));
  await dugout.sql("ANALYZE");
  const round = await grow(dugout, "NEW", bench.size(2000));
  const work = Object.entries(READS).map(([name, query]) => ({
    name,
    call: (): Promise<unknown> => dugout.ask(query),
  }));
  work.push({ name: "a task, a mention, its run and a question", call: round });

  const timeAll = async (): Promise<number[][]> => {
    const samples: number[][] = [];
    for (const { call } of work) samples.push(await times(bench.size(200), call));
    return samples;
  };
  await timeAll();
  const unknown = await timeAll();
  await dugout.sql("ANALYZE");
  const known = await timeAll();
  for (const [index, { name }] of work.entries())
    bench.growth(`${name}, with new statistics → with old`, known[index] ?? [], unknown[index] ?? [], 2);
}

/** Through the API, so that the server sees it grow. Returns the function that does one more round of its work. */
async function grow(dugout: Instance, key: string, rounds: number): Promise<() => Promise<void>> {
  const { ask } = dugout;
  await ask(`mutation { createProject(input: { key: "${key}", name: "Bench" }) { id } }`);
  await ask(`mutation { updateProject(input: { project: "${key}", dailyRunLimit: 100000 }) { id } }`);
  const [board, token] = [dugoutBoard(dugout, key), await dugout.connectAgent(key, "reviewer", 8)];
  const long = await board.createTask(prose.task(0));
  let count = 0;
  async function round(): Promise<void> {
    const { id } = await board.createTask(prose.task(++count));
    await board.mention(id);
    const { runs } = await ask<{ runs: { nodes: { id: string }[] } }>(
      "query ($id: ID!) { task(id: $id) { runs { nodes { id } } } }",
      { id },
    );
    assert.equal(runs.nodes.length, 1);
    const claim = await ask<{ token: string }>(
      "mutation ($run: ID!) { claimRun(run: $run) { token } }",
      { run: runs.nodes[0]?.id },
      token,
    );
    const question = 'mutation ($id: ID!) { addComment(input: { task: $id, body: "@admin which?" }) { id } }';
    await ask(question, { id }, claim.token);
    await ask("mutation { finishRun(outcome: SUCCEEDED) { id } }", {}, claim.token);
    await board.comment(long.id, prose.next(200));
  }
  await inParallel(rounds, 8, round);
  await inParallel(rounds / 2, 1, () => board.savePrompt(prose.next(200)));
  return round;
}
