import { blankTask, sectionsFor } from "../../../board/index.ts";
import {
  type Actor,
  type Core,
  type Credential,
  Directory,
  type ForkedCore,
  type Run,
  type Task,
  wholeTable,
  write,
} from "../../../kernel/index.ts";
import { headOf, pinHead } from "../../../memory/index.ts";
import { type BegunRun, grantLease } from "../../../runs/index.ts";
import {
  defaultHosts,
  type Grants,
  grantsOf,
  hasWorkspace,
  parseHost,
  repositoriesOf,
} from "../../../workspaces/index.ts";
import type { Scene } from "../scene.ts";
import { memoryUnder, type Setup } from "../setup.ts";
import { boardThen, reachOf } from "./board-then.ts";
import { memoryViews } from "./memory-then.ts";

/** A run at its start, in a fork that holds nothing later. Its token is good only there. */
export interface RunThen extends BegunRun {
  core: ForkedCore;
  task: Task;
  grants: Grants;
}

export interface Player {
  credential: Credential;
  model: string;
}

/** Without a player, no agent is to run in it. */
export async function runThen(
  core: Core,
  scene: Scene,
  setup: Setup,
  player: Player | null,
): Promise<RunThen> {
  const { run } = scene;
  const time = run.startedAt as Date;
  const directory = directoryThen(await core.directories.current(), run, player);
  const projects = reachOf(directory, run).map((id) => directory.project(id));
  const [{ memory, original, given, systemPrompt }, head, grants] = await Promise.all([
    memoryUnder(core, directory, setup, run),
    headOf(core),
    replayGrants(core, directory.actor(run.agentId), run),
  ]);

  const moment = { projectId: run.projectId, seq: run.wokenTo as number, time };
  const forked = await boardThen(core, directory, moment, (cut, forked) => {
    const { tables, functions } = memoryViews({ core, cut, forked, memory, head, original, given, projects });
    return { tables: { ...tables, SetupCommand: () => wholeTable("SetupCommand") }, functions };
  });
  const { fork } = forked;
  const point = { number: memory.number, oid: memory.oid };
  pinHead(forked, {
    ...memory,
    newest: new Map(projects.map(({ id }) => [id, point])),
    stillSince: point.number,
  });

  const stored = await forked.db.prisma.task.findUniqueOrThrow({ where: { id: run.taskId as string } });
  fork.put("Task", { ...blankTask(), ...stored, ...scene.task });
  fork.put("Grant", grants);
  fork.put("RunMemory", { id: run.id, promptId: "", base: memory.oid, seenChangeSeq: moment.seq });
  if (player) fork.put("Credential", player.credential);
  const unspent = { inputTokens: 0, cachedTokens: 0, outputTokens: 0, cost: null, note: null, error: null };
  const begun: Run = {
    ...run,
    ...unspent,
    status: "RUNNING",
    endedAt: null,
    progressed: false,
    credentialId: player?.credential.id ?? null,
    model: player?.model ?? null,
  };
  fork.put("Run", begun);

  // The workspace is described anew, since a replay's has other hosts and secrets.
  const [briefing = ""] = scene.briefing.split(`\n\n${sectionsFor(core, run).section("workspace")}\n`);
  forked.reactions = {
    ...core.reactions,
    briefings: { ...core.reactions.briefings, WORK: async () => briefing },
  };
  // Time goes on from then, so that what the agent writes does not show how late it is.
  const since = core.clock.now().getTime() - time.getTime();
  forked.clock = { now: () => new Date(core.clock.now().getTime() - since) };

  const { token, task } = await write(forked, run.projectId, async (draft) => ({
    token: grantLease(draft, begun),
    task: await draft.task(stored.id),
  }));
  return { core: forked, run: begun, task, token, systemPrompt, grants };
}

/** Without those who came later, and without webhooks. */
function directoryThen({ version, rows }: Directory, run: Run, player: Player | null): Directory {
  // Ids sort by age, which decides within one instant.
  const wasThere = ({ id, createdAt }: { id: string; createdAt: Date }): boolean =>
    (createdAt.getTime() - (run.startedAt as Date).getTime() || (id < run.id ? -1 : 1)) < 0;
  const actors = rows.actors.map((actor): Actor => {
    if (actor.id === run.agentId) {
      const runtime = actor.runtime === "ACP" ? "ACP" : "MODEL";
      return {
        ...actor,
        runtime,
        runnerId: null,
        paused: false,
        costLevel: "AMPLE",
        credentialId: player?.credential.id ?? null,
      };
    }
    // Retired and not left out, since a handle on the thread may now be theirs.
    return wasThere(actor) ? actor : { ...actor, retiredAt: actor.createdAt };
  });
  return new Directory(version, {
    ...rows,
    projects: rows.projects.filter((project) => wasThere(project) || project.id === run.projectId),
    actors,
    credentials: [
      ...rows.credentials.filter(({ id }) => id !== player?.credential.id),
      ...(player ? [{ ...player.credential, fallbackId: null }] : []),
    ],
    labels: rows.labels.filter(({ id }) => id < run.id),
    webhooks: [],
  });
}

/** Only the package registries, unless an admin allows more. Never the hosts that have the later code or board. */
async function replayGrants(core: Core, agent: Actor, { projectId }: Run): Promise<Grants> {
  const grants = await grantsOf(core, agent);
  const workspace = await hasWorkspace(core, agent, grants);
  if (!grants.inTrials) {
    const hosts = grants.hosts.filter((host) => defaultHosts.includes(host));
    return { ...grants, workspace, hosts, downloadOnlyHosts: defaultHosts, secrets: {}, mcpServers: [] };
  }
  const repositories = await repositoriesOf(core, [projectId]);
  const addresses = [...repositories.flatMap(({ url, apiUrl }) => [url, apiUrl]), core.settings.publicUrl];
  const barred = addresses.flatMap(
    (url) => /^(?:\w+:\/\/)?(?:[^@/]*@)?(\[[^\]]*\]|[^:/]+)/.exec(url ?? "")?.[1] ?? [],
  );
  const isBarred = (granted: string): boolean => {
    const host = parseHost(granted)?.host.replace(/^\*\./, "") ?? "";
    const within = (inner: string, outer: string): boolean => `.${inner}`.endsWith(`.${outer}`);
    return barred.some((each) => {
      const name = parseHost(each)?.host ?? "";
      return within(host, name) || (granted.startsWith("*.") && within(name, host));
    });
  };
  return { ...grants, workspace, hosts: grants.hosts.filter((host) => !isBarred(host)) };
}
