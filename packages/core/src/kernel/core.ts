import type { Logger } from "pino";
import type { Clock } from "./clock.ts";
import type { Directories } from "./directory/directories.ts";
import type { EventFeeds } from "./live/event-feeds.ts";
import type { Signals } from "./live/signals.ts";
import type { ModelAnswer, ModelCall } from "./model-call.ts";
import type { Reactions } from "./reaction-types.ts";
import type { Database } from "./store/database.ts";
import type { Fork } from "./store/fork.ts";
import type { Credential } from "./store/rows.ts";

/** What one sandbox may use. */
export interface SandboxLimits {
  memoryMb: number;
  /** Threads count too. */
  processes: number;
  /** Of the files that it writes. */
  diskMb: number;
  /** How far its priority lies below the server's. */
  nice: number;
}

export interface Settings {
  dataDir: string;
  /** The folder that a new memory starts from: HQ's prompts and the team templates. */
  starterMemory: string;
  secretKey: string;
  /** A bearer token for the first global admin. */
  adminToken?: string | undefined;
  /** The origin that people use, where the operator has named it. */
  publicUrl?: string | undefined;
  leaseSeconds: number;
  heartbeatSeconds: number;
  maxRules: number;
  /** How long the second reader may take. */
  secondReaderSeconds: number;
  /** For each token or session, on each node. */
  requestsPerSecond: number;
  /** No other process writes to the database, as holds for a private cluster. */
  soleNode: boolean;
  sandboxLimits: SandboxLimits;
  packageCacheMb: number;
  /** Admins are warned when the data directory's disk has less free. */
  diskWarningMb?: number | undefined;
  singleSignOn?: SingleSignOn | undefined;
  /** An SMTP server. It comes with `publicUrl`. */
  mail?: { url: string; from: string } | undefined;
  /** Origins of push services besides those of the browsers' makers. */
  pushServices?: string[] | undefined;
}

/** The company's OpenID Connect provider. */
export interface SingleSignOn {
  issuer: string;
  clientId: string;
  clientSecret: string;
  /** Only addresses there may sign in, and they need no invitation. */
  domains: string[];
  /** Its members are the global admins. */
  adminGroup: string | undefined;
}

/** Everything that the rules of the product need from their surroundings. One for each node. */
export interface Core {
  settings: Settings;
  db: Database;
  /** Present on the core of a replay, whose writes go here and not to the database. */
  fork?: Fork;
  clock: Clock;
  log: Logger;
  signals: Signals;
  directories: Directories;
  feeds: EventFeeds;
  reactions: Reactions;
  /** The runtime provides it. Never call it inside a write, which holds up the project and may run twice. */
  askModel(call: ModelCall): Promise<ModelAnswer>;
  /** In US dollars, by the runtime's table of prices. Null where the model's is not known. */
  priceOf(
    credential: Credential,
    model: string,
    tokens: { input: number; output: number },
  ): Promise<number | null>;
}

/** State that a feature keeps for each node, made at first use. */
export function perNode<T>(create: (core: Core) => T): (core: Core) => T {
  const states = new WeakMap<Core, T>();
  return (core) => {
    if (!states.has(core)) states.set(core, create(core));
    return states.get(core) as T;
  };
}
