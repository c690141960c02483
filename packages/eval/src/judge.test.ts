import { readQuestion } from "@dugout/testkit/eval";
import { expect, it, vi } from "vitest";
import { Judge, SILENT } from "./judge.ts";

const acts = ["Red", "Green", "Blue"];
const usage = { tokens: { input: 1, cached: 0, output: 1 }, cost: null };

function judgeThat(answer, atOnce = 4) {
  const ask = vi.fn(async (message) => ({ ...usage, text: await answer(readQuestion(message)) }));
  return { judge: new Judge(ask, atOnce), ask };
}

it("asks an identical question once, and as many others at once as it may", async () => {
  let release;
  const gate = new Promise((resolve) => (release = resolve));
  const { judge, ask } = judgeThat(({ pick }) => gate.then(() => pick("Red")), 3);
  const answers = Promise.all([..."aaabbcde"].map((rule) => judge.choose(rule, "Paint it.", acts)));
  await expect.poll(() => ask.mock.calls.length).toBe(3);
  release();
  expect(await answers).toEqual(Array(8).fill("Red"));
  expect(ask).toHaveBeenCalledTimes(5);
});

it("puts each choice in each place about as often", async () => {
  const { judge } = judgeThat(() => "A");
  const chosen = await Promise.all(
    Array.from({ length: 400 }, (_, n) => judge.choose(`${n}`, "Paint it.", acts)),
  );
  for (const act of [...acts, SILENT])
    expect(chosen.filter((each) => each === act).length).toBeGreaterThan(75);
});

it.each(["%", "It names a colour.\n\n**%**\n", "Answer: %", "%. Green", "(%)"])(
  "reads the answer %j",
  async (form) => {
    const { judge } = judgeThat(({ pick }) => form.replace("%", pick("Green")));
    expect(await judge.choose("Use green.", "Paint it.", acts)).toBe("Green");
  },
);

it.each(["", "Z", "A rule like this is hard to judge."])(
  "gives no score where the judge keeps saying %j",
  async (text) => {
    const { judge, ask } = judgeThat(() => text);
    await expect(judge.choose("Use green.", "Paint it.", acts)).rejects.toThrow(/names no choice/);
    expect(ask).toHaveBeenCalledTimes(3);
  },
);

it.each(["visitorCount", "q7", SILENT])("refuses a judge that chooses %j whatever the rule", async (act) => {
  await expect(judgeThat(({ pick }) => pick(act)).judge.prove()).rejects.toThrow(/fails a control question/);
});
