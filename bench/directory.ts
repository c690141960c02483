// A change of the directory must cost the same however large that is, and however many listen.
import assert from "node:assert/strict";
import type { Bench } from "./harness/bench.ts";
import type { Instance } from "./harness/instance.ts";
import { inParallel, times } from "./harness/measure.ts";
import { besideOthers } from "./strain/bystander.ts";

const TOKEN = 'mutation ($actor: ID!) { createToken(actor: $actor, name: "bench") { secret } }';
const ROLE = 'mutation ($role: Role) { setRole(project: "P1", person: "someone", role: $role) { id } }';
const RENAME = 'mutation ($name: String!) { updateProject(input: { project: "P1", name: $name }) { id } }';

export default async function directory(bench: Bench): Promise<void> {
  const [small, large] = [await bench.dugout(), await bench.dugout()];
  const [projects, people, tokens] = [300, 2000, 5000].map((count) => bench.size(count)) as [
    number,
    number,
    number,
  ];
  await Promise.all([fill(small, 1, 0, 0), fill(large, projects, people, tokens)]);

  const changes: Record<string, (instance: Instance, index: number) => Promise<unknown>> = {
    "make a token": ({ ask }) => ask(TOKEN, { actor: "someone" }),
    "change a role": ({ ask }, index) => ask(ROLE, { role: index % 2 ? "MEMBER" : "VIEWER" }),
    "rename a project": ({ ask }, index) => ask(RENAME, { name: `Name ${index}` }),
  };
  console.log(`One project → ${projects} projects, ${people} people and ${tokens} tokens`);
  for (const [name, change] of Object.entries(changes)) {
    const samples: [number[], number[]] = [[], []];
    for (let round = 0; round < 3; round++) {
      for (const [side, instance] of [small, large].entries())
        samples[side]?.push(...(await times(20, (index) => change(instance, index))));
    }
    bench.growth(name, ...samples, 2);
  }

  // Ten tabs each, which stays within a token's rate of requests.
  const subscribers = bench.size(1000);
  const secrets: string[] = [];
  await inParallel(subscribers / 10, 1, async (index) =>
    secrets.push((await large.ask<{ secret: string }>(TOKEN, { actor: `person-${index + 1}` })).secret),
  );
  let heard = 0;
  await inParallel(subscribers, 8, async (index) =>
    bench.afterwards(
      await large.subscribe(
        "subscription { inbox { openCount } }",
        () => heard++,
        secrets[index % secrets.length],
      ),
    ),
  );
  assert.equal(heard, subscribers);
  const beside = `with ${subscribers} inbox subscriptions open`;
  await besideOthers(bench, large, `makes a token, ${beside}`, () => large.ask(TOKEN, { actor: "someone" }));
}

/** Each of the people is a member of two projects, and every agent is connected. */
async function fill({ ask, sql }: Instance, projects: number, people: number, tokens: number): Promise<void> {
  await ask(
    'mutation { createPerson(input: { handle: "someone", name: "Someone", email: "someone@example.com" }) { id } }',
  );
  await inParallel(projects, 1, (index) =>
    ask(`mutation { createProject(input: { key: "P${index + 1}", name: "Bench" }) { id } }`),
  );
  const id = (kind: number, number: string): string =>
    `'00000000-0000-7000-800${kind}-' || lpad(to_hex(${number}), 12, '0')`;
  await sql(`
    INSERT INTO "Actor" SELECT copy.* FROM "Actor" sample, generate_series(1, ${people}) n, jsonb_populate_record(sample,
      jsonb_build_object('id', ${id(1, "n")}, 'handle', 'person-' || n, 'email', n || '@example.com')) copy
    WHERE sample.handle = 'someone';
    INSERT INTO "Membership" (id, "projectId", "personId", role)
    SELECT ${id(2, "2 * n + k")}, project.id, ${id(1, "n")}, 'MEMBER' FROM generate_series(1, ${people}) n, generate_series(0, 1) k, "Project" project
    WHERE key = 'P' || (n + k) % ${projects} + 1;
    INSERT INTO "Token" (id, "actorId", name, hash, "createdAt")
    SELECT ${id(3, "n")}, ${id(1, `n % ${people || 1} + 1`)}, 'filler', md5(n::text), now() FROM generate_series(1, ${tokens}) n;
    UPDATE "Actor" SET runtime = 'EXTERNAL' WHERE kind = 'AGENT';
    INSERT INTO "Token" (id, "actorId", name, hash, "createdAt") SELECT id, id, 'filler', md5(id), now() FROM "Actor" WHERE kind = 'AGENT';
    UPDATE "Instance" SET "directoryVersion" = "directoryVersion" + 1;
    ANALYZE`);
  // A node with a private cluster looks for no change but its own.
  await ask(TOKEN, { actor: "someone" });
}
