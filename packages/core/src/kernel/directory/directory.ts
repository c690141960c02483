import type {
  Actor,
  Credential,
  Label,
  Membership,
  Project,
  Role,
  Runner,
  Token,
  Webhook,
} from "../store/rows.ts";
import { plainHandle } from "../text.ts";
import { runnerDisconnection } from "./runners.ts";

export const HQ_KEY = "HQ";

export interface DirectoryRows {
  projects: Project[];
  actors: Actor[];
  memberships: Membership[];
  tokens: Token[];
  credentials: Credential[];
  webhooks: Webhook[];
  labels: Label[];
  runners: Runner[];
}

/** Projects, people, agents, roles, tokens and credentials as of one version. Every list is oldest first. */
export class Directory {
  readonly projects: ReadonlyMap<string, Project>;
  readonly actors: ReadonlyMap<string, Actor>;
  readonly credentials: ReadonlyMap<string, Credential>;
  readonly labels: ReadonlyMap<string, Label>;
  readonly runners: ReadonlyMap<string, Runner>;
  /** By hash. */
  readonly tokens: ReadonlyMap<string, Token>;
  private readonly projectsByKey: Map<string, Project>;
  private readonly actorsByHandle: Map<string, Actor>;
  private readonly memberships: Map<string, Membership>;
  private readonly tokensByHolder: Map<string, Token>;

  constructor(
    readonly version: number,
    readonly rows: DirectoryRows,
    /** Where it is known how it differs from the one before: each changed row, both as it was and as it is. */
    readonly changes?: { since: number; rows: Partial<DirectoryRows> },
  ) {
    for (const row of Object.values(changes?.rows ?? rows).flat()) Object.freeze(row);
    this.projects = indexOf(rows.projects, byId);
    this.actors = indexOf(rows.actors, byId);
    this.credentials = indexOf(rows.credentials, byId);
    this.labels = indexOf(rows.labels, byId);
    this.runners = indexOf(rows.runners, byId);
    this.tokens = indexOf(rows.tokens, byHash);
    this.projectsByKey = indexOf(rows.projects, byKey);
    this.actorsByHandle = indexOf(rows.actors, activeByHandle);
    this.memberships = indexOf(rows.memberships, byPlace);
    this.tokensByHolder = indexOf(rows.tokens, unexpiredByHolder);
  }

  /** For an id that a stored row holds. */
  project(id: string): Project {
    return present(this.projects.get(id), `project ${id}`);
  }

  /** For an id that a stored row holds. Retired actors are found too. */
  actor(id: string): Actor {
    return present(this.actors.get(id), `actor ${id}`);
  }

  projectByKey(key: string): Project | undefined {
    return this.projectsByKey.get(key.trim().toUpperCase());
  }

  get hq(): Project {
    return present(this.projectByKey(HQ_KEY), "HQ");
  }

  get ceo(): Actor {
    return present(this.rosterAgent(this.hq, "ceo"), "the CEO");
  }

  get coach(): Actor {
    return present(this.rosterAgent(this.hq, "coach"), "the Coach");
  }

  captain(project: Project): Actor {
    return this.rosterAgent(project, "captain") ?? this.ceo;
  }

  /** The Captain by default. A Captain, the CEO and the Coach have none. */
  managerOf(agent: Actor): Actor | undefined {
    if (!agent.projectId || agent.projectId === this.hq.id || agent.handle === "captain") return undefined;
    const named = this.actors.get(agent.managerId ?? "");
    return named && !named.retiredAt ? named : this.captain(this.project(agent.projectId));
  }

  roster(project: Project): Actor[] {
    return this.rows.actors.filter((actor) => actor.projectId === project.id && !actor.retiredAt);
  }

  rosterAgent(project: Project, handle: string): Actor | undefined {
    return this.actorsByHandle.get(`${project.id} ${plainHandle(handle)}`);
  }

  /** Whom a handle means in a project: one of its roster, the CEO or the Coach. */
  agentIn(project: Project, handle: string): Actor | undefined {
    const plain = plainHandle(handle);
    if (plain === "captain") return this.captain(project);
    if (plain === "ceo" || plain === "coach") return this[plain];
    return this.rosterAgent(project, plain);
  }

