import { type Core, permitGlobalAdmin } from "@dugout/core/kernel";
import type { Registry } from "prom-client";
import { identify } from "../identify.ts";
import type { Route } from "../routes.ts";
import type { Traffic } from "./traffic.ts";

/** Measuring begins with the first scrape, so that a server which nobody watches pays nothing for it. */
export function metricsRoute(core: Core, traffic: Traffic): Route {
  let metrics: Promise<Registry> | undefined;
  return {
    path: "/metrics",
    async handle(request, response) {
      permitGlobalAdmin((await identify(core, request)).viewer);
      metrics ??= import("./metrics.ts").then(({ createMetrics }) => createMetrics(core, traffic));
      const registry = await metrics;
      const text = await registry.metrics();
      response.writeHead(200, { "content-type": registry.contentType }).end(text);
    },
  };
}
