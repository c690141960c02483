import { type GitObject, objectId } from "./objects.ts";
import { Pack } from "./pack.ts";
import { BRANCH } from "./repository.ts";
import { Tree } from "./tree.ts";

/** Below this a delta saves nothing, and Git refuses the very shortest. */
const LEAST_DELTA_BYTES = 1024;

export interface BundledFile {
  oid: string;
  bytes: Buffer;
  executable: boolean;
}

/** A history of its own, made from some of another's commits, as a file that `git clone` takes. */
export class Bundle {
  /** As the last commit leaves them. */
  readonly files = new Map<string, BundledFile>();
  private readonly pack = new Pack();
  private tree = Tree.empty;
  private head: string | null = null;

  /** Takes the author, the times and the message of `original`. A signature would no longer fit, and is left out. */
  commit(original: string, changes: [path: string, file: Omit<BundledFile, "oid"> | null][]): void {
    for (const [path, file] of changes) {
      const earlier = this.files.get(path);
      this.files.delete(path);
      if (!file) continue;
      const oid = objectId("blob", file.bytes);
      const large = earlier && Math.min(earlier.bytes.length, file.bytes.length) >= LEAST_DELTA_BYTES;
      this.pack.add({ oid, type: "blob", bytes: file.bytes, like: large ? earlier : undefined });
      this.files.set(path, { ...file, oid });
    }
    const tree = this.tree.with(changes.map(([path]) => [path, this.files.get(path) ?? null]));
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

  encode(): Buffer {
    const header = `# v2 git bundle\n${this.head} HEAD\n${this.head} ${BRANCH}\n\n`;
    return Buffer.concat([Buffer.from(header), this.pack.encode()]);
  }
}
