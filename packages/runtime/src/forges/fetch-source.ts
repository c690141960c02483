import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { type AddressInfo, isIP, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { refuse } from "@dugout/core/kernel";
import { type FetchedSource, type HostRule, parseHost, type SourceRequest } from "@dugout/core/workspaces";
import { Semaphore } from "async-mutex";
import ipaddr from "ipaddr.js";
import { egressProxy } from "../sandbox/egress-proxy.ts";
import { isLoopback } from "../sandbox/egress-rule.ts";
import { HELPER } from "./git-remote.ts";
import { type GitPrograms, gitsWords, Mirror } from "./mirror.ts";
import { readSource } from "./read-source.ts";

const FETCH_SECONDS = 120;
const MAX_DOWNLOAD_MB = 300;

const turns = new Semaphore(2);

/** One commit of somebody else's repository. Nothing is checked out, and nothing of it stays on this node. */
export function fetchSource(
  request: SourceRequest,
  programs: GitPrograms,
  stopping: AbortSignal,
): Promise<FetchedSource> {
  return turns.runExclusive(async () => {
    const folder = await mkdtemp(join(tmpdir(), "dugout-source-"));
    try {
      const mirror = new Mirror(join(folder, "source.git"), programs, stopping);
      await download(mirror, request);
      const commit = await mirror.git(["rev-parse", "FETCH_HEAD^{commit}"]);
      return { commit, ...(await readSource(mirror, commit, request)) };
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  });
}

/** Git goes through the proxy that agents do, so a redirect or a name that changes its address leads nowhere else. */
async function download(
  mirror: Mirror,
  { url, username, token, ref, mayBePrivate }: SourceRequest,
): Promise<void> {
  const { host, origin } = new URL(url);
  const target = parseHost(host) ?? refuse("BAD_INPUT", `${host} is no host. Check the address.`);
  if (!mayBePrivate && (isIP(target.host) || isLoopback(target.host))) refusePrivate(host);
  let barred: string | undefined;
  const proxy = egressProxy(mayBePrivate ? await withAddresses(target) : [target], (refused) => {
    barred = refused;
  });
  const sockets: Socket[] = [];
  proxy.on("connection", (socket) => sockets.push(socket));
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const isTooLarge = (): boolean =>
    sockets.reduce((sum, { bytesWritten }) => sum + bytesWritten, 0) > MAX_DOWNLOAD_MB * 2 ** 20;
  const hangUp = (): void => {
    for (const socket of sockets) socket.destroy();
  };
  const meter = setInterval(() => isTooLarge() && hangUp(), 100);
  const { code, stderr } = await mirror
    .attempt(
      ["fetch", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--", url, ref ?? "HEAD"],
      {
        seconds: FETCH_SECONDS,
        settings: [
          ["http.proxy", `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`],
          [`credential.${origin}.helper`, token ? HELPER : ""],
        ],
        env: {
          GIT_ALLOW_PROTOCOL: "https:http",
          NO_PROXY: "",
          no_proxy: "",
          DUGOUT_REMOTE_USER: username ?? "x-access-token",
          DUGOUT_REMOTE_TOKEN: token ?? "",
        },
      },
    )
    .finally(() => {
      clearInterval(meter);
      hangUp();
      proxy.close();
    });
  if (code === 0) return;
  if (isTooLarge())
    refuse(
      "TOO_LARGE",
      `${url} is larger than ${MAX_DOWNLOAD_MB} MB. Clone it, and import the folder that you need.`,
    );
  if (barred && parseHost(barred)?.host === target.host && !mayBePrivate) refusePrivate(host);
  if (barred)
    refuse(
      "FORBIDDEN",
      `${url} leads on to ${barred}, and an import does not follow. Give that address instead.`,
    );
  if (/could not read Username|Authentication failed/.test(stderr))
    refuse(
      "UNAVAILABLE",
      `${url} is private or does not exist. Check the address, put a token in it, or clone it and import the folder.`,
    );
  const words = token ? gitsWords(stderr).replaceAll(token, "***") : gitsWords(stderr);
  refuse(
    "UNAVAILABLE",
    `${url} cannot be fetched: ${words}. Check the address, or clone it and import the folder.`,
  );
}

/** The proxy connects to a private address only where that is granted itself. */
async function withAddresses(target: HostRule): Promise<HostRule[]> {
  const found = await lookup(target.host, { all: true }).catch(() => []);
  return [target, ...found.map(({ address }) => ({ ...target, host: ipaddr.process(address).toString() }))];
}

function refusePrivate(host: string): never {
  refuse(
    "FORBIDDEN",
    `${host} is not a public host's name. Only a global admin can import from it, unless one of the project's repositories is there.`,
  );
}
