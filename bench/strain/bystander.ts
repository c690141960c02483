import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Bench } from "../harness/bench.ts";
import type { Instance } from "../harness/instance.ts";
import { shown } from "../harness/measure.ts";

const LONGEST_WAIT_MS = 100;
/** A request leaves work behind it, such as indexing and writing the repository. */
const AFTERMATH_MS = 500;

/** How long a process's main thread has computed, in milliseconds. Other work on the machine hardly moves it. */
export function computed(pid: number): number {
  return Number(readFileSync(`/proc/${pid}/schedstat`, "utf8").split(" ")[0]) / 1e6;
}

export async function timed(call: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await call();
  return performance.now() - start;
}

/** Prints the longest wait of another client, which keeps asking while `work` runs. Returns the time of `work`. */
export async function besideOthers(
  bench: Bench,
  { ask, pid }: Instance,
  name: string,
  work: () => Promise<unknown>,
  other: () => Promise<unknown> = () => ask('{ project(key: "HQ") { eventCursor } }'),
): Promise<number> {
  for (let warm = 0; warm < 30; warm++) await other();
  let [wait, computing, over] = [0, 0, false];
  const keepAsking = async (): Promise<void> => {
    while (!over) {
      const before = computed(pid);
      wait = Math.max(wait, await timed(other));
      computing = Math.max(computing, computed(pid) - before);
      await sleep(5);
    }
  };
  const working = timed(work).finally(async () => {
    await sleep(AFTERMATH_MS);
    over = true;
  });
  const [took] = await Promise.all([working, keepAsking()]);
  bench.figure(`others' longest wait while someone ${name}`, wait, "ms", LONGEST_WAIT_MS);
  console.log(
    `  it took ${shown(took)} ms, and the server computed at most ${shown(computing)} ms during one wait`,
  );
  return took;
}

export async function createProject({ ask }: Instance, key: string): Promise<void> {
  await ask(`mutation { createProject(input: { key: "${key}", name: "Bench" }) { id } }`);
}

/** Runs one mutation `count` times, fifty to a request. */
export async function repeat(
  { ask }: Instance,
  count: number,
  field: (index: number) => string,
): Promise<void> {
  for (let from = 0; from < count; from += 50) {
    const fields = Array.from(
      { length: Math.min(50, count - from) },
      (_, n) => `n${n}: ${field(from + n)} { id }`,
    );
    await ask(`mutation { ${fields.join(" ")} }`);
  }
}

/** The size of the answer. It is not parsed, which would hold up the other client in this process. */
export async function download({ url, adminToken }: Instance, query: string): Promise<number> {
  const { body } = await fetch(`${url}/graphql`, {
    method: "POST",
    headers: { "content-type": "application/json", authorization: `Bearer ${adminToken}` },
    body: JSON.stringify({ query }),
  });
  let bytes = 0;
  for await (const piece of body ?? []) {
    if (Buffer.from(piece).includes('"errors":['))
      throw new Error(Buffer.from(piece).toString("utf8", 0, 500));
    bytes += piece.length;
  }
  return bytes;
}
