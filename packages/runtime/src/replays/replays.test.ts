import { useDugout } from "@dugout/testkit/dugout";
import { MemoryClient } from "@dugout/testkit/memory";
import { useProvider } from "@dugout/testkit/models";
import { CENTS, dollarsCase, replay } from "@dugout/testkit/replays";
import { expect, it } from "vitest";

const dugout = useDugout();
const provider = useProvider(dugout);
const { admin } = dugout;

it("fails under the memory that went wrong, and passes under one with the right rule", async () => {
  const memory = new MemoryClient(admin, await dugout.project());
  const { case: tried } = await dollarsCase(dugout, provider, memory.key);
  expect(tried).toMatchObject({ state: "COUNTS", checks: [{ kind: "ORIGINAL", outcome: "FAILED" }] });
  expect(tried.checks[0].writes).toEqual([{ title: "Commented on its task", text: "It is 3 dollars." }]);

  const plain = await replay(dugout, tried.id);
  expect(plain).toMatchObject({
    outcome: "FAILED",
    writes: tried.checks[0].writes,
    tokens: 220,
    judgeTokens: 110,
  });
  const files = [{ path: memory.path("agents/engineer/rules/cents.md"), content: CENTS }];
  const taught = await replay(dugout, tried.id, { files, model: "cheaper" });
  expect(taught).toMatchObject({ outcome: "PASSED", reason: "It has /300 cents/.", model: "cheaper" });
  expect(taught.log[0].text).toBe('→ add_comment {"body":"It is 300 cents."}');
});
