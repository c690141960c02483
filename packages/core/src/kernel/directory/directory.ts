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
  private readonly roles: Map<string, Role>;
  private readonly tokenHolders: Set<string>;

  constructor(
    readonly version: number,
    readonly rows: DirectoryRows,
  ) {
    for (const row of Object.values(rows).flat()) Object.freeze(row);
    const active = rows.actors.filter((actor) => !actor.retiredAt);
    this.projects = new Map(rows.projects.map((project) => [project.id, project]));
    this.actors = new Map(rows.actors.map((actor) => [actor.id, actor]));
    this.credentials = new Map(rows.credentials.map((credential) => [credential.id, credential]));
    this.labels = new Map(rows.labels.map((label) => [label.id, label]));
    this.runners = new Map(rows.runners.map((runner) => [runner.id, runner]));
    this.tokens = new Map(rows.tokens.map((token) => [token.hash, token]));
    this.projectsByKey = new Map(rows.projects.map((project) => [project.key, project]));
    this.actorsByHandle = new Map(active.map((actor) => [`${actor.projectId ?? ""} ${actor.handle}`, actor]));
    this.roles = new Map(
      rows.memberships.map(({ projectId, personId, role }) => [`${projectId} ${personId}`, role]),
    );
    this.tokenHolders = new Set(rows.tokens.flatMap((token) => (token.expired ? [] : token.actorId)));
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
    return person.globalAdmin ? "ADMIN" : this.roles.get(`${projectId} ${person.id}`);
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
    if (agent.runtime === "EXTERNAL") return this.tokenHolders.has(agent.id) ? null : "has no token yet";
    if (!this.credentialOf(agent)) return "has no credential yet";
    return this.usableCredentials(agent).length > 0 ? null : "has a credential that its provider refuses";
  }

  isConnected(agent: Actor): boolean {
    return this.disconnection(agent) === null;
  }
}

function present<T>(value: T | undefined, name: string): T {
  if (value === undefined) throw new Error(`The directory lacks ${name}`);
  return value;
}
