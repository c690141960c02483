import { bearerToken, type Core } from "@dugout/core/kernel";
import { identifyByToken } from "./identify.ts";
import type { Route } from "./routes.ts";

/** It takes bearer tokens only, so no page that a signed-in person visits can reach it. */
export function mcpRoute(core: Core): Route {
  return {
    path: "/mcp",
    async handle(request, response) {
      const caller = await identifyByToken(core, bearerToken(request.headers.authorization));
      const { serveBoard } = await import("@dugout/runtime/mcp");
      await serveBoard(caller, request, response);
    },
  };
}
