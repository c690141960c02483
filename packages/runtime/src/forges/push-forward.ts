import { refuse } from "@dugout/core/kernel";
import type { MirrorTarget } from "@dugout/core/workspaces";
import { ASK_SECONDS, signedIn, TRANSFER_SECONDS } from "./git-remote.ts";
import { gitsWords, type Mirror } from "./mirror.ts";
import { adviceFor } from "./remote-advice.ts";

/** Never forced, so whatever somebody else has put on the branch stays. A `trial` sends nothing. */
export async function pushForward(
  source: Mirror,
  commit: string,
  target: MirrorTarget & { token: string | null; trial: boolean },
): Promise<void> {
  const { url, branch, token, trial } = target;
  const push = [
    "push",
    "--porcelain",
    ...(trial ? ["--dry-run"] : []),
    "--",
    url,
    `${commit}:refs/heads/${branch}`,
  ];
  const { code, stdout, stderr } = await source.outside([`--git-dir=${source.folder}`, ...push], {
    seconds: trial ? ASK_SECONDS : TRANSFER_SECONDS,
    ...signedIn(target, token),
  });
  if (code === 0) return;
  const rejection = /^!\t.*\t\[.*?\] \((.*)\)$/m.exec(stdout.toString())?.[1];
  if (rejection === "fetch first" || rejection === "non-fast-forward")
    refuse(
      "CONFLICT",
      `The branch ${branch} there has commits that the memory lacks, and Dugout never overwrites any. Choose another branch, or rename or delete that one.`,
    );
  const said = `${stderr}\n${rejection ?? ""}`;
  const words = gitsWords(token ? said.replaceAll(token, "***") : said) || "it gave no answer in time";
  if (rejection)
    refuse("UNAVAILABLE", `The remote rejected the push: ${words}. Mend its rules for ${branch}.`);
  refuse(
    "UNAVAILABLE",
    `The mirror cannot be reached: ${words}. ${adviceFor(words).replace("the project", "the mirror")}`,
  );
}