  get people(): Actor[] {
    return this.rows.actors.filter((actor) => actor.kind === "PERSON" && !actor.retiredAt);
  }

  person(handle: string): Actor | undefined {
    return this.actorsByHandle.get(` ${plainHandle(handle)}`);
  }

  /** A global admin is an admin of every project. */
  roleOf(person: Actor, projectId: string): Role | undefined {
    if (person.retiredAt) return undefined;
    return person.globalAdmin ? "ADMIN" : this.memberships.get(`${projectId} ${person.id}`)?.role;
  }

  adminsOf(project: Project): Actor[] {
    return this.people.filter((person) => this.roleOf(person, project.id) === "ADMIN");
  }

  /** The one that an admin chose, else the first that was made. */
  get defaultCredential(): Credential | undefined {
    return this.rows.credentials.find((each) => each.chosenAsDefault) ?? this.rows.credentials[0];
  }

  /** The one it names, else the default. None for an external agent. */
  credentialOf(agent: Actor): Credential | undefined {
    if (agent.runtime === "EXTERNAL") return undefined;
    return agent.credentialId ? this.credentials.get(agent.credentialId) : this.defaultCredential;
  }

  /** The credential and then its fallback, without those that their provider refuses. */
  inService(credential: Credential | undefined): Credential[] {
    return [credential, this.credentials.get(credential?.fallbackId ?? "")].filter(
      (each): each is Credential => each?.fault === null,
    );
  }

  /** Those on which the agent can run, the preferred one first. A coding agent may speak only one wire format. */
  usableCredentials(agent: Actor): Credential[] {
    const own = this.credentialOf(agent);
    return this.inService(own).filter(
      ({ provider }) => agent.runtime !== "ACP" || provider === own?.provider,
    );
  }

  /** The one that takes the agent's runs, revoked or not. */
  runnerOf(agent: Actor): Runner | undefined {
    return agent.runnerId ? this.runners.get(agent.runnerId) : undefined;
  }

  /** Why an agent can be given no run, in words that follow its handle; null where it is connected. */
  disconnection(agent: Actor): string | null {
    if (agent.retiredAt) return "is retired";
    if (agent.paused) return "is paused";
    if (agent.costLevel === "SPENT") return "has spent its monthly limit";
    const runner = this.runnerOf(agent);
    if (runner) return runnerDisconnection(this, agent, runner);
    if (agent.runtime === "EXTERNAL") return this.tokensByHolder.has(agent.id) ? null : "has no token yet";
    if (!this.credentialOf(agent)) return "has no credential yet";
    return this.usableCredentials(agent).length > 0 ? null : "has a credential that its provider refuses";
  }

  isConnected(agent: Actor): boolean {
    return this.disconnection(agent) === null;
  }
}

const byId = ({ id }: { id: string }): string => id;
const byHash = ({ hash }: Token): string => hash;
const byKey = ({ key }: Project): string => key;
const byPlace = ({ projectId, personId }: Membership): string => `${projectId} ${personId}`;
const activeByHandle = ({ retiredAt, projectId, handle }: Actor): string | null =>
  retiredAt ? null : `${projectId ?? ""} ${handle}`;
const unexpiredByHolder = ({ expired, actorId }: Token): string | null => (expired ? null : actorId);

const indexes = new WeakMap<object, Map<unknown, unknown>>();

/** Made once for a list, however many versions share it. A null key leaves the row out. */
function indexOf<T>(list: T[], keyOf: (row: NoInfer<T>) => string | null): Map<string, T> {
  const ofList = indexes.get(list) ?? new Map();
  if (!ofList.has(keyOf)) {
    const index = new Map<string, T>();
    for (const row of list) {
      const key = keyOf(row);
      if (key !== null) index.set(key, row);
    }
    indexes.set(list, ofList.set(keyOf, index));
  }
  return ofList.get(keyOf);
}

function present<T>(value: T | undefined, name: string): T {
  if (value === undefined) throw new Error(`The directory lacks ${name}`);
  return value;
}
