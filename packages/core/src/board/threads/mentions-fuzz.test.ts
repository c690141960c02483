import { useDugout } from "@dugout/testkit/dugout";
import { damaged, fuzz } from "@dugout/testkit/fuzz";
import { expect, it } from "vitest";

const dugout = useDugout();

it("stores any comment or says why not, and tells a person only of one that holds their handle", async () => {
  const key = await dugout.project();
  const person = await dugout.person(key, "MEMBER", { handle: "pat" });
  const samples = [
    "@pat please look at `@pat`, and at [@pat](https://example.com/@pat).",
    "> @pat wrote\n\n```ts\n@pat()\n```\n\n- @captain/@pat\n  - \\@pat &#64;pat mail@pat.example ＠pat",
    "| a | @engineer |\n|---|---|\n| <b>@pat</b> | ![@pat][x] |\n\n[x]: www.example.com/@pat",
  ];
  const words = ["@", "@pat", "> ", "- ", "[", "](", "*", "_", "```", "<", "&#x", "    ", "\u0301"];
  let told = 0;
  await fuzz(damaged(samples, words), 100, async (bytes) => {
    const task = await dugout.admin.createTask({ project: key, status: "BACKLOG" });
    const comment = await dugout.admin.comment(task, `${bytes}`).catch((error) => {
      expect(error.message).toMatch(/(BAD_INPUT|TOO_LARGE).*`body`/);
    });
    const { nodes } = await person.ask("{ inbox(first: 1) { nodes { task { id } } } }");
    if (nodes[0]?.task.id !== task.id) return;
    told++;
    expect([comment?.id, `${bytes}`.replaceAll("\0", "")]).toEqual([
      expect.any(String),
      expect.stringMatching(/[@＠]pat/i),
    ]);
  });
  expect(told).toBeGreaterThan(20);
});
