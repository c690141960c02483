import { spawn } from "node:child_process";
import type { Readable, Writable } from "node:stream";
import { endGroup, type Launched, launch } from "./launcher.ts";

export interface ProgramResult {
  /** Null where it was ended, or could not start. */
  code: number | null;
  stdout: Buffer;
  /** The end of it, or why the program did not start or finish. */
  stderr: string;
  /** It wrote more than `maxBytes`, and was ended. */
  cut: boolean;
}

export interface ProgramOptions {
  env: NodeJS.ProcessEnv;
  seconds: number;
  maxBytes?: number | undefined;
  input?: string | Readable | undefined;
  /** Takes the output, which is then neither kept nor limited. */
  output?: Writable | undefined;
  signal?: AbortSignal | undefined;
  onStart?(pid: number): void;
}

/** Runs a program to its end, within limits of time and output. Ending it ends its process group. */
export function runProgram(
  [program = "", ...args]: string[],
  options: ProgramOptions,
): Promise<ProgramResult> {
  const { env, seconds, input, output, maxBytes = 32_000_000, signal } = options;
  if (signal?.aborted)
    return Promise.resolve({ code: null, stdout: Buffer.alloc(0), stderr: "It was stopped.", cut: false });
  return new Promise((resolve) => {
    const ownChild = typeof input === "object" || output;
    const child = ownChild ? spawnHere(program, args, options) : launch(program, args, env, input);
    if (options.onStart) child.on("start", options.onStart);
    const chunks: Buffer[] = [];
    let size = 0;
    let stderr = "";
    let why = "";
    const end = (reason: string): void => {
      if (!why) child.end();
      why ||= reason;
    };
    const stop = (): void => end("It was stopped.");
    const timer = setTimeout(() => end(`It did not finish within ${seconds} seconds.`), seconds * 1000);
    signal?.addEventListener("abort", stop);
    if (output) child.stdout.pipe(output.on("close", stop).on("error", stop), { end: false });
    else
      child.stdout.on("data", (chunk: Buffer) => {
        if (why) return;
        chunks.push(chunk);
        size += chunk.length;
        if (size > maxBytes) end("It wrote too much.");
      });
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      stderr = (stderr + text).slice(-4000);
    });
    child.on("error", (error: NodeJS.ErrnoException) => {
      why = error.code === "ENOENT" ? `The program ${program} is not installed.` : error.message;
    });
    child.on("close", (code: number | null) => {
      clearTimeout(timer);
      output?.off("close", stop);
      signal?.removeEventListener("abort", stop);
      resolve({
        code: why ? null : code,
        stdout: Buffer.concat(chunks),
        stderr: why || stderr.trim(),
        cut: size > maxBytes,
      });
    });
  });
}

/** For a program whose streams are paced. */
function spawnHere(program: string, args: string[], { env, input }: ProgramOptions): Launched {
  const child = spawn(program, args, { env, cwd: "/", detached: true, stdio: "pipe" });
  // A program may end without reading all of it.
  child.stdin.on("error", () => {});
  if (typeof input === "object") input.on("error", () => child.stdin.destroy()).pipe(child.stdin);
  else child.stdin.end(input);
  child.on("spawn", () => child.emit("start", child.pid));
  return Object.assign(child, { end: () => endGroup(child) });
}
