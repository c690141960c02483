import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { createCore } from "@dugout/core";
import {
  type Clock,
  type Core,
  Database,
  type Settings,
  Signals,
  systemClock,
  useProxies,
} from "@dugout/core/kernel";
import { replicaOf } from "@dugout/core/memory";
import { startNotifying } from "@dugout/core/notifications";
import { keepIndexed } from "@dugout/core/search";
import { foundInstance } from "@dugout/core/team";
import { startDeliveries } from "@dugout/core/webhooks";
import { askOnce, priceOf, startHosting, startWorkspaces } from "@dugout/runtime";
import type { Logger } from "pino";
import { assetPath } from "./assets.ts";
import { auditRoute } from "./audit-route.ts";
import { healthRoutes } from "./cluster/health-routes.ts";
import { metricsRoute } from "./cluster/metrics-route.ts";
import { Traffic } from "./cluster/traffic.ts";
import type { NodeRole } from "./command/settings.ts";
import { exportRoutes } from "./export-routes.ts";
import { filesRoute } from "./files.ts";
import { graphqlOverHttp } from "./graphql/over-http.ts";
import { graphqlOverWebSocket } from "./graphql/over-websocket.ts";
import { importRoute } from "./import-route.ts";
import { explainListenError } from "./listen-error.ts";
import { createLog } from "./log.ts";
import { mcpRoute } from "./mcp-route.ts";
import { memoryGitRoute } from "./memory-git-route.ts";
import { hostOwnRunner } from "./own-runner.ts";
import { migrate } from "./postgres/migrate.ts";
import { findProgram } from "./programs/provide-program.ts";
import { type Route, router } from "./routes.ts";
import { runnerRoute } from "./runner-route.ts";
import { pairingRoute } from "./sign-in/pairing-route.ts";
import { signInRoute } from "./sign-in/sign-in-route.ts";
import { singleSignOnRoute } from "./sign-in/single-sign-on-route.ts";
import { startTicker } from "./ticker.ts";
import { webRoute } from "./web/web-route.ts";

export interface ServerSettings extends Omit<Settings, "starterMemory"> {
  databaseUrl: string;
  redisUrl?: string | undefined;
  host: string;
  port: number;
  role: NodeRole;
  drainSeconds: number;
  /** With a clock of its own, the caller also calls `tick`. */
  clock?: Clock;
  log?: Logger;
}

export interface RunningServer {
  url: string;
  core: Core;
  tick(): Promise<void>;
  /** Finishes the requests under way and, if asked, waits for this node's runs: both for at most `drainSeconds`. */
  stop(options?: { awaitRuns?: boolean }): Promise<void>;
}

export async function startServer(settings: ServerSettings): Promise<RunningServer> {
  const { databaseUrl, redisUrl, host, port, role, drainSeconds, clock, log = createLog() } = settings;
  await useProxies();
  // Undone last to first, whether the server stops or fails to start.
  const undo: (() => unknown)[] = [];
  const undoAll = async (): Promise<void> => {
    for (const step of undo.splice(0).reverse()) await step();
  };

  try {
    await migrate(databaseUrl);
    const core: Core = createCore({
      settings: { ...settings, starterMemory: assetPath("memory-repo") },
      db: await Database.open(databaseUrl, log),
      clock: clock ?? systemClock,
      signals: new Signals(),
      askModel: (call) => askOnce(core, call),
      priceOf: (...asked) => priceOf(core, ...asked),
      log,
    });
    undo.push(() => core.db.close());
    await foundInstance(core);
    if (redisUrl) undo.push(await (await import("./cluster/signal-relay.ts")).relaySignals(core, redisUrl));
    undo.push(startWorkspaces(core, findProgram));
    replicaOf(core).start(findProgram("git"));
    undo.push(() => replicaOf(core).stop());

    const traffic = new Traffic();
    const yoga = graphqlOverHttp(core);
    const routes: Route[] = [
      { path: "/graphql", handle: (req, res) => yoga(req, res) },
      mcpRoute(core),
      pairingRoute(core),
      singleSignOnRoute(core),
      signInRoute(core),
      auditRoute(core),
      ...exportRoutes(core),
      filesRoute(core),
      importRoute(core),
      memoryGitRoute(core),
      runnerRoute(core),
      webRoute(assetPath("web")),
    ];
    const forOperators = [...healthRoutes(core, traffic), metricsRoute(core, traffic)];
    const server = createServer(
      router(core, traffic, [...forOperators, ...(role === "worker" ? [] : routes)]),
    );
    // Longer than a proxy keeps an idle connection, so that it never reuses one as it is being closed.
    server.keepAliveTimeout = 75_000;
    await once(server.listen(port, host), "listening").catch((error) => {
      throw explainListenError(error, host, port);
    });
    undo.push(() => server.close().closeAllConnections());
    if (role !== "worker") undo.push(graphqlOverWebSocket(core, server, yoga, traffic));

    const hosting = startHosting(core, { ...settings, executes: role !== "api" });
    undo.push(hosting.stop);
    undo.push(startDeliveries(core));
    undo.push(startNotifying(core));
    const ticker = startTicker(core, !clock);
    undo.push(ticker.stop);
    undo.push(keepIndexed(core));

    const reachable = { "0.0.0.0": "127.0.0.1", "::": "::1" }[host] ?? host;
    const address = reachable.includes(":") ? `[${reachable}]` : reachable;
    const url = `http://${address}:${(server.address() as AddressInfo).port}`;
    // Among several nodes, none is "the server's machine".
    const stopOwnRunner = settings.soleNode && role === "all" ? hostOwnRunner(core, url) : undefined;
    return {
      url,
      core,
      tick: () => hosting.renewLeases().then(ticker.tick),
      async stop({ awaitRuns = false } = {}) {
        // It hands its runs back through the API, which must still answer.
        await stopOwnRunner?.();
        await Promise.all([
          traffic.drain(server, drainSeconds),
          hosting.windDown(awaitRuns ? drainSeconds : 0),
        ]);
        await undoAll();
      },
    };
  } catch (error) {
    await undoAll();
    throw error;
  }
}
