import { readPage } from "./paging.ts";
import type { Database } from "./store/database.ts";

// Never run. The type check fails if one of these mistakes is no longer an error.

export function misspeltColumns(db: Database): void {
  const order = { key: "number", newestFirst: true } as const;
  void readPage(db, "Task", { ...order, where: { assigneeId: "a" } }, {}, { select: { title: true } });
  // @ts-expect-error in a filter
  void readPage(db, "Task", { ...order, where: { assigneeId: "a", priorty: "HIGH" } }, {});
  // @ts-expect-error in an enum's value
  void readPage(db, "Task", { ...order, where: { priority: oneOf(["HIHG" as const]) } }, {});
  // @ts-expect-error in the order
  void readPage(db, "Task", { ...order, key: "numbre", where: {} }, {});
  // @ts-expect-error in a selection
  void readPage(db, "Task", { ...order, where: {} }, {}, { select: { id: true, titel: true } });
}
