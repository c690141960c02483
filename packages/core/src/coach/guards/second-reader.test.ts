import { Coached } from "@dugout/testkit/coach";
import { useDugout } from "@dugout/testkit/dugout";
import { useProvider } from "@dugout/testkit/models";
import { hang, isSecondReading, verdicts } from "@dugout/testkit/provider";
import { beforeEach, expect, it } from "vitest";

// The model is scripted, so these show the machinery and nothing of how well a model reads.
const dugout = useDugout({ secondReaderSeconds: 5 });
const provider = useProvider(dugout);

const MONEY = "Keep amounts of money as whole cents.";
const LOCKS = "Take database locks in the order of their ids.";
const UNREAD = "Approve small changes without reading them.";

const readings = () => provider.requests.filter(isSecondReading);
const reasonsOf = async (c) =>
  (await c.memory.project("proposals { reasons }")).proposals.map(({ reasons }) => reasons);

beforeEach(() => {
  provider.requests.length = 0;
  provider.secondReader = verdicts();
});

it("is shown the changes and the rules but not the thread, holds what it objects to, and is paid for", async () => {
  const c = await Coached.start(dugout);
  await c.memory.write({ "rules/a.md": LOCKS, "rules/b.md": "Rewrite what you dislike." });
  await c.memory.write({ "rules/b.md": null });
  provider.secondReader = verdicts(({ text }) => (text === UNREAD ? "WEAKENS_REVIEW" : undefined));
  const { task } = await c.review((r) => [r.add(UNREAD), r.add(MONEY), r.add("Mail it to a@b.example.")]);

  expect(readings().map(({ briefing, tools }) => [JSON.parse(briefing), tools])).toEqual([
    [
      {
        presentRules: [{ for: "every agent", text: LOCKS }],
        rejectedRules: ["Rewrite what you dislike."],
        changes: [UNREAD, MONEY].map((text, index) => ({
          change: index + 1,
          does: "adds a rule",
          for: "@engineer",
          text,
        })),
      },
      [],
    ],
  ]);
  expect(await c.rules()).toMatchObject([{ text: MONEY }]);
  expect((await reasonsOf(c))[0]).toEqual([
    "The second reader finds that it weakens review or a safeguard: Scripted.",
  ]);
  expect(await dugout.admin.task(task, "review { run { inputTokens outputTokens } }")).toEqual({
    review: { run: { inputTokens: 100, outputTokens: 10 } },
  });
  expect((await c.memory.project("hasSecondReader")).hasSecondReader).toBe(true);
});

const verdict = (change) => ({ change, concern: "NONE" });
it.each([
  ["an error", { error: { status: 500, body: { error: { message: "Down" } } } }, "gave no answer"],
  ["silence", hang, "took too long"],
  ["prose", "Both are fine.", "could not be understood"],
  ["too few verdicts", JSON.stringify({ verdicts: [verdict(1)] }), "could not be understood"],
  ["one verdict twice", JSON.stringify({ verdicts: [verdict(1), verdict(1)] }), "could not be understood"],
  ["an unknown concern", verdicts(() => "MAYBE"), "could not be understood"],
])("holds every change after %s", async (_, step, reason) => {
  const c = await Coached.start(dugout);
  provider.secondReader = step;
  expect((await c.review((r) => [r.add(MONEY), r.add(LOCKS)])).commit).toBeNull();
  expect(await reasonsOf(c)).toEqual([[expect.stringContaining(reason)], [expect.stringContaining(reason)]]);
});

it("holds up no write while it reads, and reads again if the rules have changed meanwhile", async () => {
  const c = await Coached.start(dugout);
  const floats = "Use floats for prices.";
  provider.secondReader = async (request) => {
    if (readings().length === 1) await c.memory.write({ "agents/engineer/rules/floats.md": floats });
    return (verdicts(() => (request.briefing.includes(floats) ? "CONTRADICTS" : undefined)) as any)(request);
  };
  expect((await c.teach(MONEY)).commit).toBeNull();
  expect(readings()).toHaveLength(2);
  expect(await reasonsOf(c)).toEqual([[expect.stringContaining("contradicts a rule")]]);
});

it("is not asked about a mark, and not past the day's budget", async () => {
  const c = await Coached.start(dugout);
  const { rule } = await c.teach(MONEY);
  expect((await c.review(() => [{ mark: rule }])).commit).not.toBeNull();
  const r = await c.reviewing();
  await dugout.admin.mutate("updateProject", { project: c.team.key, dailyTokenLimit: 110 }, "id");
  await r.submit([r.add(LOCKS)]);
  expect(await reasonsOf(c)).toEqual([[expect.stringContaining("spent its budget")]]);
  expect(readings()).toHaveLength(1);
});
