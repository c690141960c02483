import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { asRefusal, type Core, type ErrorCode, notFound, type Refusal } from "@dugout/core/kernel";
import type { Traffic } from "./cluster/traffic.ts";

export interface Route {
  /** Serves this path and everything under it. `/` takes whatever no earlier route does. */
  path: string;
  /** A refusal that it throws is answered as JSON, with the status that fits its code. */
  handle(request: IncomingMessage, response: ServerResponse): unknown;
}

const statuses: Partial<Record<ErrorCode, number>> = {
  BAD_INPUT: 400,
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  TOO_LARGE: 413,
  UNAVAILABLE: 503,
};

/** The status for a refusal. It also tells a client how to authenticate, or when to come back after a rate limit. */
export function statusFor(
  response: ServerResponse,
  { code, details }: Pick<Refusal, "code" | "details">,
): number {
  if (code === "UNAUTHENTICATED" && !response.hasHeader("www-authenticate")) {
    const error = response.req.headers.authorization ? ', error="invalid_token"' : "";
    response.setHeader("www-authenticate", `Bearer realm="Dugout"${error}`);
  }
  if (!details.retryAfter) return statuses[code] ?? 409;
  response.setHeader("retry-after", String(details.retryAfter));
  return 429;
}

export function router(core: Core, traffic: Traffic, routes: Route[]): RequestListener {
  return async (request, response) => {
    const [path = "/"] = (request.url ?? "/").split("?", 1);
    try {
      const route = routes.find(
        (each) => each.path === "/" || path === each.path || path.startsWith(`${each.path}/`),
      );
      traffic.track(route?.path ?? "/", response);
      await (route ?? notFound("page", path)).handle(request, response);
    } catch (error) {
      const { code, message, details } = asRefusal(error, core.log);
      if (response.headersSent) response.destroy();
      else
        sendJson(response, statusFor(response, { code, details }), {
          errors: [{ message, extensions: { ...details, code } }],
        });
    }
  };
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, {
    "content-type": "application/json; charset=utf-8",
    "x-content-type-options": "nosniff",
  });
  response.end(JSON.stringify(body));
}
