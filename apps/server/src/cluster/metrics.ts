import { LIVE } from "@dugout/core/board";
import type { Core } from "@dugout/core/kernel";
import { collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { Traffic } from "./traffic.ts";

export function createMetrics(core: Core, traffic: Traffic): Registry {
  const register = new Registry();
  const registers = [register];
  collectDefaultMetrics({ register });

  const requests = new Histogram({
    name: "dugout_http_request_seconds",
    help: "Time to answer an HTTP request on this node.",
    labelNames: ["route", "status"],
    buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 5],
    registers,
  });
  traffic.observe = (route, status, seconds) => requests.observe({ route, status }, seconds);

  const gauge = (name: string, help: string, read: () => number | Promise<number>): unknown =>
    new Gauge({
      name: `dugout_${name}`,
      help,
      registers,
      async collect() {
        this.set(await read());
      },
    });
  const { prisma } = core.db;

  gauge(
    "database_waiting",
    "Queries of this node that wait for a connection.",
    () => core.db.pool.waitingCount,
  );
  gauge("runs_running", "Running runs, on all nodes.", () =>
    prisma.run.count({ where: { ...LIVE, status: "RUNNING" } }),
  );
  gauge("runs_queued", "Queued runs.", () => prisma.run.count({ where: { ...LIVE, status: "QUEUED" } }));
  gauge("tasks_held", "Tasks on hold.", () => prisma.task.count({ where: { heldFromId: { not: null } } }));
  gauge("credentials_refused", "Credentials that their provider refuses.", () =>
    prisma.credential.count({ where: { fault: { not: null } } }),
  );
  gauge("webhook_backlog", "Webhook messages that are not acknowledged yet.", () => prisma.delivery.count());
  return register;
}
