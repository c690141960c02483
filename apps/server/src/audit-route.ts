import { AuditArea } from "@dugout/core/enums";
import { type AuditEntry, type Core, MAX_PAGE, parseInput } from "@dugout/core/kernel";
import { readAuditLog } from "@dugout/core/team";
import { z } from "zod";
import { identify } from "./identify.ts";
import type { Route } from "./routes.ts";
import { sendCsv } from "./send-download.ts";

const time = z.coerce.date("is not a time. Write one like 2030-01-31T09:00:00Z");
const filterInput = z
  .object({
    area: z.enum(AuditArea),
    actor: z.string(),
    project: z.string(),
    text: z.string(),
    since: time,
    until: time,
  })
  .partial();

/** The audit log as CSV, a page at a time. */
export function auditRoute(core: Core): Route {
  return {
    path: "/audit.csv",
    async handle(request, response) {
      const caller = await identify(core, request);
      const given = [...new URL(request.url ?? "", "http://dugout.invalid").searchParams];
      const filter = parseInput(filterInput, Object.fromEntries(given.filter(([, value]) => value)));
      let page = await readAuditLog(caller, { ...filter, first: MAX_PAGE });
      async function* entries(): AsyncGenerator<AuditEntry> {
        for (yield* page.nodes; page.pageInfo.hasNextPage; yield* page.nodes)
          page = await readAuditLog(caller, { ...filter, first: MAX_PAGE, after: page.pageInfo.endCursor });
      }
      const columns = ["at", "area", "actor", "token", "project", "text"];
      const cast = { date: (at: Date): string => at.toISOString() };
      await sendCsv(response, "audit.csv", entries(), { header: true, escape_formulas: true, columns, cast });
    },
  };
}
