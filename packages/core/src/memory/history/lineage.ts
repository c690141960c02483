import type { FileChange } from "@dugout/memory";
import type { Caller, Core } from "../../kernel/index.ts";
import {
  agentFolderOf,
  placeOf,
  projectFolder,
  refuseFile,
  tidyPath,
  visibleProjectAt,
} from "../files/layout.ts";
import { findFile } from "../files/read-files.ts";
import { pointOf, resolveOid } from "../files/snapshots.ts";
import { movesAfter, type StoredMove } from "../sql.ts";

/** Later than every commit. */
const NOW = 2 ** 31 - 1;
const OFF_ROSTER = "off the roster/";

/** Where a file or a folder lay from one commit up to another, both included. */
export interface Stay {
  path: string;
  from: number;
  upTo: number;
  /** The times of those commits. Null where the stay has no beginning or no end. */
  began: Date | null;
  ended: Date | null;
}

export interface Whereabouts {
  /** For a retired agent's file, the last that it had. Another agent's file may be there now. */
  path: string;
  retiredAgentId: string | null;
}

type Move = StoredMove & { from: string; to: string };

/**
 * Which paths of a project have meant the same file or agent. A path alone does not say: a file may be moved and
 * another put in its place, and a handle may pass to another agent. It is read off the commits, so nothing else is stored.
 *
 * Hiring, renaming and retiring each move an agent's whole folder. While it is off the roster, that folder is an
 * imaginary one named after the agent's id.
 */
export class Lineage {
  private constructor(private readonly moves: Move[]) {}

  /** Of the project that `path` is in. With `after`, it knows only what happened since that commit. */
  static async of(core: Core, path: string, after = 0): Promise<Lineage> {
    const key = path.split("/")[1] ?? "";
    const stored = await core.db.query(
      movesAfter({ folder: projectFolder({ key }), key: key.toUpperCase(), after }),
    );
    return new Lineage(
      stored.map((move) => {
        const place = (file: string | null): string =>
          (move.agentId ? agentFolderOf(file ?? "") : file) ?? offRoster(move.agentId);
        return { ...move, from: place(move.from), to: place(move.to) };
      }),
    );
  }

  /**
   * Where the file that was at `path` in the commit `number` is now, or was in the commit `upTo`. One that did not
   * exist then, such as a proposed rule, goes along with its agent, but not with another file that had its path.
   */
  follow(path: string, number: number, { existed = true, upTo = NOW } = {}): Whereabouts {
    let place = path;
    let found: Whereabouts = { path, retiredAgentId: null };
    for (const move of this.moves) {
      if (
        move.number <= number ||
        move.number > upTo ||
        !(existed || move.agentId) ||
        !takes(move, "from", place)
      )
        continue;
      place = move.to + place.slice(move.from.length);
      const retired = move.to === offRoster(move.agentId);
      found = retired
        ? { path: found.path, retiredAgentId: move.agentId }
        : { path: place, retiredAgentId: null };
    }
    return found;
  }

  /** The path that the file now at `path` had in the commit `number`. Null if it cannot have existed then. */
  pathIn(number: number, path: string): string | null {
    const stay = this.staysOf(path).find(({ from }) => from <= number);
    return stay && !stay.path.startsWith(OFF_ROSTER) ? stay.path : null;
  }

  /** Where the file or folder at `path` has lain, newest first. For a path that is empty now, whatever was there last. */
  staysOf(path: string, upTo = NOW): Stay[] {
    const stays: Stay[] = [];
    let stay: Stay = { path, from: 0, upTo, began: null, ended: null };
    for (const move of this.moves.toReversed()) {
      if (move.number > upTo) continue;
      if (takes(move, "to", stay.path)) {
        stays.push({ ...stay, from: move.number, began: move.at });
        stay = {
          ...stay,
          path: move.from + stay.path.slice(move.to.length),
          upTo: move.number,
          ended: move.at,
        };
      } else if (
        move.from === stay.path &&
        !move.agentId &&
        (stays.length > 0 || (move.reusedIn ?? Infinity) <= upTo)
      ) {
        // What was at this path before is another file, which has moved away.
        return [...stays, { ...stay, from: move.number + 1, began: move.at }];
      }
    }
    return [...stays, stay];
  }
}

/** Each path's lineage, with one read for each project. */
export async function lineagesOf(core: Core, paths: readonly string[]): Promise<(path: string) => Lineage> {
  const projectOf = (path: string): string => path.split("/", 2).join("/");
  const lineages = new Map<string, Lineage>();
  for (const folder of new Set(paths.map(projectOf))) lineages.set(folder, await Lineage.of(core, folder));
  return (path) => lineages.get(projectOf(path)) as Lineage;
}

/** Changes of the files as they were in the commit `number`, at the paths that those files have now. */
export async function atPresentPaths(
  core: Core,
  changes: FileChange[],
  number: number,
): Promise<FileChange[]> {
  if (!changes[0]) return [];
  const lineage = await Lineage.of(core, changes[0].path, number);
  return changes.flatMap((change) => {
    const found = lineage.follow(change.path, number, { existed: change.before !== null });
    // A retired agent's files are gone already.
    return found.retiredAgentId && !change.after ? [] : [{ ...change, path: pathOnRoster(found) }];
  });
}

export function pathOnRoster({ path, retiredAgentId }: Whereabouts): string {
  if (!retiredAgentId) return path;
  const owner = `@${placeOf(path).handle}`;
  refuseFile(
    path,
    `belongs to the ${owner} who has been retired since. Rehire that agent first, or leave this change.`,
  );
}

/** For a caller: the path now of the file that was at `path` in the commit `at`. Null if its agent is retired. */
export async function presentPath(caller: Caller, typed: string, at: string): Promise<string | null> {
  const file = await findFile(caller, typed, at);
  const path = file?.path ?? tidyPath(typed);
  const { number } = file?.at ?? (await pointOf(caller.core, await resolveOid(caller, at)));
  visibleProjectAt(caller.viewer, path);
  const found = (await Lineage.of(caller.core, path, number)).follow(path, number, {
    existed: file !== null,
  });
  return found.retiredAgentId ? null : found.path;
}

function offRoster(agentId: string | null): string {
  return OFF_ROSTER + agentId;
}

function takes(move: Move, side: "from" | "to", path: string): boolean {
  return path === move[side] || (move.agentId !== null && path.startsWith(`${move[side]}/`));
}
