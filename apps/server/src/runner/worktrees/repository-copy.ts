import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Code, Receipt } from "@dugout/runtime/runner-calls";
import {
  hasObject,
  type Mirror,
  missingFrom,
  newLargeFiles,
  placeOfObject,
  publicRefs,
  readPack,
  storeObject,
} from "@dugout/runtime/runner-parts";
import { plainName, type ServerLink } from "../server-link.ts";

const PUBLIC_REF = /^refs\/(heads|tags|kept)\/\S+$/;
const SEEDS = "refs/seeds";

/** This machine's bare copy of a repository, whose objects the worktrees borrow. It is filled through the server. */
export class RepositoryCopy {
  /** The server's name for the refs that it has now. */
  digest: string | null = null;
  private readonly sent = new Set<string>();

  constructor(
    readonly mirror: Mirror,
    private readonly server: ServerLink,
    private readonly submodule?: string,
  ) {}

  /** Brings the submodules and LFS files that the server has fetched. */
  async bringParts(run: string, { submoduleRefs, largeFiles }: Code, signal: AbortSignal): Promise<void> {
    const { mirror, server } = this;
    for (const [name, refs] of Object.entries(submoduleRefs))
      await new RepositoryCopy(mirror.inner(plainName(name)), server, name).follow(run, refs, [], signal);
    for (const oid of mirror.programs.lfs ? largeFiles.map(plainName) : []) {
      if (hasObject(mirror, oid)) continue;
      const content = await server.download("large-file", { run, oid }, signal);
      await storeObject(mirror, oid, content, Infinity).catch((error) =>
        content.errored ? server.outOfReach(error) : Promise.reject(error),
      );
    }
  }

  /** Sends the LFS files that the commits up to `head` add. Returns what kept one from the remote. */
  async sendLargeFiles(run: string, head: string, signal: AbortSignal): Promise<string | null> {
    const { mirror, server, sent } = this;
    for (const { oid } of existsSync(join(mirror.folder, "lfs")) ? await newLargeFiles(mirror, head) : []) {
      if (sent.has(oid) || !hasObject(mirror, oid)) continue;
      const file = join(mirror.folder, placeOfObject(oid));
      const { problem } = await server.upload<Pick<Receipt, "problem">>(
        "receive-large-file",
        { run, oid },
        file,
        signal,
      );
      if (problem) return problem;
      sent.add(oid);
    }
    return null;
  }

  /** A new copy takes what it can from the owner's own checkout, which is only read. */
  async seed(url: string, checkouts: string[]): Promise<void> {
    const { mirror } = this;
    if (existsSync(mirror.folder)) return;
    await mirror.turn.runExclusive(async () => {
      for (const folder of checkouts) {
        const { stdout } = await mirror.outside([
          "-C",
          folder,
          "config",
          "--get-regexp",
          "^remote\\..*\\.url$",
        ]);
        const addresses = [folder, ...(stdout.toString().match(/(?<=\.url ).+/g) ?? [])];
        if (!addresses.some((address) => placeOf(address) === placeOf(url))) continue;
        const refs = ["heads", "remotes"].map((kind) => `+refs/${kind}/*:${SEEDS}/${kind}/*`);
        // Whatever this fails to bring comes from the server.
        await mirror.attempt(
          ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--", folder, ...refs],
          { seconds: 1800 },
        );
      }
    });
  }

  /** Makes its branches and tags these, and brings the commits `also`. */
  follow(
    run: string,
    refs: Record<string, string> | null,
    also: string[],
    signal: AbortSignal,
  ): Promise<void> {
    const { mirror, server } = this;
    return mirror.turn.runExclusive(async () => {
      const wanted = Object.entries(refs ?? {}).filter(([name]) => PUBLIC_REF.test(name));
      const [want, own] = await Promise.all([
        missingFrom(mirror, [...wanted.map(([, object]) => object), ...also]),
        refs && publicRefs(mirror, "refs/kept", SEEDS),
      ]);

      if (want.length > 0) {
        const listed = await mirror.git(["for-each-ref", "--format=%(objectname)"]);
        const have = [...new Set(listed.match(/^\w+/gm))];
        const pack = await server.download("code", { run, want, have, submodule: this.submodule }, signal);
        const complaint = await readPack(mirror, pack, want);
        if (pack.errored) server.outOfReach(pack.errored);
        if (complaint !== null)
          throw new Error(`The code cannot be stored in ${mirror.folder}: ${complaint}.`);
      }
      if (!refs || !own) return;
      this.digest = null;
      // Deletions come first, since a new name may lie under an old one.
      const steps = [
        Object.keys(own)
          .filter((name) => !(name in refs))
          .map((name) => `delete ${name}\n`),
        wanted
          .filter(([name, object]) => own[name] !== object)
          .map(([name, object]) => `update ${name} ${object}\n`),
      ];
      for (const lines of steps.filter(({ length }) => length > 0))
        await mirror
          .git(["update-ref", "--stdin"], { input: lines.join("") })
          .finally(() => mirror.refsMoved());
    });
  }
}

/** The same for a repository's https and ssh addresses. */
function placeOf(address: string): string {
  return address
    .replace(/^(\w+:\/\/)?([^@/]*@)?/, "")
    .replace(/:(\d+\/)?/, "/")
    .replace(/\/?(\.git)?\/*$/, "")
    .toLowerCase();
}
