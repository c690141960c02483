import { runGit } from "@dugout/memory";

const MAIN = "main";

/** A bare Git repository in a folder, which stands where a team's remote would. */
export class CodeRepository {
  readonly folder: string;
  private readonly branches = new Set<string>();

  constructor(folder: string) {
    this.folder = folder;
  }

  async create(files: Record<string, string>): Promise<void> {
    await this.git(["init", "--bare", `--initial-branch=${MAIN}`]);
    await this.commit(MAIN, "owner", "Start the project", files);
  }

  /** A branch that is new starts from `MAIN`. */
  async commit(
    branch: string,
    author: string,
    message: string,
    files: Record<string, string>,
  ): Promise<void> {
    const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}`;
    const parent = [branch, MAIN].find((name) => this.branches.has(name));
    const lines = [
      `commit refs/heads/${branch}`,
      `committer ${author} <${author}@dugout.invalid> now`,
      data(message),
      ...(parent ? [`from refs/heads/${parent}^0`] : []),
      ...Object.entries(files).flatMap(([path, text]) => [`M 100644 inline ${path}`, data(text)]),
    ];
    await this.git(["fast-import", "--quiet", "--date-format=now"], [`${lines.join("\n")}\n`]);
    this.branches.add(branch);
  }

  private git(args: string[], input?: string[]): Promise<Buffer> {
    return runGit(args, { program: "git", gitdir: this.folder, input });
  }
}
