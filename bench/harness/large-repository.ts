import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { temporaryFolder } from "@dugout/testkit/command";

const REVISIONS = 5;

/** Files of 2 kB in folders of a hundred, each with a few revisions. */
export function repositoryOf(files: number): string {
  const folder = join(temporaryFolder(), "app.git");
  const stream: string[] = [];
  let seed = 1;
  const word = (): string => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed.toString(36);
  };
  for (let revision = 0; revision < REVISIONS; revision++) {
    stream.push("commit refs/heads/main\ncommitter Bench <bench@example.com> 1900000000 +0000\ndata 0\n");
    for (let file = 0; file < files; file++) {
      const text = Array.from({ length: 50 }, () => `export const ${word()} = "${word()} ${word()}";\n`).join(
        "",
      );
      stream.push(`M 644 inline src/${Math.floor(file / 100)}/${file}.ts\ndata ${text.length}\n${text}\n`);
    }
  }
  execFileSync("git", ["init", "-q", "--bare", "-b", "main", folder]);
  execFileSync("git", ["-C", folder, "fast-import", "--quiet"], { input: stream.join("") });
  return folder;
}
