import pg from "pg";
import { vi } from "vitest";

/**
 * What a server in this process sends to PostgreSQL for one call. The call is made three times and the shortest
 * list is kept, since indexing and other work in the background can add to one.
 */
export async function statementsOf(call: () => Promise<unknown>): Promise<string[]> {
  const query = vi.spyOn(pg.Client.prototype, "query");
  try {
    const tries: string[][] = [];
    for (let attempt = 0; attempt < 3; attempt++) {
      query.mockClear();
      await call();
      tries.push(query.mock.calls.map(([sent]: any[]) => sent.text ?? sent));
    }
    return tries.sort((a, b) => a.length - b.length)[0];
  } finally {
    query.mockRestore();
  }
}
