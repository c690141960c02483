import { gunzipSync, gzipSync } from "node:zlib";
import { useDugout } from "@dugout/testkit/dugout";
import { upload } from "@dugout/testkit/files";
import { damaged, fuzz } from "@dugout/testkit/fuzz";
import fc from "fast-check";
import { expect, test } from "vitest";

const dugout = useDugout();
const { admin } = dugout;
const headers = { authorization: `Bearer ${admin.token}` };

test("a damaged archive is refused in a sentence, or gives tasks that can be read and exported", async () => {
  const team = await dugout.team();
  const parent = await team.task({
    labels: ["bug"],
    attachments: [(await upload(admin, team.key, "a.txt", "Words")).id],
  });
  await admin.comment(parent, "An answer", { replyTo: (await admin.comment(parent, "A question")).id });
  await admin.updateTask(await team.task({ parent: parent.key }), { status: "DONE" });
  await team.task({ cadence: "0 9 * * 1", blockedBy: [parent.key] });
  const exported = async (key: string) =>
    gunzipSync(await (await fetch(`${dugout.url}/export?project=${key}`, { headers })).arrayBuffer());
  const tar = await exported(team.key);
  const key = await dugout.project({ template: "blank" });

  // A change of length shifts every later header, so most accidents here keep it, and land within the tasks.
  const start = tar.indexOf("/files/");
  const inPlace = fc
    .tuple(fc.noBias(fc.integer({ min: start, max: tar.length - 1 })), fc.constantFrom(...'0 9Az-"\\/.\0'))
    .map(([at, sign]) => {
      const copy = Buffer.from(tar);
      copy.write(sign, at);
      return copy;
    });
  await fuzz(fc.oneof(damaged([tar]), inPlace, inPlace), 40, async (bytes) => {
    const response = await fetch(`${dugout.url}/import?project=${key}`, {
      method: "POST",
      headers,
      body: gzipSync(bytes),
    });
    expect([200, 400, 413], await response.text()).toContain(response.status);
  });
  const { tasks } = await admin.ask(`{ project(key: "${key}") { tasks { nodes { key } } } }`);
  expect(tasks.nodes.length).toBeGreaterThanOrEqual(3);
  for (const task of tasks.nodes) await admin.thread(task);
  await exported(key);
});
