import { type Core, notFound, parseInput } from "@dugout/core/kernel";
import { beginPairing, pairedToken } from "@dugout/core/team";
import { z } from "zod";
import { limitSignIns } from "../rate-limits.ts";
import { readJson } from "../read-json.ts";
import { type Route, sendJson } from "../routes.ts";

/** Open to any origin, since it reads no cookie. */
export function pairingRoute(core: Core): Route {
  return {
    path: "/auth/pair",
    async handle(request, response) {
      const { method, url = "", headers } = request;
      response.setHeader("access-control-allow-origin", "*");
      response.setHeader("cache-control", "no-store");
      if (method === "OPTIONS")
        return response.writeHead(204, { "access-control-allow-headers": "content-type" }).end();
      if (method !== "POST" || !["/auth/pair", "/auth/pair/token"].includes(url))
        notFound("page", `${method} ${url}`);

      const body = await readJson(request);
      if (url === "/auth/pair") {
        await limitSignIns(core, "pairing");
        return sendJson(response, 200, await beginPairing(core, body, headers.origin?.slice(0, 200) ?? null));
      }
      const { secret } = parseInput(z.object({ secret: z.string() }), body);
      sendJson(response, 200, { token: await pairedToken(core, secret) });
    },
  };
}
