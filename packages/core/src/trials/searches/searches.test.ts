import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { useProvider } from "@dugout/testkit/models";
import { call, hang } from "@dugout/testkit/provider";
import { CENTS } from "@dugout/testkit/replays";
import { DOLLARS, readTrial, Tried } from "@dugout/testkit/trials";
import { expect, it } from "vitest";

const dugout = useDugout();
const provider = useProvider(dugout);
const { admin } = dugout;

it("finds the commit that broke a case, and says so where none did", async () => {
  const tried = await Tried.start(dugout, provider, "BISECT");
  await tried.rule("cents", CENTS);
  const input = { cases: [await tried.case()], bisect: true, repeats: 4 };
  await tried.memory.write({ "docs/a.md": "A", "agents/reviewer/rules/a.md": "Be kind." });
  expect((await refused(tried.begin(input), "BAD_INPUT")).message).toContain(
    "changed what @engineer is told",
  );

  await tried.rule("a", "Be brief.");
  const sound = await tried.trial(input);
  expect(sound).toMatchObject({ verdict: "UNCLEAR", commit: null, steps: [{ verdict: "UNCLEAR" }] });

  for (const name of "bcd") await tried.rule(name, `Mind ${name}.`);
  await tried.rule("dollars", DOLLARS);
  const culprit = await tried.memory.head();
  for (const name of "efg") await tried.rule(name, `Mind ${name}.`);
  const found = await tried.trial(input);
  expect(found).toMatchObject({
    verdict: "WORSE",
    commit: { oid: culprit },
    baseline: { passed: 4 },
    candidate: { passed: 0 },
  });
  expect(found.summary).toContain("“Change dollars”, broke it");
  expect(found.steps.length).toBeLessThanOrEqual(4);

  tried.instead = () => hang;
  const id = await tried.begin({ ...input, baseline: { commit: (await tried.memory.history()).at(-1).oid } });
  await admin.ask(`mutation { stopTrial(trial: "${(await readTrial(admin, id)).steps[0].id}") { id } }`);
  expect(await readTrial(admin, id)).toMatchObject({
    status: "STOPPED",
    replaysLeft: 0,
    steps: [{ verdict: "UNCLEAR" }],
  });
});

it("proposes to remove the rules that the model does not need, and keeps one of two that stand in for each other", async () => {
  const tried = await Tried.start(dugout, provider, "PRUNE");
  const input = { agent: "engineer", prune: true, repeats: 2 };
  await tried.rule("untested", "Be brief.");
  await refused(tried.begin(input), "BAD_INPUT");
  const twin = await tried.rule("a-cents", `${CENTS} Always.`);
  await tried.case({ rule: twin });
  await tried.case({ rule: await tried.rule("b-cents", CENTS) });
  const spare = await tried.rule("c-round", "Round nothing.");
  await tried.case({ rule: spare, needs: "Round nothing." });
  // The new model has learned the last one.
  tried.instead = ({ task }) =>
    task === "PRUNE-3" ? call("add_comment", { body: "It is 300 cents." }) : undefined;

  const head = await tried.memory.head();
  const trial = await tried.trial(input);
  expect(trial.proposal.files).toEqual([twin, spare].map((path) => ({ path, after: null })));
  expect(trial.summary).toContain("does not need 2 rules (of 3 tried)");
  expect(await tried.memory.head()).toBe(head);
  expect((await admin.inbox()).filter(({ kind }) => kind === "APPROVAL")).toHaveLength(1);

  await tried.memory.decide(trial.proposal, true);
  expect(await tried.trial(input)).toMatchObject({
    proposal: null,
    summary: expect.stringContaining("No rule is spare"),
  });
});
