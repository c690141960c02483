import { useDugout } from "@dugout/testkit/dugout";
import { expect, it } from "vitest";

const dugout = useDugout();
const { admin } = dugout;

it.each(["application/json", "application/graphql-response+json"])(
  "streams a large answer as %s",
  async (accept) => {
    const task = await admin.createTask({ project: await dugout.project() });
    const bodies = Array.from({ length: 8 }, (_, n) => `${n} ${'"😀\\ é\n'.repeat(12_000)}.`);
    for (const body of bodies) await admin.comment(task, body);
    const page = "thread(last: 200) { nodes { ... on Comment { body } } }";
    const response = await fetch(`${dugout.url}/graphql`, {
      method: "POST",
      headers: { accept, "content-type": "application/json", authorization: `Bearer ${admin.token}` },
      body: JSON.stringify({
        query: `{ task(id: "${task.id}") { parent { id } labels { id } ${page} again: ${page} } }`,
      }),
    });
    expect(Object.fromEntries(response.headers)).toMatchObject({
      "content-type": `${accept}; charset=utf-8`,
      "transfer-encoding": "chunked",
    });
    const thread = { nodes: bodies.map((body) => ({ body })) };
    expect(await response.json()).toEqual({
      data: { task: { parent: null, labels: [], thread, again: thread } },
    });
  },
);
