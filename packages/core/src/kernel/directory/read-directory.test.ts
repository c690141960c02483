import { useDugout } from "@dugout/testkit/dugout";
import { statementsOf } from "@dugout/testkit/statements";
import fc from "fast-check";
import { expect, it } from "vitest";
import { readDirectory } from "./read-directory.ts";

const dugout = useDugout();
const { admin } = dugout;

const TOKEN = 'mutation ($actor: ID!) { createToken(actor: $actor, name: "one more") { id } }';

it("comes to the same directory by its changes as by reading it whole, however far behind it was", async () => {
  const { db, directories } = dugout.core;
  const [projects, people] = [[await dugout.project()], [await dugout.person()]];
  const tokens: string[] = [];
  const pick = <T>(list: T[], which: number) => list[which % list.length];
  const acts = {
    person: async () => people.push(await dugout.person()),
    project: async () => projects.push(await dugout.project()),
    token: async (n) => tokens.push((await admin.ask(TOKEN, { actor: pick(people, n).id })).id),
    revoke: () => tokens.length > 0 && admin.ask(`mutation { revokeToken(id: "${tokens.shift()}") }`),
    role: (n) => dugout.setRole(pick(projects, n), pick(people, n).id, pick(["MEMBER", "VIEWER", null], n)),
    label: (n) => admin.createTask({ project: pick(projects, n), labels: [`label-${n % 3}`] }, "id"),
    rename: (n) => admin.mutate("updateProject", { project: pick(projects, n), name: `Name ${n}` }, "id"),
    // Its rows go by statements of their own, and not through the draft.
    erase: () =>
      projects.length > 1 &&
      admin.ask(`mutation { deleteProject(project: "${projects.at(-1)}", confirm: "${projects.pop()}") }`),
    olderNode: () =>
      db.pool.query(
        `UPDATE "Actor" SET name = name || '.'; UPDATE "Instance" SET "directoryVersion" = "directoryVersion" + 1`,
      ),
  };
  const past = [await directories.fresh()];
  let byChanges = 0;
  const act = fc.constantFrom(...Object.keys(acts), "token", "role", "role");
  const property = fc.asyncProperty(act, fc.nat(), async (name, which) => {
    await acts[name](which);
    past.push(await directories.fresh());
    const whole = await readDirectory(db);
    for (const earlier of [past.at(-2), pick(past.slice(-4), which), pick(past, which)]) {
      const caughtUp = await readDirectory(db, earlier);
      expect({ ...caughtUp, changes: undefined }).toEqual({ ...whole });
      if (caughtUp.changes) byChanges++;
    }
    expect(past.at(-1).rows).toEqual(whole.rows);
  });
  await fc.assert(property, { seed: 20300107, numRuns: 50, endOnFailure: true });
  expect(byChanges).toBeGreaterThan(50);
});

it("reads only the new token, and no inbox, when a token is made", async () => {
  const project = await dugout.project();
  const person = await dugout.person(project, "MEMBER");
  const inbox = person.subscribe("subscription { inbox { openCount } }");
  await inbox.next();
  const statements = await statementsOf(() => admin.ask(TOKEN, { actor: person.id }));
  await inbox.close();
  const reads = statements.filter((text) =>
    /FROM "public"."(Token|Actor|Membership|Project)"|COUNT\(\*\).*"InboxItem"/.test(text),
  );
  expect(reads).toEqual([expect.stringMatching(/FROM "public"."Token" .*WHERE .*"id" IN/)]);
});
