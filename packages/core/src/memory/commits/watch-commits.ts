import { type Caller, findProject, perNode, subscription } from "../../kernel/index.ts";
import { headOf, pointOf, resolveOid } from "../files/snapshots.ts";
import type { Commit } from "./commits.ts";

const BATCH = 100;

/** Subscribers that one signal has woken at the same commit share one read. */
const readsOf = perNode(() => new Map<string, Promise<Commit[]>>());

/** Each commit of a project from now on, or from the one after `after`, in order. */
export async function watchCommits(
  caller: Caller,
  key: string,
  after?: string | null,
): Promise<AsyncIterableIterator<Commit>> {
  const { core } = caller;
  const project = findProject(caller.viewer, key);
  let { number } = await (after == null ? headOf(core) : pointOf(core, await resolveOid(caller, after)));
  const read = (): Promise<Commit[]> => {
    const [reads, id, from] = [readsOf(core), `${project.id} ${number}`, number];
    // A read is shared only until it is sent, since a later commit would be missing from its answer.
    const send = async (): Promise<Commit[]> => {
      await new Promise(setImmediate);
      reads.delete(id);
      return core.db.prisma.commit.findMany({
        where: { projectId: project.id, number: { gt: from } },
        omit: { object: true },
        orderBy: { number: "asc" },
        take: BATCH,
      });
    };
    if (!reads.has(id)) reads.set(id, send());
    return reads.get(id) as Promise<Commit[]>;
  };

  return subscription(
    caller,
    (viewer) => findProject(viewer, key),
    async function* (watch) {
      watch.listen(`commits:${project.id}`);
      do {
        const commits = await read();
        yield* commits;
        number = commits.at(-1)?.number ?? number;
        if (commits.length === BATCH) watch.notify();
      } while (await watch.next());
    },
  );
}
