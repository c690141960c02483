import { type ChildProcess, spawn } from "node:child_process";
import type { Readable, Writable } from "node:stream";
import { z } from "zod";
import type { Order } from "./supervisor.ts";

const MAX_LINE = 12_000_000;
/** How long past a command's own limit the supervisor may stay silent before the whole sandbox is ended. */
const GRACE_SECONDS = 15;

const report = z.object({
  id: z.number(),
  code: z.number().nullable(),
  ended: z.enum(["timeout", "flood", "sandbox"]).nullable(),
  size: z.number(),
  head: z.string(),
  tail: z.string(),
});

export interface Finished {
  code: number | null;
  /** Why it did not end by itself. */
  ended: z.infer<typeof report>["ended"];
  head: Buffer;
  tail: Buffer;
  /** The bytes between `head` and `tail` that were not kept. */
  dropped: number;
}

/** The server's end of a running sandbox. Whatever comes back from it is treated as the agent's own words. */
export class Supervised {
  readonly gone: Promise<void>;
  alive = true;
  private readonly child: ChildProcess;
  private readonly waiting = new Map<number, (finished: Finished) => void>();
  private orders = 0;
  private hasAnswered = false;
  private unread = "";
  private stderr = "";

  constructor(
    [program = "", ...args]: string[],
    private readonly env: Record<string, string>,
  ) {
    // The supervisor speaks no TLS, and with this variable Node reads every certificate before it starts.
    const { NODE_EXTRA_CA_CERTS: _, ...own } = env;
    this.child = spawn(program, args, {
      env: own,
      cwd: "/",
      stdio: ["pipe", "pipe", "pipe", "pipe", "pipe"],
    });
    for (const stream of this.child.stdio) stream?.on("error", () => {});
    this.child.stdout?.setEncoding("latin1").on("data", (text: string) => this.read(text));
    this.child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      this.stderr = (this.stderr + text).slice(-1000);
    });
    this.gone = new Promise<unknown>((resolve) => {
      this.child
        .on("error", resolve)
        .on("exit", () => this.child.stdio[4]?.destroy())
        .on("close", resolve);
    }).then(() => {
      this.alive = false;
      for (const answer of this.waiting.values()) answer(this.lost());
    });
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  /** The standard input and output of the command that is run `attached`. */
  get attachment(): { input: Writable; output: Readable } {
    return { input: this.child.stdio[3] as Writable, output: this.child.stdio[4] as Readable };
  }

  async run(order: Omit<Order, "id">): Promise<Finished> {
    if (!this.alive) return this.lost();
    const id = ++this.orders;
    const timer = order.seconds
      ? setTimeout(() => this.end(), (order.seconds + GRACE_SECONDS) * 1000)
      : undefined;
    try {
      return await new Promise((resolve) => {
        this.waiting.set(id, resolve);
        this.child.stdin?.write(`${JSON.stringify({ ...order, id, env: { ...this.env, ...order.env } })}\n`);
      });
    } finally {
      clearTimeout(timer);
      this.waiting.delete(id);
    }
  }

  /** On Linux every process of the sandbox dies with this one. On macOS the supervisor first has to end them. */
  async end(): Promise<void> {
    this.child.stdin?.end();
    // Killed while it starts, bubblewrap leaves its child waiting for ever. One that has never answered ends by itself.
    const atOnce = process.platform === "linux" && this.hasAnswered;
    const timer = setTimeout(() => this.child.kill("SIGKILL"), atOnce ? 0 : 2000);
    await this.gone;
    clearTimeout(timer);
  }

  private read(text: string): void {
    this.hasAnswered = true;
    this.unread += text;
    if (this.unread.length > MAX_LINE) this.unread = "";
    if (!text.includes("\n")) return;
    const lines = this.unread.split("\n");
    this.unread = lines.pop() ?? "";
    try {
      for (const line of lines) {
        const { id, code, ended, size, ...kept } = report.parse(JSON.parse(line));
        const [head, tail] = [Buffer.from(kept.head, "base64"), Buffer.from(kept.tail, "base64")];
        this.waiting.get(id)?.({ code, ended, head, tail, dropped: size - head.length - tail.length });
      }
    } catch {
      void this.end();
    }
  }

  private lost(): Finished {
    return {
      code: null,
      ended: "sandbox",
      head: Buffer.from(this.stderr),
      tail: Buffer.alloc(0),
      dropped: 0,
    };
  }
}
