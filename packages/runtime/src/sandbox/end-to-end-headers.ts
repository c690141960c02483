import type { IncomingHttpHeaders } from "node:http";

/** Trailers are not passed on, and Node throws at a message that announces some and is not sent in chunks. */
const OF_A_CONNECTION = /^(connection|keep-alive|trailer|proxy-.*)$/;

/** The headers that a proxy passes on. */
export function endToEndHeaders(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !OF_A_CONNECTION.test(name)));
}
