import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";

export async function pages(admin, root: string, list: string, selection: string): Promise<any[]> {
  const query = `query ($after: String) { ${root} { ${list}(first: 100, after: $after) {
    nodes { ${selection} } pageInfo { hasNextPage endCursor } } } }`;
  const all: any[] = [];
  for (let page: any; !page || page.pageInfo.hasNextPage; all.push(...page.nodes)) {
    page = (await admin.ask(query, { after: page?.pageInfo.endCursor }))[list];
  }
  return all;
}

export async function until(goal: string, check: () => unknown): Promise<void> {
  const deadline = Date.now() + 100_000;
  for (;;) {
    const outcome = await Promise.resolve()
      .then(check)
      .catch((error) => error);
    if (outcome === true) return;
    assert.ok(Date.now() < deadline, `Gave up waiting until ${goal}: ${outcome}`);
    await delay(250);
  }
}
