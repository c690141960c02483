import { type Column, onTerminal, printJson, printTable, remark } from "./output.ts";

const PAGE = 200;

interface Page<Row> {
  nodes: Row[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

export interface Listed<Row> {
  rows: Row[];
  more: boolean;
}

export async function readPages<Row>(
  limit: number,
  read: (page: { first: number; after: string | null }) => Promise<Page<Row>>,
): Promise<Listed<Row>> {
  const rows: Row[] = [];
  for (let after: string | null = null; ; ) {
    const { nodes, pageInfo } = await read({ first: Math.min(PAGE, limit - rows.length), after });
    rows.push(...nodes);
    if (!pageInfo.hasNextPage || rows.length >= limit) return { rows, more: pageInfo.hasNextPage };
    after = pageInfo.endCursor;
  }
}

/** An empty list is no failure. */
export function printList<Row>(
  { rows, more }: Listed<Row>,
  columns: Column<Row>[],
  { json, none }: { json: boolean | undefined; none: string },
): void {
  if (json) printJson(rows);
  else printTable(rows, columns);
  if (!onTerminal || json) return;
  if (rows.length === 0) remark(none);
  if (more) remark(`\nThere are more than these ${rows.length}. Raise --limit to see them.`);
}
