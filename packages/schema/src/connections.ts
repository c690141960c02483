import type { Page, PageInfo } from "@dugout/core/kernel";
import type { ObjectRef, OutputRef } from "@pothos/core";
import { builder } from "./builder.ts";

type Types = typeof builder.$inferSchemaTypes;

const PageInfoType = builder.objectRef<PageInfo>("PageInfo").implement({
  fields: (t) => ({
    hasNextPage: t.exposeBoolean("hasNextPage"),
    hasPreviousPage: t.exposeBoolean("hasPreviousPage"),
    startCursor: t.exposeString("startCursor", { nullable: true }),
    endCursor: t.exposeString("endCursor", { nullable: true }),
  }),
});

export function connection<T>(name: string, node: OutputRef<T>): ObjectRef<Types, Page<T>> {
  return builder.objectRef<Page<T>>(`${name}Connection`).implement({
    fields: (t) => ({
      nodes: t.field({ type: [node as OutputRef<unknown>], resolve: (page) => page.nodes }),
      totalCount: t.int({ resolve: (page) => page.totalCount() }),
      pageInfo: t.field({ type: PageInfoType, resolve: (page) => page.pageInfo }),
    }),
  });
}

export const forwardArgs = builder.args((t) => ({
  first: t.int({ description: "50 unless given, and at most 200." }),
  after: t.string(),
}));

export const backwardArgs = builder.args((t) => ({ last: t.int(), before: t.string() }));
