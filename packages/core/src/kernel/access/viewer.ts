import type { Core } from "../core.ts";
import type { Directory } from "../directory/directory.ts";
import type { Actor, Run, Runner, Token } from "../store/rows.ts";

export interface Viewer {
  actor: Actor;
  /** The run whose token this is, as it was when the token was checked. */
  run: Run | null;
  /** The stored token that they sent, which may allow less than they could do. */
  token?: Token | undefined;
  /** The runner whose token this is. `actor` is then its owner, without any of their rights. */
  runner?: Runner;
  /** Of a person in a browser. */
  sessionId?: string;
  /** No older than the request. */
  directory: Directory;
  /** Checks the same proof of identity against a newer directory. Refuses where it has ended. */
  recheck(directory: Directory): Promise<Viewer>;
}

/** Who asks, and of which node. A write that changes the directory renews `viewer`. */
export interface Caller {
  core: Core;
  viewer: Viewer;
  /** The request came from the server's own machine, and through no proxy. */
  local?: boolean;
}
