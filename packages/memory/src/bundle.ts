import { createHash } from "node:crypto";
import { type GitObject, objectId } from "./objects.ts";
import { Pack } from "./pack.ts";
import { BRANCH } from "./repository.ts";
import { Tree, type TreeEdit } from "./tree.ts";

/** Below this a delta saves nothing, and Git refuses the very shortest. */
const LEAST_DELTA_BYTES = 1024;
const REMEMBERED_BYTES = 16 * 2 ** 20;
const CHECKSUM_BYTES = 20;

/**
 * A history of its own, made from some of another's commits, as a file that `git clone` takes. It does not keep its
 * objects: the caller takes them as they are made, and gives them back to `encode`.
 */
export class Bundle {
  private readonly pack = new Pack();
  private readonly edits: TreeEdit[] = [];
  /** The last versions of some files, of which their next can be a delta. */
  private readonly recent = new Map<string, { oid: string; bytes: Buffer }>();
  private remembered = 0;
  private tree = Tree.empty;
  private head: string | null = null;

  /** Writes or deletes a file in the next commit. */
  change(path: string, file: { bytes: Buffer; executable: boolean } | null): void {
    if (!file) return void this.edits.push([path, null]);
    const { bytes, executable } = file;
    const [oid, earlier] = [objectId("blob", bytes), this.recent.get(path)];
    this.edits.push([path, { oid, executable }]);
    const large = bytes.length >= LEAST_DELTA_BYTES;
    this.pack.add({ oid, type: "blob", bytes, like: large ? earlier : undefined });
    if (!large) return;
    this.remembered += bytes.length - (earlier?.bytes.length ?? 0);
    if (this.remembered > REMEMBERED_BYTES) {
      this.recent.clear();
      this.remembered = bytes.length;
    }
    this.recent.set(path, { oid, bytes });
  }

  /** Takes the author, the times and the message of `original`. A signature would no longer fit, and is left out. */
  commit(original: string): void {
    const tree = this.tree.with(this.edits.splice(0));
    const folders: GitObject[] = [...tree.objectsSince(this.tree)];
    for (const folder of folders)
      this.pack.add(folder.bytes.length > 0 ? folder : { ...folder, like: undefined });
    this.tree = tree;

    const end = original.indexOf("\n\n");
    const people = original
      .slice(0, end)
      .split("\n")
      .filter((line) => /^(author|committer) /.test(line));
    const headers = [`tree ${tree.oid}`, ...(this.head ? [`parent ${this.head}`] : []), ...people];
    const bytes = Buffer.from(headers.join("\n") + original.slice(end));
    this.head = objectId("commit", bytes);
    this.pack.add({ oid: this.head, type: "commit", bytes });
  }

  take(): Buffer {
    return this.pack.take();
  }

  /** The file, given all that `take` has returned. */
  encode(size: number, taken: AsyncIterable<Buffer>): { size: number; chunks: AsyncIterable<Buffer> } {
    const refs = Buffer.from(`# v2 git bundle\n${this.head} HEAD\n${this.head} ${BRANCH}\n\n`);
    const header = this.pack.header();
    async function* chunks(): AsyncGenerator<Buffer> {
      const checksum = createHash("sha1").update(header);
      yield Buffer.concat([refs, header]);
      for await (const chunk of taken) {
        checksum.update(chunk);
        yield chunk;
      }
      yield checksum.digest();
    }
    return { size: refs.length + header.length + size + CHECKSUM_BYTES, chunks: chunks() };
  }
}
