import { existsSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { notFound, refuse } from "@dugout/core/kernel";
import type { Route } from "../routes.ts";
import { readSite, type Site } from "./site.ts";

/** Serves the exported client from `folder`. Its files hold no data, so they need no session. */
export function webRoute(folder: string): Route {
  let site: Site | undefined;
  return {
    path: "/",
    async handle(request: IncomingMessage, response: ServerResponse) {
      const [path = "/"] = (request.url ?? "/").split("?", 1);
      if (request.method !== "GET" && request.method !== "HEAD") notFound("page", path);
      if (!site && !existsSync(folder))
        refuse(
          "NOT_FOUND",
          "The web client has not been built. Start Dugout with `npm start`, which builds it.",
        );
      site ??= readSite(folder);

      const found = site.find(path);
      const file = found ?? (request.headers.accept?.includes("text/html") ? site.find("/404") : undefined);
      const { headers, body } = await (file ?? notFound("page", path)).read(
        request.headers["accept-encoding"],
      );
      if (found && request.headers["if-none-match"] === headers.etag) response.writeHead(304, headers).end();
      else response.writeHead(found ? 200 : 404, { ...headers, "content-length": body.length }).end(body);
    },
  };
}
