import { type Core, refuse } from "@dugout/core/kernel";
import { type Route, sendJson } from "../routes.ts";
import { ping } from "./sql.ts";
import type { Traffic } from "./traffic.ts";

/** `/healthz` says that the process lives, and `/readyz` that it should be sent requests. */
export function healthRoutes(core: Core, traffic: Traffic): Route[] {
  return [
    { path: "/healthz", handle: (_, response) => sendJson(response, 200, { status: "ok" }) },
    {
      path: "/readyz",
      async handle(_, response) {
        if (traffic.draining) refuse("UNAVAILABLE", "This node is stopping. Use another.");
        await core.db.query(ping());
        sendJson(response, 200, { status: "ready" });
      },
    },
  ];
}
