import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Client } from "./client.ts";
import type { TestDugout } from "./dugout.ts";
import { git } from "./git.ts";

export { git };

export const COMMIT = "oid kind message subject author { handle } task { key } run { id } paths";
const CHANGE = `commit { ${COMMIT} } proposal { id status }`;

/** One project's memory as one client sees it. Paths are within the project's folder. */
export class MemoryClient {
  readonly folder: string;

  constructor(
    readonly client: Client,
    readonly key: string,
  ) {
    this.folder = `projects/${key.toLowerCase()}`;
  }

  as(client: Client): MemoryClient {
    return new MemoryClient(client, this.key);
  }

  path(inner: string): string {
    return `${this.folder}/${inner}`;
  }

  head(): Promise<string> {
    return this.client.ask("{ memoryHead }");
  }

  /** On the newest commit unless a `base` is given. */
  async change(files: Record<string, string | null>, { base = "", message = "Edit" } = {}): Promise<any> {
    const list = Object.entries(files).map(([path, content]) => ({ path: this.path(path), content }));
    return this.client.mutate(
      "writeMemory",
      { base: base || (await this.head()), message, files: list },
      CHANGE,
    );
  }

  /** Like `change`, answering with the commit. */
  async write(files: Record<string, string | null>, options = {}): Promise<any> {
    return (await this.change(files, options)).commit;
  }

  async move(from: string, to: string): Promise<any> {
    return this.write({ [from]: null, [to]: await this.read(from) }, { message: "Move" });
  }

  file(path: string, selection: string, at?: string): Promise<any> {
    const query = `query ($path: String!, $at: String) { memoryFile(path: $path, at: $at) { ${selection} } }`;
    return this.client.ask(query, { path: this.path(path), at });
  }

  async read(path: string, at?: string): Promise<string | null> {
    return (await this.file(path, "content", at))?.content ?? null;
  }

  async revert(oid: string, paths?: string[], resolution?: object): Promise<any> {
    const query = `mutation ($oid: String!, $paths: [String!], $resolution: ResolutionInput) {
      revertCommit(oid: $oid, paths: $paths, resolution: $resolution) { ${CHANGE} } }`;
    return (await this.client.ask(query, { oid, resolution, paths: paths?.map((path) => this.path(path)) }))
      .commit;
  }

  async restore(path: string, from: string, base?: string): Promise<any> {
    const query = `mutation ($path: String!, $from: String!, $base: String!) { restoreFile(path: $path, from: $from, base: $base) { ${CHANGE} } }`;
    return (await this.client.ask(query, { path: this.path(path), from, base: base ?? (await this.head()) }))
      .commit;
  }

  decide(proposal: { id: string }, approve: boolean): Promise<any> {
    const query = `mutation ($id: ID!, $approve: Boolean!) { decideProposal(proposal: $id, approve: $approve) { status commit { ${COMMIT} } } }`;
    return this.client.ask(query, { id: proposal.id, approve });
  }

  /** Newest first. */
  async history(path = "", filter: object = {}): Promise<any[]> {
    const query = `query ($path: String, $author: ID, $task: ID, $since: DateTime, $until: DateTime) {
      commits(path: $path, author: $author, task: $task, since: $since, until: $until, first: 200) { nodes { ${COMMIT} } } }`;
    return (await this.client.ask(query, { path: this.path(path), ...filter })).nodes;
  }

  project(selection: string): Promise<any> {
    return this.client.ask(`query ($key: String!) { project(key: $key) { ${selection} } }`, {
      key: this.key,
    });
  }

  async agent(handle: string, selection: string): Promise<any> {
    return (await this.project(`agent(handle: "${handle}") { ${selection} }`)).agent;
  }

  /** Open and closed, newest first. */
  async coherenceReviews(): Promise<any[]> {
    return (
      await this.project(
        "tasks(kind: COHERENCE_REVIEW) { nodes { key status description assignee { handle } } }",
      )
    ).tasks.nodes;
  }
}

export function memoryUrl(client: Client): string {
  return `${client.server.url.replace("//", `//anyone:${client.token}@`)}/memory.git`;
}

/** A clone of the memory, made and used with the real program. */
export class Clone {
  private constructor(readonly folder: string) {}

  static async of(dugout: TestDugout, client: Client = dugout.admin): Promise<Clone> {
    const clone = new Clone(await mkdtemp(join(tmpdir(), "dugout-clone-")));
    dugout.onStop(() => rm(clone.folder, { recursive: true, force: true }));
    await clone.git("clone", "-q", memoryUrl(client), ".");
    return clone;
  }

  git(...args: string[]): Promise<string> {
    return git(this.folder, ...args);
  }

  /** Throws away whatever is local. */
  async refresh(): Promise<void> {
    await this.git("fetch", "-q");
    await this.git("reset", "-q", "--hard", "origin/main");
  }

  /** Paths are whole. Returns the commit's id. */
  async commit(files: Record<string, string | Buffer | null>, ...args: string[]): Promise<string> {
    for (const [path, content] of Object.entries(files)) {
      const file = join(this.folder, path);
      await mkdir(dirname(file), { recursive: true });
      await (content === null ? rm(file) : writeFile(file, content));
    }
    await this.git("add", "-A");
    await this.git("commit", "-q", "-m", "Edit in a clone", ...args);
    return (await this.git("rev-parse", "HEAD")).trim();
  }

  /** "ok", or what Git printed. */
  push(...args: string[]): Promise<string> {
    return this.git("push", "-q", ...args).then(
      () => "ok",
      (error) => error.stderr,
    );
  }
}
