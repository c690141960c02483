import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { type GitOptions, Mirror } from "../forges/mirror.ts";
import type { ProgramResult } from "../sandbox/run-program.ts";
import type { Pack, Packs } from "./packs.ts";

/** These only read the commits that they name. */
const PURE = ["cat-file", "config", "grep", "ls-tree"];
const CONFIG = "[core]\nbare = true\n[gc]\nauto = 0\n";

/**
 * A bare repository that holds the history of some commits, and no other object of `source`. That one has every later
 * commit, and whoever can read its objects can list them.
 */
export class SealedMirror extends Mirror {
  private pack: Pack | undefined;

  constructor(
    folder: string,
    readonly source: Mirror,
    private readonly packs: Packs,
  ) {
    super(folder, source.programs, source.stopping);
  }

  /** Makes it or adds to it. `source` must have the commits of these refs. */
  async fill(refs: Record<string, string>, defaultBranch: string): Promise<void> {
    await mkdir(join(this.folder, "refs"), { recursive: true, mode: 0o700 });
    [this.pack] = await Promise.all([
      this.packs.link(this.source, Object.values(refs), join(this.folder, "objects", "pack")),
      writeFile(join(this.folder, "HEAD"), `ref: refs/heads/${defaultBranch}\n`),
      writeFile(join(this.folder, "config"), CONFIG),
      ...Object.entries(refs).map(([name, commit]) => this.setRef(name, commit)),
    ]);
  }

  /** That of a submodule, whose own mirror is `source`. */
  within(source: Mirror): SealedMirror {
    return new SealedMirror(this.inner(basename(source.folder)).folder, source, this.packs);
  }

  /** What is asked of the run's own commits is the same in each of its replays. */
  override async attempt(args: string[], options: GitOptions = {}): Promise<ProgramResult> {
    const question = JSON.stringify([args, options]);
    const named = question.match(/\b[0-9a-f]{40}\b/g);
    const { answers, commits = [] } = this.pack ?? {};
    if (!PURE.includes(args[0] ?? "") || !named?.every((commit) => commits.includes(commit)))
      return super.attempt(args, options);
    const answer = answers?.get(question) ?? (await super.attempt(args, options));
    if (answer.code !== null) answers?.set(question, answer);
    return answer;
  }

  /** Git never packs the refs here, so they are read and written as files, which spares a process each time. */
  override async refs(): Promise<Map<string, string>> {
    const entries = await readdir(join(this.folder, "refs"), { recursive: true, withFileTypes: true }).catch(
      () => [],
    );
    const paths = entries
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => join(parentPath, name));
    const read = async (path: string): Promise<[string, string]> => [
      path.slice(this.folder.length + 1),
      (await readFile(path, "utf8").catch(() => "")).trim(),
    ];
    return new Map((await Promise.all(paths.map(read))).filter(([, commit]) => commit));
  }

  override async setRef(name: string, commit: string | null): Promise<void> {
    const path = join(this.folder, name);
    if (!commit) return rm(path, { force: true });
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, `${commit}\n`);
  }
}
