// Start-up time, idle memory and size on disk, of the package as a user installs it. Linux only.
import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { type StartedCommand, startCommand, temporaryFolder } from "@dugout/testkit/command";
import { installPackage } from "@dugout/testkit/package";
import type { Bench } from "./harness/bench.ts";
import { median, shown } from "./harness/measure.ts";
import { installPaperclip, paperclipHome, peerFolder, startPaperclip } from "./subjects/paperclip-process.ts";

interface Footprint {
  firstStarts: number[];
  restarts: number[];
  idle: number;
  installed: number;
}

export default async function (bench: Bench): Promise<void> {
  const idleMs = bench.size(20_000);
  const folder = installPackage();
  // This process runs Node too, and would take half of its pages off Dugout's account.
  copyFileSync(process.execPath, join(folder, "node"));
  const program = [join(folder, "node"), join(folder, "node_modules/.bin/dugout")];

  const ours = await measureDugout(program, bench.quick ? 1 : 5, idleMs);
  const installed = diskMegabytes(folder);
  bench.figure("first start, once installed", ours.firstStarts, "s");
  bench.figure("restart", ours.restarts, "s");
  bench.figure("idle memory, all processes (PSS)", ours.idle, "MB", 180);
  bench.figure(
    "the same after the sample, a sign-in and 500 tasks",
    await memoryAfterUse(program, idleMs),
    "MB",
    180,
  );
  bench.figure("installed package with dependencies", installed, "MB", 60);
  if (!bench.peer) return;

  const theirs = await measurePaperclip(bench.quick ? 1 : 3, idleMs);
  const compare = (name: string, own: number, peer: number, unit: string): void =>
    console.log(`Paperclip, ${name}: ${shown(peer)} ${unit}, ${shown(peer / own)}× Dugout's`);
  compare("first start", median(ours.firstStarts), median(theirs.firstStarts), "s");
  compare("restart", median(ours.restarts), median(theirs.restarts), "s");
  compare("idle memory", ours.idle, theirs.idle, "MB");
  compare("installed package", installed, theirs.installed, "MB");
}

/** A start is timed from the spawn to the API's first answer. */
async function measureDugout(
  program: string[],
  rounds: number,
  idleMs: number,
): Promise<Omit<Footprint, "installed">> {
  const result = { firstStarts: [] as number[], restarts: [] as number[], idle: 0 };
  for (let round = 1; round <= rounds; round++) {
    const dataDir = temporaryFolder();
    for (const samples of [result.firstStarts, result.restarts]) {
      const began = performance.now();
      const dugout = await startCommand({ program, dataDir });
      const { projects } = await dugout.graphql("{ projects { key } }");
      samples.push((performance.now() - began) / 1000);
      if (projects[0]?.key !== "HQ") throw new Error(`Wrong answer: ${JSON.stringify(projects)}`);
      if (round === rounds && samples === result.restarts)
        result.idle = await idleMegabytes(dugout.pid, idleMs);
      await dugout.stop();
    }
  }
  return result;
}

async function measurePaperclip(rounds: number, idleMs: number): Promise<Footprint> {
  installPaperclip();
  const result: Footprint = { firstStarts: [], restarts: [], idle: 0, installed: diskMegabytes(peerFolder) };
  for (let round = 1; round <= rounds; round++) {
    const { home, remove } = paperclipHome();
    for (const samples of [result.firstStarts, result.restarts]) {
      const paperclip = await startPaperclip(home);
      samples.push(paperclip.startSeconds);
      if (round === rounds && samples === result.restarts)
        result.idle = await idleMegabytes(paperclip.pid, idleMs);
      await paperclip.stop();
    }
    remove();
  }
  return result;
}

async function memoryAfterUse(program: string[], idleMs: number): Promise<number> {
  const dugout = await startCommand({ program, args: ["--sample"] });
  try {
    await dugout.printed(/The loop is complete/);
    await use(dugout);
    return await idleMegabytes(dugout.pid, idleMs);
  } finally {
    await dugout.stop();
  }
}

async function use({ url, link, graphql }: StartedCommand): Promise<void> {
  const body = JSON.stringify({ token: link.split("token=")[1] });
  if (!(await fetch(`${url}/auth/link`, { method: "POST", body })).ok)
    throw new Error("The link was refused.");
  for (let index = 0; index < 500; index++) {
    const { createTask } = await graphql(
      `mutation { createTask(input: { project: "SAMPLE", title: "Task ${index}", status: BACKLOG }) { key } }`,
    );
    await graphql('mutation ($task: ID!) { addComment(input: { task: $task, body: "A comment" }) { id } }', {
      task: createTask.key,
    });
  }
  await graphql(`{
    project(key: "SAMPLE") { tasks(first: 50) { nodes { key runState { badge } runs(first: 5) { nodes { id } } } } }
    search(text: "comment") { excerpt }
    commits(first: 20) { nodes { files { patch } } }
  }`);
}

/** Proportional set size, which splits a shared page among the processes that map it. */
async function idleMegabytes(pid: number, idleMs: number): Promise<number> {
  await delay(idleMs);
  const rollups = processTree(pid).map((each) => readFileSync(`/proc/${each}/smaps_rollup`, "utf8"));
  return rollups.reduce((sum, rollup) => sum + Number(/^Pss: +(\d+)/m.exec(rollup)?.[1] ?? 0) / 1024, 0);
}

function processTree(pid: number): number[] {
  const children = readdirSync(`/proc/${pid}/task`).flatMap((thread) =>
    readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8").split(" ").filter(Boolean),
  );
  return [pid, ...children.map(Number).flatMap(processTree)];
}

function diskMegabytes(folder: string): number {
  return (
    Number.parseInt(execFileSync("du", ["-sk", join(folder, "node_modules")], { encoding: "utf8" }), 10) /
    1024
  );
}
