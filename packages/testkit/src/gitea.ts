import { type ChildProcess, execFile, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chown, mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { isRoot, provideProgram } from "@dugout/server/programs";
import { expect, vi } from "vitest";

const NOBODY = 65534;
const USER = isRoot ? "nobody" : userInfo().username;
const OWNER = "team";

/** A real Gitea on loopback, with one admin, that calls nobody. */
export class Gitea {
  url = "";
  /** Dugout's, with no more rights than the docs ask for. */
  token = "";
  private ownersToken = "";
  private folder = "";
  private child: ChildProcess | undefined;
  private count = 0;

  async start(): Promise<this> {
    const program = await provideProgram("gitea");
    const probe = createServer().listen(0, "127.0.0.1");
    await once(probe, "listening");
    const { port } = probe.address() as AddressInfo;
    this.url = `http://127.0.0.1:${port}`;
    this.folder = await mkdtemp(join(tmpdir(), "dugout-gitea-"));
    const config = join(this.folder, "app.ini");
    await writeFile(config, settings(this.folder, port));
    await writeHooks(join(this.folder, "hooks"), program, config);
    // Gitea does not run as root.
    if (isRoot) for (const path of [this.folder, config]) await chown(path, NOBODY, NOBODY);
    const options = {
      cwd: this.folder,
      env: { PATH: process.env.PATH, HOME: this.folder, USER, GITEA_WORK_DIR: this.folder, GOGC: "400" },
      ...(isRoot && { uid: NOBODY, gid: NOBODY }),
    };
    const command = (...args: string[]) =>
      promisify(execFile)(program, ["--config", config, ...args], options);
    await command("migrate");
    const user = [
      "--username",
      OWNER,
      "--email",
      "team@example.com",
      "--password",
      randomBytes(12).toString("hex"),
    ];
    const { stdout } = await command(
      "admin",
      "user",
      "create",
      ...user,
      "--must-change-password=false",
      "--admin",
      "--access-token",
    );
    this.ownersToken = /\b[0-9a-f]{40}\b/.exec(stdout)?.[0] as string;
    const scoped = [
      "--username",
      OWNER,
      "--token-name",
      "dugout",
      "--scopes",
      "write:repository,write:issue",
      "--raw",
    ];
    this.token = (await command("admin", "user", "generate-access-token", ...scoped)).stdout.trim();

    probe.close();
    const child = spawn(program, ["--config", config, "web"], { ...options, stdio: "ignore" });
    this.child = child;
    process.once("exit", () => child.kill("SIGKILL"));
    await vi.waitFor(() => this.api("GET", "/user"), { timeout: 120_000 });
    return this;
  }

  async stop(): Promise<void> {
    if (this.child?.kill("SIGKILL")) await once(this.child, "exit");
    await rm(this.folder, { recursive: true, force: true, maxRetries: 10 });
  }

  /** Another account, with a token of these scopes. */
  async user(name: string, scopes = ["all"]): Promise<string> {
    const password = randomBytes(12).toString("hex");
    const account = { username: name, email: `${name}@example.com`, password, must_change_password: false };
    await this.api("POST", "/admin/users", account);
    const response = await fetch(`${this.url}/api/v1/users/${name}/tokens`, {
      method: "POST",
      headers: { authorization: `Basic ${btoa(`${name}:${password}`)}`, "content-type": "application/json" },
      body: JSON.stringify({ name: "test", scopes }),
    });
    return (await response.json()).sha1;
  }

  async api(method: string, path: string, body?: object, token = this.ownersToken): Promise<any> {
    const response = await fetch(`${this.url}/api/v1${path}`, {
      method,
      headers: { authorization: `token ${token}`, "content-type": "application/json" },
      body: body ? JSON.stringify(body) : null,
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`Gitea answered ${response.status} to ${method} ${path}: ${text}`);
    return text && JSON.parse(text);
  }

  /** A private repository with one commit on `main`. `api` takes paths within it. */
  async repository(settings?: object, owner = OWNER) {
    const name = `app-${++this.count}`;
    await this.api("POST", owner === OWNER ? "/user/repos" : `/orgs/${owner}/repos`, {
      name,
      private: true,
      auto_init: true,
      default_branch: "main",
    });
    const api = (method: string, path: string, body?: object, token?: string) =>
      this.api(method, `/repos/${owner}/${name}${path}`, body, token);
    if (settings) await api("PATCH", "", settings);
    return {
      input: { url: `${this.url}/${owner}/${name}.git`, forge: "GITEA", token: this.token },
      api,
      file: async (path: string, ref = "main") =>
        atob((await api("GET", `/contents/${path}?ref=${ref}`)).content),
      /** Adds a file on a branch, which starts from `main` if it is new. Returns the commit. */
      async commit(branch: string, path: string, content: string): Promise<string> {
        const known = await api("GET", `/branches/${branch}`).then(
          () => true,
          () => false,
        );
        const on = known ? { branch } : { new_branch: branch };
        return (await api("POST", `/contents/${path}`, { ...on, content: btoa(content) })).commit.sha;
      },
      status: (commit: string, context: string, state: string, more?: object) =>
        api("POST", `/statuses/${commit}`, { context, state, ...more }),
      branches: async () => (await api("GET", "/branches")).map((branch) => branch.name).sort(),
      /** As a person would on its page, once Gitea has checked the pull request. */
      merge: (number: number, how = "merge") =>
        expect
          .poll(() => api("POST", `/pulls/${number}/merge`, { Do: how }).then(() => "merged", String), {
            interval: 50,
          })
          .toBe("merged"),
    };
  }
}

/**
 * Gitea's own hooks start its large program three times for each push. These leave out the calls that decide nothing:
 * those for its internal pushes, and `update`, which only guards the refs of pull requests.
 */
async function writeHooks(folder: string, program: string, config: string): Promise<void> {
  await mkdir(folder);
  for (const name of ["pre-receive", "post-receive"]) {
    const script = `#!/bin/sh\n[ "$GITEA_INTERNAL_PUSH" = true ] || GOGC=off exec '${program}' hook --config='${config}' ${name}\n`;
    await writeFile(join(folder, name), script, { mode: 0o755 });
  }
}

function settings(folder: string, port: number): string {
  return `RUN_USER = ${USER}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
LFS_START_SERVER = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = ${folder}/gitea.db
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[git.config]
core.hooksPath = ${folder}/hooks
core.fsync = none
[api]
MAX_RESPONSE_ITEMS = 2
[picture]
DISABLE_GRAVATAR = true
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = true
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[log]
LEVEL = Error
`;
}
