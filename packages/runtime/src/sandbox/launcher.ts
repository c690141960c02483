import { type ChildProcess, spawn } from "node:child_process";
import { EventEmitter } from "node:events";
import { Readable } from "node:stream";

const IDLE_MILLISECONDS = 5000;

/** Git removes its lock files on SIGTERM, and a sandbox dies with the process that started it. Its text is part of `SOURCE`. */
export function endGroup(child: ChildProcess | undefined): void {
  try {
    if (child?.pid) process.kill(-child.pid, "SIGTERM");
  } catch {
    // It has gone by itself.
  }
  child?.stdout?.destroy();
  child?.stderr?.destroy();
}

/** Kept as text because it runs apart from the server's code. It ends when the server lets go of it, or dies. */
const SOURCE = `
const { spawn } = require("node:child_process");
process.on("disconnect", () => process.exit()).on("SIGINT", () => {});
const children = new Map();
process.on("message", ({ id, program, args, env, input }) => {
  if (!program) return (${endGroup})(children.get(id));
  const tell = (event, value) => process.send([id, event, value], () => {});
  const fail = ({ code, message }) => tell("error", { code, message });
  try {
    const child = spawn(program, args, { env, cwd: "/", detached: true });
    children.set(id, child);
    if (child.pid) tell("start", child.pid);
    child.on("error", fail).on("close", (code) => children.delete(id) && tell("close", code));
    child.stdin.on("error", () => {}).end(input);
    for (const name of ["stdout", "stderr"]) child[name].on("data", (bytes) => tell(name, bytes));
  } catch (error) {
    fail(error);
    tell("close", null);
  }
});
`;

/** A program that was started in a process group of its own. It emits "start" with its id, and "error" and "close" as a child process does. */
export interface Launched extends EventEmitter {
  stdout: Readable;
  stderr: Readable;
  /** Signals its group, and waits for no more output. */
  end(): void;
}

type Report = [id: number, event: "start" | "stdout" | "stderr" | "error" | "close", value: never];

/**
 * A small process that starts programs for this one. Starting one copies the map of all its parent's memory, during which
 * a server answers nobody, and Git and sandboxes are started many times for each run.
 */
class Launcher {
  private readonly child: ChildProcess = spawn(process.execPath, ["-e", SOURCE], {
    env: {},
    cwd: "/",
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    serialization: "advanced",
  });
  private readonly running = new Map<number, Launched>();
  private count = 0;
  private idle: NodeJS.Timeout | undefined;

  constructor() {
    this.child.unref();
    this.child.on("message", (report: Report) => this.hear(report));
    for (const event of ["error", "disconnect"]) this.child.on(event, () => this.lost());
  }

  launch(order: object): Launched {
    const id = ++this.count;
    const launched = Object.assign(new EventEmitter(), {
      stdout: new Readable({ read() {} }),
      stderr: new Readable({ read() {} }),
      end: () => void (this.running.has(id) && this.child.send({ id })),
    });
    clearTimeout(this.idle);
    this.child.channel?.ref();
    this.running.set(id, launched);
    this.child.send({ ...order, id });
    return launched;
  }

  private hear([id, event, value]: Report): void {
    const launched = this.running.get(id);
    if (!launched) return;
    if (event === "stdout" || event === "stderr") launched[event].push(value);
    else if (event === "close") this.close(id, launched, value);
    else launched.emit(event, value);
  }

  private close(id: number, launched: Launched, code: number | null): void {
    this.running.delete(id);
    // After the streams have passed on what they hold.
    setImmediate(() => launched.emit("close", code));
    if (this.running.size > 0) return;
    this.child.channel?.unref();
    this.idle = setTimeout(() => this.retire(), IDLE_MILLISECONDS).unref();
  }

  private lost(): void {
    this.retire();
    for (const [id, launched] of this.running) {
      launched.emit("error", new Error("The process that started it has died."));
      this.close(id, launched, null);
    }
  }

  private retire(): void {
    if (current === this) current = undefined;
    if (this.child.connected) this.child.disconnect();
  }
}

let current: Launcher | undefined;

export function launch(program: string, args: string[], env: NodeJS.ProcessEnv, input?: string): Launched {
  current ??= new Launcher();
  return current.launch({ program, args, env, input });
}
