// Requests that could hold up everyone else, and costs that could grow with the wrong thing. BENCH_ONLY picks parts.
import type { Bench } from "./harness/bench.ts";
import { blockers } from "./strain/blockers.ts";
import { commonWord } from "./strain/common-word.ts";
import { eventReplays } from "./strain/event-replays.ts";
import { largeAnswers } from "./strain/large-answers.ts";
import { largeFiles } from "./strain/large-files.ts";
import { largeWrites } from "./strain/large-writes.ts";
import { newProject } from "./strain/new-project.ts";

const parts = {
  writes: largeWrites,
  files: largeFiles,
  answers: largeAnswers,
  events: eventReplays,
  search: commonWord,
  blockers,
  statistics: newProject,
};

export default async function strain(bench: Bench): Promise<void> {
  const only = new RegExp(process.env.BENCH_ONLY ?? "");
  for (const [name, part] of Object.entries(parts)) {
    if (!only.test(name)) continue;
    await part(bench);
    await bench.cleanUp();
  }
}
