import { setTimeout as pause } from "node:timers/promises";
import { hang, ScriptedProvider } from "@dugout/testkit/provider";
import type { Bench } from "./harness/bench.ts";
import { times } from "./harness/measure.ts";

const ARMS = "baseline { attempts passed } candidate { attempts passed }";
const PART = `{ verdict pValue tokenChange difference { estimate low high } ${ARMS} }`;
const TRIAL = `tokens replaysLeft overall ${PART} taught ${PART} others ${PART} cases { path verdict ${ARMS} }`;

/** What a person waits for around a large trial. The replays themselves are another suite's. */
export default async function (bench: Bench): Promise<void> {
  const count = bench.size(100);
  const provider = await new ScriptedProvider().start();
  bench.afterwards(() => provider.stop());
  const dugout = await bench.dugout();
  const mutate = (name: string, input: object, selection = "id"): Promise<{ id: string }> =>
    dugout.ask(
      `mutation ($input: ${name.charAt(0).toUpperCase()}${name.slice(1)}Input!) { ${name}(input: $input) { ${selection} } }`,
      { input },
    );
  await mutate("createCredential", provider.credential());
  await mutate("createProject", { key: "WEB", name: "Web" });
  provider.script({ agent: "engineer" }, "It is 3 dollars.");
  for (let made = 0; made < count; made++)
    await mutate("createTask", { project: "WEB", title: `Task ${made}`, assignee: "engineer" });
  const runs = (): Promise<{ id: string }[]> => dugout.sql(`SELECT id FROM "Run" WHERE status = 'SUCCEEDED'`);
  while ((await runs()).length < count) await pause(200);
  const files = (await runs()).map(({ id }, at) => ({
    path: `projects/web/cases/case-${at}.md`,
    content: `---\nrun: ${id}\n---\nThe amount is in cents.\n`,
  }));
  await mutate(
    "writeMemory",
    { base: await dugout.ask("{ memoryHead }"), message: "Add cases", files },
    "commit { oid }",
  );

  // No replay ends by itself, so that none takes the cores from what is measured.
  provider.judge = hang;
  const input = {
    project: "WEB",
    candidate: { files: [{ path: "projects/web/rules/cents.md", content: "Use cents." }] },
  };
  const estimate = "query ($input: StartTrialInput!) { trialEstimate(input: $input) { tokens } }";
  const size = `${count} cases and ${(count * 10).toLocaleString("en")} replays`;
  bench.figure(`estimate a trial of ${size}`, await times(10, () => dugout.ask(estimate, { input })), "ms");

  const began = performance.now();
  const { id } = await mutate("startTrial", input);
  bench.figure("start it", performance.now() - began, "ms");
  await dugout.sql(
    `UPDATE "Replay" SET status = 'ENDED', "endedAt" = now(), tokens = 1000,
       outcome = (CASE WHEN md5(id) < '8' THEN 'PASSED' ELSE 'FAILED' END)::"ReplayOutcome"
     WHERE "trialId" = $1`,
    [id],
  );
  bench.figure(
    "read its results, with every case's verdict",
    await times(20, () => dugout.ask(`{ trial(id: "${id}") { ${TRIAL} } }`)),
    "ms",
  );
}
