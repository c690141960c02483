import type { IncomingMessage } from "node:http";
import { Readable } from "node:stream";
import { bearerToken, type Core, refuse } from "@dugout/core/kernel";
import { identifyByToken } from "./identify.ts";
import { readJsonBytes } from "./read-json.ts";
import type { Route } from "./routes.ts";

const MAX_BODY_BYTES = 4 * 2 ** 20;

/** An origin is not compared with `Host`, since a page that has pointed its own name at this server sets both. */
const LOOPBACK = /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/;

/** It takes bearer tokens only, so no page that a signed-in person visits can reach it. */
export function mcpRoute(core: Core): Route {
  return {
    path: "/mcp",
    async handle(request, response) {
      const { origin } = request.headers;
      if (origin !== undefined && origin !== core.settings.publicUrl && !LOOPBACK.test(origin))
        refuse(
          "FORBIDDEN",
          "Pages of that origin may not use MCP. Call it from a program, without `Origin`.",
        );
      const caller = await identifyByToken(core, bearerToken(request.headers.authorization));
      const { serveBoard } = await import("@dugout/runtime/mcp");
      // The library parses the body itself, so that it answers a broken one as the protocol says.
      const body = Readable.from([await readJsonBytes(request, MAX_BODY_BYTES)]);
      const { method, url, headers } = request;
      await serveBoard(caller, Object.assign(body, { method, url, headers }) as IncomingMessage, response);
    },
  };
}
