import { basename } from "node:path";
import type { Core, Review, ReviewChangeKind, Task } from "@dugout/core/kernel";
import { changesOf, commitsByOid, placeOf, proposedChanges } from "@dugout/core/memory";
import { readText } from "@dugout/memory";
import type { Change, Submitted } from "./mark.ts";
import { DOCUMENT, ROSTER } from "./thread.ts";

const WRITING: ReviewChangeKind[] = ["ADD", "REWORD", "MERGE"];

/** What the Coach submitted on a task, whether the server applied it or made it a proposal. */
export async function readReview(core: Core, task: Task): Promise<Submitted | null> {
  const review = await core.db.prisma.review.findFirst({
    where: { taskId: task.id },
    include: { changes: { orderBy: { id: "asc" } } },
  });
  if (!review) return null;
  const directory = await core.directories.known();
  // The server clears a mark by itself, as a consequence of a credit.
  const own = review.changes.filter(({ kind }) => kind !== "UNMARK");
  const rules = own.map(({ kind, agentId, text, path, mergedFrom, proposalId }): Change => {
    const paths = kind === "ADD" ? [] : kind === "MERGE" ? mergedFrom : [path];
    return {
      kind: kind.toLowerCase(),
      to: agentId ? directory.actor(agentId).handle : ROSTER,
      text: WRITING.includes(kind) ? text : null,
      rules: paths.map((each) => basename(each, ".md")),
      proposed: proposalId !== null,
    };
  });
  const summary = await core.db.prisma.entry.findUniqueOrThrow({ where: { id: review.summaryId } });
  return {
    summary: summary.body,
    alert: review.alert,
    changes: [...rules, ...(await documentsOf(core, review))],
  };
}

async function documentsOf(core: Core, { commitOid, proposalIds }: Review): Promise<Change[]> {
  const commits = await commitsByOid(core, commitOid ? [commitOid] : []);
  const numbers = [...commits.values()].map(({ number }) => number);
  const applied = (await changesOf(core, numbers)).flat();
  const waiting = (await proposedChanges(core, proposalIds)).flat();
  return [...applied, ...waiting]
    .filter(({ path }) => placeOf(path).kind !== "RULE")
    .map((file) => ({
      kind: "write",
      to: DOCUMENT,
      text: (file.after && readText(file.after.bytes)) ?? "",
      rules: [],
      proposed: waiting.includes(file),
    }));
}
