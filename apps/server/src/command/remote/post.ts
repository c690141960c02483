import type { IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import type { Fetch } from "@dugout/client";

/** Loading Node's `fetch` takes as long as all the rest of a short command. This follows no redirect. */
export const post: Fetch = async (url, { body, ...options }) => {
  const { request } = await (url.protocol === "https:" ? import("node:https") : import("node:http"));
  const response = await new Promise<IncomingMessage>((resolve, reject) =>
    request(url, options, resolve).on("error", reject).end(body),
  );
  return { status: response.statusCode as number, text: () => text(response) };
};
