import { useDugout } from "@dugout/testkit/dugout";
import { settled, useProvider } from "@dugout/testkit/models";
import { call } from "@dugout/testkit/provider";
import { CENTS } from "@dugout/testkit/replays";
import { DOLLARS, endedTrial, Tried } from "@dugout/testkit/trials";
import { beforeAll, expect, it } from "vitest";

const dugout = useDugout();
const provider = useProvider(dugout);
const { admin } = dugout;
let tried: Tried;

const share = (percent) =>
  admin.ask(`mutation { setTrialShare(project: "AUTO", percent: ${percent}) { id } }`);
const rules = async () =>
  (await tried.memory.agent("engineer", "learnedRules { text }")).learnedRules.map(({ text }) => text);
const untried = async () =>
  (await tried.project("untriedRules { text }")).untriedRules.map(({ text }) => text);

/** The trial that the next minute starts, at its end. */
async function nextTrial() {
  const newest = async () => (await tried.project("trials(first: 1) { nodes { id } }")).trials.nodes[0]?.id;
  const before = await newest();
  await dugout.advance({ minutes: 1 });
  const id = await newest();
  return id === before ? null : endedTrial(admin, id);
}

beforeAll(async () => {
  tried = await Tried.start(dugout, provider, "AUTO");
  await tried.case();
});

it("starts nothing without a share, nor for the rules that were there before it", async () => {
  await tried.rule("old", "Be brief.");
  expect(await nextTrial()).toBeNull();
  await share(10);
  expect(await nextTrial()).toBeNull();
});

it("tries a new rule once, and keeps one that helps", async () => {
  await tried.rule("cents", CENTS);
  expect(await untried()).toEqual([CENTS]);
  expect(await nextTrial()).toMatchObject({ kind: "RULE", verdict: "BETTER", commit: null });
  expect(await nextTrial()).toBeNull();
  expect(await admin.inbox()).toEqual([]);
});

it("withdraws one that is WORSE, tells the admins and the Coach, and lets a person have the last word", async () => {
  await tried.rule("dollars", DOLLARS);
  const trial = await nextTrial();
  expect(trial.verdict).toBe("WORSE");
  expect(await rules()).not.toContain(DOLLARS);
  expect((await admin.ask("{ inbox { nodes { kind text trial { id } } } }")).nodes).toEqual([
    {
      kind: "PROBLEM",
      text: expect.stringContaining(`was withdrawn: “${DOLLARS}”`),
      trial: { id: trial.id },
    },
  ]);

  // The Coach is told, and writes it again all the same.
  const { task } = await tried.mistake();
  await admin.updateTask(task, { status: "BACKLOG" });
  const { id } = await admin.comment(task, "That is not how we do it here.");
  const add = { agent: "engineer", text: DOLLARS, addsCheck: false, evidence: [id] };
  provider.script({ agent: "coach", task }, call("submit_review", { summary: "Dollars.", rules: [{ add }] }));
  await admin.updateTask(task, { status: "DONE" });
  await settled(dugout, task);
  expect(provider.requestsOf({ agent: "coach", task })[0].briefing).toMatch(
    /WORSE "The rule “Give every amount in dollars.*The rule was withdrawn/,
  );
  expect(await rules()).toContain(DOLLARS);
  const again = await nextTrial();
  expect(await rules()).not.toContain(DOLLARS);

  await tried.memory.revert(again.commit.oid);
  expect(await nextTrial()).toBeNull();
  expect(await rules()).toContain(DOLLARS);
});

it("lets a rule wait until the share can pay for it, and stops a trial that overspends it", async () => {
  const { trialTokensLeft } = await tried.project("trialTokensLeft");
  const spent = 10_000_000 - trialTokensLeft;
  await admin.mutate("updateProject", { project: "AUTO", dailyTokenLimit: spent * 100 }, "id");
  await share(1);
  await tried.rule("sign", "Sign your comments.");
  expect(await nextTrial()).toBeNull();
  expect(await untried()).toEqual(["Sign your comments."]);

  await share(3);
  tried.instead = () => ({
    ...call("add_comment", { body: "Long." }),
    usage: { input: Math.ceil(spent * 2), output: 0 },
  });
  expect(await nextTrial()).toMatchObject({
    status: "STOPPED",
    summary: expect.stringContaining("the share for trials was spent"),
  });
});
