import { realpathSync } from "node:fs";
import { basename, posix } from "node:path";
import { Refusal, refuse } from "@dugout/core/kernel";
import { parseAddress } from "@dugout/core/workspaces";
import { isWithin } from "../sandbox/confinement.ts";
import type { GitRemote } from "./git-remote.ts";
import { LocalFolder } from "./local-folder.ts";

const DEEPEST = 4;
const MOST = 100;
const GITLINK = /^160000 commit (\w+)\t/;

export interface Submodule {
  /** The path of the repository that has it, `.` for the top one. */
  parent: string;
  name: string;
  /** Within its parent. */
  path: string;
  /** Its folder among the mirror's `submodules`. */
  mirror: string;
}

interface Declared {
  path?: string;
  url?: string;
  update?: string;
}

/**
 * Fetches the submodules of `commit`, parents first. Their addresses come from the default branch alone: an agent can write
 * any address on its own branch, and the server would then read that with its token and show it to the agent.
 */
export async function fetchSubmodules(
  root: GitRemote,
  commit: string,
  dataDir: string,
): Promise<{ submodules: Submodule[]; faults: string[] }> {
  const submodules: Submodule[] = [];
  const faults: string[] = [];
  const walk = async (
    remote: GitRemote,
    wanted: string,
    merged: string | null,
    parent: string,
    depth: number,
  ): Promise<void> => {
    const declared = await declaredAt(remote, wanted);
    const trusted = merged && declared.size > 0 ? await declaredAt(remote, merged) : undefined;
    for (const [name, { path, update }] of declared) {
      const pin = update !== "none" && (await pinAt(remote, wanted, path));
      if (!path || !pin) continue;
      const place = posix.join(parent, path);
      try {
        const { url, path: mergedPath } = trusted?.get(name) ?? {};
        if (!url || !merged || name.split("/").includes(".."))
          refuse("UNAVAILABLE", `Dugout fetches only those that ${root.repository.defaultBranch} lists.`);
        if (depth > DEEPEST || submodules.length >= MOST)
          refuse("UNAVAILABLE", `Dugout fetches at most ${MOST}, to a depth of ${DEEPEST}.`);
        const own = await remote.folder?.submodule(name);
        const source = root.other(own ?? allowed(root, resolved(remote.repository.url, url), dataDir));
        const mergedPin = await pinAt(remote, merged, mergedPath);
        await fetchPins(source, pin, mergedPin);
        submodules.push({ parent, name, path, mirror: basename(source.mirror.folder) });
        await walk(source, pin, mergedPin, place, depth + 1);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        faults.push(`The submodule ${JSON.stringify(place)} is not checked out. ${error.message}`);
      }
    }
  };
  await walk(root, commit, await root.tip(root.repository.defaultBranch), ".", 1);
  return { submodules, faults };
}

async function fetchPins(source: GitRemote, pin: string, mergedPin: string | null): Promise<void> {
  const lacks = async (commit: string | null): Promise<boolean> =>
    commit !== null && !(await source.has(commit));
  if ((await lacks(pin)) || (await lacks(mergedPin))) await source.fetch();
  // A pinned commit need not be on any branch. One that nobody has merged must be, since a forge also serves its forks' commits.
  if (mergedPin && (await lacks(mergedPin))) await source.fetchCommit(mergedPin);
  if (await lacks(pin))
    refuse(
      "UNAVAILABLE",
      `Its repository has no commit ${pin.slice(0, 12)}. Push that commit, or pin another.`,
    );
}

async function declaredAt({ mirror }: GitRemote, commit: string): Promise<Map<string, Declared>> {
  const { stdout } = await mirror.read([
    "config",
    "--no-includes",
    "--blob",
    `${commit}:.gitmodules`,
    "--list",
    "-z",
  ]);
  const declared = new Map<string, Declared>();
  for (const record of stdout.toString().split("\0")) {
    const [, name, key, value] = /^submodule\.(.+)\.(path|url|update)\n(.+)$/.exec(record) ?? [];
    if (name && key) declared.set(name, { ...declared.get(name), [key]: value });
  }
  return declared;
}

async function pinAt(
  { mirror }: GitRemote,
  commit: string,
  path: string | undefined,
): Promise<string | null> {
  if (!path) return null;
  const { stdout } = await mirror.read(["--literal-pathspecs", "ls-tree", "-z", commit, "--", path]);
  return GITLINK.exec(stdout.toString())?.[1] ?? null;
}

/** As Git does it: `../lib.git` lies beside its parent. */
function resolved(parent: string, url: string): string {
  if (!/^\.\.?\//.test(url)) return url;
  let address = parent.replace(/\/+$/, "");
  for (const part of url.split("/").filter((each) => each && each !== "."))
    address =
      part === ".."
        ? address.replace(/\/?[^/:]*$/, "")
        : `${address}${address.endsWith(":") ? "" : "/"}${part}`;
  return address;
}

/** The address to fetch from. The server's ssh keys, like the token, serve only the repository's own host. */
function allowed({ repository, folder, mirror }: GitRemote, written: string, dataDir: string): string {
  const [home, { url, site }] = [parseAddress(repository.url).site, parseAddress(written)];
  if (!site) {
    const path = LocalFolder.at(url, mirror)?.path ?? url;
    if (folder && !isWithin(realPath(path), realPath(dataDir))) return url;
    refuse(
      "UNAVAILABLE",
      "Its address is a folder that this repository may not name. Give it an https address.",
    );
  }
  const sameHost = site.hostname === home?.hostname;
  if (/^https?:/.test(url)) {
    if (site.protocol === "https:" || site.origin === home?.origin) return url;
    refuse("UNAVAILABLE", "Its address is plain http on another host. Give it an https address.");
  }
  if (sameHost && !/^https?:/.test(repository.url)) return url;
  return `${sameHost ? home.origin : site.origin}${site.pathname}.git`;
}

function realPath(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    refuse("UNAVAILABLE", `The server has no folder ${path}.`);
  }
}
