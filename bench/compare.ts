// The same workloads on Dugout, on the floor and, with --peer, on Paperclip, taking turns in one run.
import { requireSlowDisk } from "@dugout/testkit/slow-disk";
import type { Bench } from "./harness/bench.ts";
import { median, shown, spread } from "./harness/measure.ts";
import { type Sampler, type Workload, workloads } from "./harness/workloads.ts";
import { dugoutSubject } from "./subjects/dugout.ts";
import { floorSubject } from "./subjects/floor.ts";
import { paperclipSubject } from "./subjects/paperclip.ts";
import { installPaperclip, paperclipHome, startPaperclip } from "./subjects/paperclip-process.ts";
import type { Subject } from "./subjects/subject.ts";

const ROUNDS = 3;

export default async function compare(bench: Bench): Promise<void> {
  const dugout = await bench.dugout();
  requireSlowDisk(dugout.dataDir);
  const subjects = [dugoutSubject(dugout), await floorSubject(bench)];
  if (bench.peer) subjects.push(await startPeer(bench));
  const only = new RegExp(process.env.BENCH_ONLY ?? "");
  const columns = [
    "Workload",
    ...subjects.map(({ name }) => name),
    ...(bench.peer ? ["Dugout ÷ Paperclip", "Target"] : []),
  ];
  console.log(`| ${columns.join(" | ")} |\n${"|---".repeat(columns.length)}|`);

  for (const workload of workloads(bench).filter(({ name }) => only.test(name))) {
    const samples = await sample(workload, subjects, bench.quick ? 0.3 : 1.5);
    const cells = samples.map((each) =>
      each.length ? `${shown(median(each))} ${workload.unit}${spread(each)}` : "failed",
    );
    const [own, , peer] = samples.map(median) as [number, number, number?];
    if (peer !== undefined) {
      const ratio = workload.unit === "/s" ? own / peer : peer / own;
      cells.push(`${shown(ratio)}×`, `${workload.target}× ${ratio >= workload.target ? "met" : "MISSED"}`);
    }
    console.log(`| ${[workload.name, ...cells].join(" | ").replaceAll(" /s", "/s")} |`);
  }
}

/** The first round warms up. A round that Paperclip fails is reported, and is its last; one that Dugout fails ends the run. */
async function sample(workload: Workload, subjects: Subject[], seconds: number): Promise<number[][]> {
  const samplers: Sampler[] = [];
  for (const subject of subjects) samplers.push(await workload.prepare(subject));
  const samples = subjects.map((): number[] => []);
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [index, sampler] of samplers.entries()) {
      try {
        const value = await sampler(seconds);
        if (round > 0) samples[index]?.push(value);
      } catch (error) {
        if (subjects[index]?.name !== "Paperclip") throw error;
        samplers.pop();
        console.error(
          `Paperclip failed a round of "${workload.name}": ${(error as Error).message.slice(0, 200)}`,
        );
      }
    }
  }
  return samples;
}

async function startPeer(bench: Bench): Promise<Subject> {
  installPaperclip();
  const { home, remove } = paperclipHome();
  bench.afterwards(remove);
  const { url, stop } = await startPaperclip(home);
  bench.afterwards(stop);
  requireSlowDisk(home);
  return paperclipSubject(url);
}
