import { readSync } from "node:fs";
import { type FileHandle, open, unlink } from "node:fs/promises";
import { join } from "node:path";
import type { Core } from "./core.ts";
import { newId } from "./store/rows.ts";

/** Small enough that parsing one chunk keeps no request waiting. */
const READ_BYTES = 32 * 1024;
const WRITE_BYTES = 256 * 1024;

/** What an import or an export is too large to keep in memory. The file has no name, so a killed server leaves nothing behind. */
export class ScratchFile {
  size = 0;
  private waiting: Uint8Array[] = [];
  private written = 0;

  private constructor(private readonly handle: FileHandle) {}

  static async use<T>(core: Core, work: (file: ScratchFile) => Promise<T>): Promise<T> {
    // Not the temporary folder, which is often held in memory.
    const path = join(core.settings.dataDir, `scratch-${newId()}`);
    const handle = await open(path, "ax+", 0o600);
    try {
      await unlink(path);
      return await work(new ScratchFile(handle));
    } finally {
      await handle.close();
    }
  }

  async append(bytes: Uint8Array): Promise<void> {
    this.waiting.push(bytes);
    this.size += bytes.length;
    if (this.size - this.written >= WRITE_BYTES) await this.flush();
  }

  /** Call before reading. */
  async flush(): Promise<void> {
    await this.handle.appendFile(Buffer.concat(this.waiting.splice(0)));
    this.written = this.size;
  }

  /** For short stretches, where a turn in the thread pool would cost ten times the read. */
  read(start: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    readSync(this.handle.fd, bytes, 0, length, start);
    return bytes;
  }

  async *chunks(start: number, end: number): AsyncGenerator<Buffer> {
    for (let at = start; at < end; at += READ_BYTES) {
      const bytes = Buffer.allocUnsafe(Math.min(READ_BYTES, end - at));
      await this.handle.read(bytes, 0, bytes.length, at);
      yield bytes;
    }
  }
}
