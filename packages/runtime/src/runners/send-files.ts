// What a runner downloads for a run that is going.
import { createReadStream, existsSync } from "node:fs";
import { join } from "node:path";
import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { notFound, parseInput } from "@dugout/core/kernel";
import { z } from "zod";
import type { GitRemote } from "../forges/git-remote.ts";
import { hasObject, placeOfObject } from "../forges/large-files.ts";
import { givenTo, storedSource } from "../workspaces/given-files.ts";
import { missingFrom, writePack } from "./packs.ts";
import { branchWorkOf, largeFileId, objectId, ofRun, type RunnerCall, runningRun } from "./taken-run.ts";

const objects = z.array(objectId).max(100_000);
const codeInput = ofRun.extend({
  want: objects.min(1),
  have: objects,
  submodule: z
    .string()
    .regex(/^[0-9a-f]{40}\.git$/)
    .nullish(),
});

/** A pack from the run's repository, or from one of its submodules. */
export async function sendCode(call: RunnerCall, given: unknown, output: Writable): Promise<void> {
  const { run, want, have, submodule } = parseInput(codeInput, given);
  const remote = await remoteOfRun(call, run);
  if (submodule && !existsSync(join(remote.mirror.folder, "submodules", submodule)))
    notFound("submodule", submodule);
  const mirror = submodule ? remote.mirror.inner(submodule) : remote.mirror;
  // Another node may have told the runner of them.
  if ((await missingFrom(mirror, want)).length > 0) {
    await remote.fetch();
    const [missing] = await missingFrom(mirror, want);
    if (missing) notFound("commit", missing);
  }
  await writePack(mirror, want, have, output);
}

export async function sendLargeFile(call: RunnerCall, given: unknown, output: Writable): Promise<void> {
  const { run, oid } = parseInput(ofRun.extend({ oid: largeFileId }), given);
  const { mirror } = await remoteOfRun(call, run);
  if (!hasObject(mirror, oid)) notFound("LFS object", oid);
  await pipeline(createReadStream(join(mirror.folder, placeOfObject(oid))), output, { end: false });
}

/** A line of JSON for each file. */
export async function sendSkills(call: RunnerCall, given: unknown, output: Writable): Promise<void> {
  const { core } = call;
  const run = await runningRun(call, parseInput(ofRun, given).run);
  const project = (await core.directories.known()).project(run.projectId);
  const source = storedSource(core, await givenTo({ core, claim: { run }, project, task: null }));
  async function* lines(): AsyncGenerator<string> {
    for await (const file of source.skills())
      yield `${JSON.stringify({ ...file, bytes: file.bytes.toString("base64") })}\n`;
  }
  await pipeline(lines, output, { end: false });
}

async function remoteOfRun(call: RunnerCall, run: string): Promise<GitRemote> {
  const work = await branchWorkOf(call.core, await runningRun(call, run));
  return (work?.remote as GitRemote | undefined) ?? notFound("repository of the run", run);
}
