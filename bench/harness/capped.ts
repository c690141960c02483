import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { runCommand } from "@dugout/testkit/command";
import type { Bench } from "./bench.ts";
import type { Instance } from "./instance.ts";
import { shown } from "./measure.ts";

export const MB: number = 2 ** 20;
export const BYTES = { "content-type": "application/octet-stream" };
const CAP_MB = 512;
const REFUSAL_MS = 1000;

export type Body = string | Buffer | Iterable<Buffer | string> | AsyncIterable<Buffer | string>;

/** A server that the kernel gives no more than 512 MB, with the project WEB. */
export class Capped {
  private constructor(readonly instance: Instance) {}

  static async start(bench: Bench): Promise<Capped> {
    // The heap that Node chooses for itself in a container of that size.
    const instance = await bench.dugout({ NODE_OPTIONS: `--max-old-space-size=${CAP_MB / 2}` });
    // Set only now, so that PostgreSQL does not inherit it. It needs no privilege, as a cgroup would.
    execFileSync("prlimit", [`--pid=${instance.pid}`, `--data=${CAP_MB * MB}`]);
    await instance.ask('mutation { createProject(input: { key: "WEB", name: "Web" }) { id } }');
    return new Capped(instance);
  }

  /** The answer, as soon as it has come, whether or not all of the body has gone. */
  send(path: string, body?: Body, headers: Record<string, string | number> = {}): Promise<string> {
    return new Promise((resolve, reject) => {
      const outgoing = request(this.instance.url + path, {
        method: body === undefined ? "GET" : "POST",
        agent: new Agent({ keepAlive: true }),
        headers: {
          authorization: `Bearer ${this.instance.adminToken}`,
          "content-type": "application/json",
          accept: "application/json, text/event-stream",
          ...headers,
        },
      });
      outgoing.on("error", reject).on("response", (response) =>
        text(response)
          .then((answer) => resolve(`${response.statusCode} ${answer}`), reject)
          .finally(() => outgoing.destroy()),
      );
      if (body === undefined || typeof body === "string" || Buffer.isBuffer(body)) outgoing.end(body);
      else Readable.from(body).pipe(outgoing);
    });
  }

  /** What the real command prints, after its exit status. */
  async command(...args: string[]): Promise<string> {
    const env = { DUGOUT_URL: this.instance.url, DUGOUT_TOKEN: this.instance.adminToken };
    const { code, output } = await runCommand(args, { env });
    return `${code} ${output}`;
  }

  /** Encodes the request now, so that the call times only the server. */
  graphql(query: string, variables?: object, token = this.instance.adminToken): () => Promise<string> {
    const body = Buffer.from(JSON.stringify({ query, variables }));
    return () => this.send("/graphql", body, { authorization: `Bearer ${token}` });
  }

  accepts(
    name: string,
    call: () => Promise<string>,
    answer = /^200 \{"data"(?!.*"errors":\[)/s,
  ): Promise<void> {
    return this.measure(name, call, answer);
  }

  refuses(name: string, call: () => Promise<string>, answer = /TOO_LARGE|^413 /): Promise<void> {
    return this.measure(`  refused: ${name}`, call, answer, REFUSAL_MS);
  }

  /** A wrong answer or too much memory fails the suite, which goes on for as long as the server lives. */
  private async measure(
    name: string,
    call: () => Promise<string>,
    expected: RegExp,
    atMost?: number,
  ): Promise<void> {
    const proc = `/proc/${this.instance.pid}`;
    // This sets the peak back to the present size.
    writeFileSync(`${proc}/clear_refs`, "5");
    const start = performance.now();
    const answer = await call().catch((error: Error) => `${error}`);
    const ms = performance.now() - start;
    const alive = await this.instance.ask("{ viewer { id } }").catch(() => false);
    assert.ok(alive, `The server died of: ${name.trim()}\n${this.instance.output().slice(-2000)}`);
    const peak = Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`${proc}/status`, "utf8"))?.[1]) / 1024;
    const faults = [
      !expected.test(answer) && `WRONG ANSWER: ${answer.slice(0, 300)}`,
      !(peak < CAP_MB) && "OVER THE CAP",
    ];
    if (faults.some(Boolean)) process.exitCode = 1;
    const notes = [...faults, atMost && ms > atMost && `at most ${atMost} ms: MISSED`].filter(Boolean);
    console.log(
      `${name}: ${shown(ms)} ms, peak ${shown(peak)} MB${notes.map((note) => ` (${note})`).join("")}`,
    );
  }
}

export function* spaces(megabytes: number): Generator<Buffer> {
  const piece = Buffer.alloc(MB, " ");
  for (let count = 0; count < megabytes; count++) yield piece;
}
