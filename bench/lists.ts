// Each filter and order on 200 tasks and on 100,000 in 50 projects, and one change of 200 tasks.
import assert from "node:assert/strict";
import type { Bench } from "./harness/bench.ts";
import { fillBoards, RARE } from "./harness/fill-boards.ts";
import type { Instance } from "./harness/instance.ts";
import { times } from "./harness/measure.ts";

/** Every filter below passes this many tasks on the small side too, so both sides answer with as many. */
const PAGE = RARE;

const CARDS = `query ($filter: TaskFilter, $orderBy: TaskOrder, $first: Int, $after: String) {
  tasks(filter: $filter, orderBy: $orderBy, first: $first, after: $after) {
    pageInfo { endCursor }
    nodes { id key title status priority dueOn labels { name } assignee { handle } takenBy { handle } runState { badge } }
  }
}`;

interface Cards {
  pageInfo: { endCursor: string };
  nodes: { id: string }[];
}

const ORDERS = ["NEWEST", "UPDATED", "PRIORITY", "DUE", "MANUAL"];
const FILTERS: Record<string, object> = {
  "one status": { status: ["TODO"] },
  "a common label": { labels: ["common"] },
  "a rare label": { labels: ["rare"] },
  "taken by a person": { takenBy: "owner" },
  "taken by one who seldom does": { takenBy: "seldom" },
  creator: { creator: "owner" },
  "a rare creator": { creator: "seldom" },
  "the team's reviewer": { reviewer: "reviewer" },
  "a rare reviewer": { reviewer: "seldom" },
  "due by today": { dueTo: "P0D" },
  "created in the last 3 months": { createdFrom: "-P3M" },
  "created long ago": { createdTo: "-P9M" },
  "updated in the last 3 months": { updatedFrom: "-P3M" },
  "updated long ago": { updatedTo: "-P9M" },
  "closed in the last 6 months": { closedFrom: "-P6M" },
  "closed long ago": { closedTo: "-P9M" },
};

export default async function lists(bench: Bench): Promise<void> {
  const sides = [await bench.dugout(), await bench.dugout()] as const;
  await fillBoards(sides[0], { projects: 1, tasks: 200 });
  await fillBoards(sides[1], { projects: 50, tasks: bench.size(100_000) });

  /** The two take turns, so that a slow moment hits both. The first calls let the server and PostgreSQL settle on a plan. */
  async function compare(name: string, variables: object, { late = false } = {}): Promise<void> {
    const samples: [number[], number[]] = [[], []];
    const cursors = await Promise.all(
      sides.map(async ({ ask }) =>
        late ? (await ask<Cards>(CARDS, { ...variables, first: 100 })).pageInfo.endCursor : null,
      ),
    );
    for (let round = -10; round < 50; round++) {
      for (const index of [0, 1] as const) {
        const start = performance.now();
        const { nodes } = await sides[index].ask<Cards>(CARDS, {
          ...variables,
          first: PAGE,
          after: cursors[index],
        });
        if (round >= 0) samples[index].push(performance.now() - start);
        assert.equal(nodes.length, PAGE, name);
      }
    }
    bench.growth(name, ...samples, 1.5);
  }

  for (const [where, scope] of [
    ["in one project", { projects: ["P1"] }],
    ["across projects", {}],
  ] as const) {
    for (const orderBy of ORDERS) {
      await compare(`${orderBy} ${where}`, { filter: scope, orderBy });
      await compare(`${orderBy} ${where}, a later page`, { filter: scope, orderBy }, { late: true });
    }
    for (const [name, filter] of Object.entries(FILTERS))
      await compare(`${name}, ${where}`, { filter: { ...scope, ...filter } });
  }
  for (const orderBy of ORDERS)
    await compare(`${orderBy} across two of the projects`, { filter: { projects: ["P1", "HQ"] }, orderBy });
  for (const orderBy of ORDERS)
    await compare(`a column by ${orderBy}`, { filter: { projects: ["P1"], status: ["TODO"] }, orderBy });
  await changeMany(bench, sides[1]);
}

async function changeMany(bench: Bench, { ask }: Instance): Promise<void> {
  const { nodes } = await ask<Cards>(CARDS, { filter: { projects: ["P1"] }, first: 200 });
  const change = "mutation ($input: UpdateTasksInput!) { updateTasks(input: $input) { id } }";
  const tasks = nodes.map(({ id }) => id);
  const samples = await times(10, (index) =>
    ask(change, { input: { tasks, priority: index % 2 ? "HIGH" : "LOW" } }),
  );
  bench.figure(`change the priority of ${tasks.length} tasks`, samples, "ms");
}
