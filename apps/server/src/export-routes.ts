import type { IncomingMessage } from "node:http";
import { type Core, refuse } from "@dugout/core/kernel";
import { identify } from "./identify.ts";
import type { Route } from "./routes.ts";
import { sendCsv, sendDownload } from "./send-download.ts";

export function exportRoutes(core: Core): Route[] {
  return [
    {
      path: "/export",
      async handle(request, response) {
        const caller = await identify(core, request);
        const project = queryOf(request).get("project");
        if (request.method !== "GET" || !project) refuse("BAD_INPUT", "Export with GET /export?project=KEY.");
        const { name, content } = await (await import("@dugout/core/exporting")).exportProject(
          caller,
          project,
        );
        await sendDownload(response, { name, type: "application/gzip" }, content);
      },
    },
    {
      path: "/tasks.csv",
      async handle(request, response) {
        const caller = await identify(core, request);
        const query = queryOf(request);
        const asked = { filter: filterOf(query.get("filter")), orderBy: query.get("orderBy") };
        const rows = await (await import("@dugout/core/exporting")).taskSheet(caller, asked);
        await sendCsv(response, "tasks.csv", rows, { quoted_string: true, record_delimiter: "windows" });
      },
    },
  ];
}

function queryOf({ url }: IncomingMessage): URLSearchParams {
  return new URL(url ?? "", "http://dugout.invalid").searchParams;
}

function filterOf(text: string | null): unknown {
  try {
    return JSON.parse(text ?? "null");
  } catch {
    refuse("BAD_INPUT", '`filter` is not JSON. Give a TaskFilter, such as {"projects":["WEB"]}.');
  }
}
