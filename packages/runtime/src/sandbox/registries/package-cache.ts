import { hash, randomUUID } from "node:crypto";
import { type FileHandle, mkdir, open, readdir, rename, rm, stat } from "node:fs/promises";
import type { IncomingHttpHeaders } from "node:http";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { LRUCache } from "lru-cache";

/** An entry's first line: Node takes at most 16 kB of headers, which JSON can double. */
const MAX_HEAD_BYTES = 40_000;
/** A registry gives lists of versions minutes, and packages far longer. Only the long ones are taken at their word. */
const SETTLED_SECONDS = 3600;
/** So that a few huge files do not push out all the rest. */
const LARGEST_SHARE = 1 / 4;

export interface Cached {
  headers: IncomingHttpHeaders;
  /** It can be served without asking the registry. */
  fresh: boolean;
  /** Call one of these two. */
  body(): Readable;
  close(): Promise<void>;
}

/**
 * What registries have answered to this node, for all its tasks. Only the server writes here, and only what it has itself
 * received from the address that it is stored under, so no task can put anything in another's way.
 */
export class PackageCache {
  private index: Promise<LRUCache<string, number>> | undefined;

  constructor(
    private readonly folder: string,
    private readonly mostBytes: number,
    private readonly now: () => Date,
  ) {}

  async find(key: string): Promise<Cached | null> {
    const name = hash("sha256", key);
    let file: FileHandle | undefined;
    try {
      if (!(await this.entries()).get(name)) return null;
      const opened = await open(join(this.folder, name));
      file = opened;
      const { buffer } = await opened.read(Buffer.allocUnsafe(MAX_HEAD_BYTES), 0, MAX_HEAD_BYTES, 0);
      const start = buffer.indexOf("\n") + 1;
      const { headers, freshUntil } = JSON.parse(buffer.toString("utf8", 0, start));
      return {
        headers: { ...headers, "content-length": `${(await opened.stat()).size - start}` },
        fresh: this.now().getTime() < freshUntil,
        body: () => opened.createReadStream({ start }),
        close: () => opened.close(),
      };
    } catch {
      // The folder may be emptied at any time.
      await file?.close();
      return null;
    }
  }

  /** Passes a body on, and keeps it if it arrives whole. A fault of the disk never spoils the download. */
  async *keeping(
    key: string,
    headers: IncomingHttpHeaders,
    body: AsyncIterable<Buffer>,
  ): AsyncGenerator<Buffer> {
    const control = headers["cache-control"] ?? "";
    const seconds = /no-cache/.test(control)
      ? 0
      : Number(/\bmax-age=(\d+)/.exec(control)?.[1] ?? 0) - Number(headers.age ?? 0);
    const settled = seconds >= SETTLED_SECONDS;
    if (/no-store|private/.test(control) || !(settled || headers.etag || headers["last-modified"]))
      return yield* body;

    const partial = join(this.folder, `${randomUUID()}.part`);
    const { "set-cookie": _, ...kept } = headers;
    const head = `${JSON.stringify({ headers: kept, freshUntil: settled ? this.now().getTime() + seconds * 1000 : 0 })}\n`;
    const file = await this.entries()
      .then(() => mkdir(this.folder, { recursive: true, mode: 0o700 }))
      .then(() => open(partial, "wx"))
      .catch(() => null);
    let [size, sound] = [0, file !== null];
    const add = async (bytes: Buffer): Promise<void> => {
      size += bytes.length;
      sound &&=
        size <= this.mostBytes * LARGEST_SHARE &&
        (await file?.appendFile(bytes).then(
          () => true,
          () => false,
        )) === true;
    };
    let whole = false;
    try {
      await add(Buffer.from(head));
      for await (const chunk of body) {
        await add(chunk);
        yield chunk;
      }
      whole = true;
    } finally {
      // The client need not wait for the disk.
      if (file) void this.settle(file, partial, whole && sound ? key : null, size).catch(() => {});
    }
  }

  private async settle(file: FileHandle, partial: string, key: string | null, size: number): Promise<void> {
    try {
      if (key === null) return;
      // Otherwise a power cut could leave half a package under a whole one's name.
      await file.datasync();
      const name = hash("sha256", key);
      await rename(partial, join(this.folder, name));
      (await this.entries()).set(name, size);
    } finally {
      await file.close();
      await rm(partial, { force: true });
    }
  }

  /** Sizes by name. What was used longest ago is removed first. */
  private entries(): Promise<LRUCache<string, number>> {
    const remove = (name: string): void => void rm(join(this.folder, name), { force: true }).catch(() => {});
    const load = async (): Promise<LRUCache<string, number>> => {
      const entries = new LRUCache<string, number>({
        maxSize: this.mostBytes,
        sizeCalculation: (size) => Math.ceil(size / 4096) * 4096,
        dispose: (_, name, reason) => reason === "evict" && remove(name),
      });
      const found = [];
      for (const name of await readdir(this.folder).catch(() => [])) {
        const file = name.endsWith(".part") ? null : await stat(join(this.folder, name)).catch(() => null);
        if (file?.size && file.size <= this.mostBytes * LARGEST_SHARE)
          found.push({ name, size: file.size, used: file.atimeMs });
        else remove(name);
      }
      for (const { name, size } of found.sort((a, b) => a.used - b.used)) entries.set(name, size);
      return entries;
    };
    this.index ??= load();
    return this.index;
  }
}
