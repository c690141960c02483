import { z } from "zod";
import {
  type Caller,
  type Core,
  globalOperation,
  isDue,
  newId,
  operation,
  permitGlobalAdmin,
  type Row,
  refuse,
  seal,
  secondsAfter,
  write,
} from "../kernel/index.ts";
import { commitsByOid, headOf, replicaOf } from "../memory/index.ts";
import { causeOf } from "./cause-of.ts";
import { type MirrorTarget, machineOf } from "./machine.ts";
import { isSamePlace, parseAddress, repositoryFields } from "./repository-input.ts";

type MemoryMirror = Row<"MemoryMirror">;

const FIRST_PAUSE = 30;
/** As long as a push may take. */
const LONGEST_PAUSE = 900;

const { url, username, token, defaultBranch: branch } = repositoryFields;

/** For global admins, since the memory holds every project. */
export function findMemoryMirror({ core, viewer }: Caller): Promise<MemoryMirror | null> {
  permitGlobalAdmin(viewer);
  return core.db.prisma.memoryMirror.findFirst();
}

export async function commitsBehind(core: Core, { pushedOid }: MemoryMirror): Promise<number> {
  const pushed = pushedOid ? (await commitsByOid(core, [pushedOid])).get(pushedOid) : undefined;
  return (await headOf(core)).number - (pushed?.number ?? 0);
}

/** Stores nothing unless the remote would take the memory on that branch. */
export const setMemoryMirror = operation(
  z.object({ url, branch, username, token }),
  async (caller, input): Promise<MemoryMirror> => {
    const { core, viewer } = caller;
    const stored = await findMemoryMirror(caller);
    const address = parseAddress(input.url);
    if ((await core.db.prisma.codeRepository.findMany()).some((each) => isSamePlace(each.url, address.url)))
      refuse(
        "CONFLICT",
        "Agents work in this repository, and must not read the whole memory. Give it one of its own.",
      );
    // A stored token is never sent to a host that it was not given for.
    const same =
      stored && parseAddress(stored.url).site?.origin === address.site?.origin ? stored : undefined;
    const given = input.token || address.password;
    const target: MirrorTarget = {
      url: address.url,
      branch: input.branch ?? "main",
      username:
        input.username === undefined ? (address.username ?? same?.username ?? null) : input.username || null,
      sealedToken: given ? seal(core, given) : input.token === undefined ? (same?.sealedToken ?? null) : null,
    };
    await push(core, target, true);

    return write(caller, viewer.directory.hq.id, async (draft) => {
      permitGlobalAdmin(caller.viewer);
      const state = { pushedOid: null, pushedAt: null, problem: null, failures: 0, notBefore: draft.now };
      const [current] = await draft.findStored("MemoryMirror", {});
      draft.signal("workspaces");
      return current
        ? draft.update("MemoryMirror", current, { ...target, ...state })
        : draft.insert("MemoryMirror", { id: newId(), ...target, ...state });
    });
  },
);

/** The remote is left as it is. */
export const removeMemoryMirror = globalOperation({
  input: z.object({}),
  async handle(draft): Promise<boolean> {
    const [current] = await draft.findStored("MemoryMirror", {});
    if (current) draft.delete("MemoryMirror", current);
    return current !== undefined;
  },
});

/** Pushes now, whatever pause a failure has brought. A failure is in the answer's `problem`. */
export const pushMemoryMirror = operation(z.object({}), async (caller): Promise<MemoryMirror | null> => {
  const mirror = await findMemoryMirror(caller);
  if (!mirror) refuse("CONFLICT", "The memory has no mirror. Set one with setMemoryMirror.");
  await pushAndRecord(caller.core, mirror);
  return findMemoryMirror(caller);
});

export async function sweepMemoryMirror(core: Core): Promise<void> {
  const { memoryMirror } = core.db.prisma;
  const [mirror, now] = [await memoryMirror.findFirst(), core.clock.now()];
  if (!mirror || !isDue(mirror.notBefore, now, LONGEST_PAUSE)) return;
  if (!mirror.problem && mirror.pushedOid === (await headOf(core)).oid) return;
  const { count } = await memoryMirror.updateMany({
    where: { id: mirror.id, notBefore: mirror.notBefore },
    data: { notBefore: secondsAfter(now, LONGEST_PAUSE) },
  });
  if (count > 0) await pushAndRecord(core, mirror);
}

/** What it records decides nothing, so it takes no turn. It is dropped if the mirror has been changed meanwhile. */
async function pushAndRecord(core: Core, mirror: MemoryMirror): Promise<void> {
  const { id, url, branch, sealedToken, failures } = mirror;
  const start = core.clock.now();
  const data = await push(core, mirror, false).then(
    (pushedOid) => ({ pushedOid, pushedAt: core.clock.now(), problem: null, failures: 0, notBefore: start }),
    (error) => ({
      problem: causeOf(error),
      failures: failures + 1,
      notBefore: secondsAfter(start, Math.min(FIRST_PAUSE * 2 ** failures, LONGEST_PAUSE)),
    }),
  );
  await core.db.prisma.memoryMirror.updateMany({ where: { id, url, branch, sealedToken }, data });
}

async function push(core: Core, target: MirrorTarget, trial: boolean): Promise<string> {
  const { repository, head } = await replicaOf(core).current();
  await (await machineOf(core)).pushMemory(repository.gitdir, head.oid, target, trial);
  return head.oid;
}
