import { EventEmitter, once } from "node:events";
import { refuse, type ScratchFile } from "../kernel/index.ts";
import type { UploadedFile } from "./records.ts";

const STORED_AT_ONCE = 256 * 1024;

export type Content = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/**
 * An upload's files, which can be read while they still arrive, so that a fault near the start is refused without
 * waiting for the rest. The upload goes to the disk at its own pace, however slowly it is read.
 */
export class ArrivingFiles {
  readonly files: UploadedFile[] = [];
  /** Rejects if the upload breaks off, or is not as long as it said. Nothing may be written before it has resolved. */
  readonly complete: Promise<void>;
  private readonly arrivals = new EventEmitter().setMaxListeners(0);
  private size = 0;
  private stored = 0;
  private ended = false;
  private unwanted = false;

  constructor(
    private readonly scratch: ScratchFile,
    announced: { name: string; size: number }[],
    content: Content,
    private readonly signal: AbortSignal | undefined,
  ) {
    for (const { name, size } of announced) {
      const start = this.size;
      this.size += size;
      const bytes = (from = 0, to = size): AsyncIterable<Buffer> =>
        this.read(start + from, start + Math.min(to, size));
      this.files.push({ name, size, bytes });
    }
    this.complete = this.receive(content).finally(() => {
      this.ended = true;
      this.arrivals.emit("more");
    });
    // Its failure comes out of whichever read lacks the bytes.
    this.complete.catch(() => {});
  }

  /** What is still to come is read and dropped, since many clients hear a refusal only once they have sent it all. */
  dropRest(): void {
    this.unwanted = true;
  }

  private async receive(content: Content): Promise<void> {
    for await (const bytes of content) {
      if (this.unwanted) continue;
      // The scratch file is closed once the import is refused, which may be in the middle of a write.
      await this.store(bytes).catch((error) => (this.unwanted ? undefined : Promise.reject(error)));
      if (this.scratch.size > this.size && !this.unwanted) break;
    }
    if (this.scratch.size !== this.size)
      refuse("BAD_INPUT", "What was sent is not as long as the files' sizes say. Send the files again.");
    await this.flush();
  }

  private async store(bytes: Uint8Array): Promise<void> {
    await this.scratch.append(bytes);
    // The last bytes wait for the upload's end, so that one which is too long is refused for that, and not as cut off.
    if (this.scratch.size - this.stored >= STORED_AT_ONCE && this.scratch.size < this.size)
      await this.flush();
  }

  private async flush(): Promise<void> {
    await this.scratch.flush();
    this.stored = this.scratch.size;
    this.arrivals.emit("more");
  }

  private async *read(start: number, end: number): AsyncGenerator<Buffer> {
    for (let at = start; at < end; ) {
      while (this.stored <= at) await (this.ended ? this.complete : once(this.arrivals, "more"));
      for await (const chunk of this.scratch.chunks(at, Math.min(end, this.stored))) {
        this.signal?.throwIfAborted();
        at += chunk.length;
        yield chunk;
      }
    }
  }
}
