// Under a cap of 512 MB: the largest request of each kind succeeds, and one ten times past its limit is refused at once.
import type { Bench } from "./harness/bench.ts";
import { Capped } from "./harness/capped.ts";
import { answers, bodies, queries, texts } from "./limits/api.ts";
import { attachments, pushes } from "./limits/files.ts";
import { archives, bundles, imports, oversizedImports, skills } from "./limits/moving.ts";

export default async function limits(bench: Bench): Promise<void> {
  const only = new RegExp(process.env.BENCH_ONLY ?? "");
  for (const [name, group] of Object.entries({
    texts,
    bodies,
    queries,
    answers,
    attachments,
    pushes,
    imports,
    oversizedImports,
    archives,
    bundles,
    skills,
  })) {
    if (!only.test(name)) continue;
    console.log(`\n${name}`);
    const server = await Capped.start(bench);
    await group(server, bench).catch((error: Error) => {
      console.error(error.message);
      process.exitCode = 1;
    });
    for (const fault of server.instance.output().match(/.*"level":50.*/g) ?? []) console.error(fault);
    await server.instance.stop();
  }
}
