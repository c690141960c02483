import { once } from "node:events";
import { mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import type { Server } from "node:http";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { refuse } from "@dugout/core/kernel";
import { defaultHosts, type HostRule, parseHost, showHost } from "@dugout/core/workspaces";
import { SANDBOX_USER } from "./bubblewrap.ts";
import type { Confinement, Folders } from "./confinement.ts";
import { egressProxy, type OnRefusal } from "./egress-proxy.ts";
import { isLoopback } from "./egress-rule.ts";
import { sharedTrust, trustVariables } from "./registries/trust.ts";
import type { Sandboxes } from "./sandboxes.ts";
import { Supervised } from "./supervised.ts";
import { type Bridge, supervisorSource } from "./supervisor.ts";
import type { Watch } from "./watchdog.ts";

/** Above the range from which Linux picks ports, and so unlike any that is granted. */
const FIRST_DOOR_PORT = 61_128;

export interface SandboxOptions {
  folders: Folders;
  hosts: HostRule[];
  /** Those of them that take only downloads. Unless they are named, the package registries. */
  downloadOnly?: string[];
  env: Record<string, string>;
  onRefusal: OnRefusal;
  /** Told why, when it has passed a limit. Its processes are ended, and it starts no more. */
  onBreach?(reason: string): void;
  /** A server that it can reach besides the proxy. */
  door?: Server | undefined;
}

/** A run's sandbox and its ways out. Its processes start at the first command, and again if they have died. */
export class Sandbox {
  private readonly bridges: Bridge[] = [];
  private readonly ports: number[] = [];
  private readonly servers: Server[] = [];
  private readonly connections = new Set<Socket>();
  private env: Record<string, string> = {};
  private supervised: Supervised | undefined;
  private closed = false;

  private constructor(
    private readonly confinement: Confinement,
    private readonly folders: Folders & { run: string },
    private readonly watch: Watch,
  ) {}

  static async open(
    sandboxes: Sandboxes,
    { folders, hosts, downloadOnly, env, onRefusal, onBreach, door }: SandboxOptions,
  ): Promise<Sandbox> {
    const confinement = await sandboxes.confinement();
    const rules = (downloadOnly ?? defaultHosts).flatMap((host) => parseHost(host) ?? []);
    const trust = rules.length > 0 && hosts.length > 0 ? await sharedTrust() : null;
    // Not in the data directory: the path of a Unix socket is limited to about 100 bytes.
    const run = await realpath(await mkdtemp(join(tmpdir(), "dugout-run-")));
    const ownPort = door && (confinement.ownNetwork ? FIRST_DOOR_PORT : await freePort());
    const watch = await sandboxes.watchdog.watch(folders);
    const sandbox = new Sandbox(confinement, { ...folders, run, ownPort }, watch);
    watch.breached.addEventListener("abort", () => {
      onBreach?.(watch.breached.reason);
      void sandbox.supervised?.end();
    });
    await Promise.all([
      sandbox.addFile("supervisor.cjs", supervisorSource),
      sandbox.addFile("passwd", `agent:x:${SANDBOX_USER}:${SANDBOX_USER}::${sandbox.inside.home}:/bin/sh\n`),
      sandbox.addFile("group", `agent:x:${SANDBOX_USER}:\n`),
      sandbox.addFile("hosts", "127.0.0.1 localhost sandbox\n::1 localhost\n"),
      ...Object.entries(trust?.files ?? {}).map(([name, content]) => sandbox.addFile(name, content)),
    ]);
    const registries = trust && { rules, trust, cache: sandboxes.packageCache };
    const proxy = await sandbox.addDoor(egressProxy(hosts, onRefusal, registries));
    if (door) await sandbox.addDoor(door);
    for (const rule of hosts) sandbox.bridgeLoopback(rule);
    const variables = { http_proxy: proxy, https_proxy: proxy, no_proxy: "localhost,127.0.0.1,::1" };
    sandbox.env = {
      // With NODE_USE_ENV_PROXY, Node 22 begins every program's output with a warning that the feature is experimental.
      ...(process.versions.node.startsWith("22.") && { NODE_NO_WARNINGS: "1" }),
      ...(trust && trustVariables(sandbox.inside.run, new URL(proxy))),
      ...env,
      ...sandboxes.environment(confinement, sandbox.folders),
      ...variables,
      ...Object.fromEntries(Object.entries(variables).map(([name, value]) => [name.toUpperCase(), value])),
      NODE_USE_ENV_PROXY: "1",
    };
    return sandbox;
  }

  get inside(): ReturnType<Confinement["inside"]> {
    return this.confinement.inside(this.folders);
  }

  /** Where the program for which there is a door may listen. On macOS it can listen nowhere else. */
  get ownPort(): number | undefined {
    return this.folders.ownPort;
  }

  /** In words, the limit that it has passed, as of now. */
  async breach(): Promise<string | undefined> {
    await this.watch.look();
    return this.watch.breached.reason;
  }

  /** A file that the sandbox can read and not change. Returns its path in there. */
  async addFile(name: string, content: string | Buffer): Promise<string> {
    await writeFile(join(this.folders.run, name), content);
    return join(this.inside.run, name);
  }

  /** Where a door is, seen from inside. */
  urlOf(door: Server): string {
    const at = this.servers.indexOf(door);
    return `http://127.0.0.1:${this.bridges[at]?.port ?? this.ports[at]}`;
  }

  private async addDoor(server: Server): Promise<string> {
    const name = `${this.servers.push(server)}.sock`;
    server.on("connection", (socket) => {
      this.connections.add(socket);
      socket.once("close", () => this.connections.delete(socket));
    });
    if (this.confinement.ownNetwork) {
      const port = FIRST_DOOR_PORT + this.servers.length;
      await once(server.listen(join(this.folders.run, name)), "listening");
      this.bridges.push({ port, socket: join(this.inside.run, name) });
    } else {
      await once(server.listen(0, "127.0.0.1"), "listening");
      this.ports.push((server.address() as AddressInfo).port);
    }
    return this.urlOf(server);
  }

  get processes(): Supervised {
    if (this.watch.breached.aborted) refuse("CONFLICT", this.watch.breached.reason);
    if (this.closed) refuse("CONFLICT", "This run has ended, and its sandbox with it.");
    return this.start();
  }

  /** Starts its first process ahead of the first command. */
  start(): Supervised {
    if (!this.supervised?.alive) {
      const prefix = this.confinement.prefix({ ...this.folders, ports: this.ports });
      const supervisor = [
        process.execPath,
        join(this.inside.run, "supervisor.cjs"),
        JSON.stringify(this.bridges),
      ];
      this.supervised = new Supervised(this.watch.commandLine(prefix, supervisor), this.env);
      this.watch.follow(this.supervised.pid);
    }
    return this.supervised;
  }

  /** Ends every process in it. The folders that it was given stay. */
  async close(): Promise<void> {
    this.closed = true;
    await this.supervised?.end();
    this.watch.close();
    for (const server of this.servers) server.close();
    for (const socket of this.connections) socket.destroy();
    await rm(this.folders.run, { recursive: true, force: true });
  }

  /** Programs pass over the proxy for loopback, so a granted port of this machine appears on the sandbox's own. */
  private bridgeLoopback(rule: HostRule): void {
    if (!isLoopback(rule.host) || !rule.port) return;
    const [proxy] = this.bridges;
    if (proxy) this.bridges.push({ port: rule.port, socket: proxy.socket, tunnel: showHost(rule) });
    else this.ports.push(rule.port);
  }
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
