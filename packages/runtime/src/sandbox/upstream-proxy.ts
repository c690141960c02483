// The way out of a sandbox where the server itself must use a proxy.
import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { connect, isIP, type Socket } from "node:net";
import { connect as connectSecurely } from "node:tls";
import { proxyFor } from "@dugout/core/kernel";
import type { Target } from "./egress-rule.ts";

const ANSWER_MILLISECONDS = 30_000;

const authorityOf = ({ host, port }: Target): string => `${isIP(host) === 6 ? `[${host}]` : host}:${port}`;

/** `plain` is for one HTTP request, and otherwise it is for a tunnel. */
export function upstreamFor(target: Target, plain: boolean): URL | null {
  return proxyFor(new URL(`${plain ? "http" : "https"}://${authorityOf(target)}`));
}

export function headersFor({ username, password }: URL): Record<string, string> {
  const pair = Buffer.from(`${decodeURIComponent(username)}:${decodeURIComponent(password)}`);
  return username ? { "proxy-authorization": `Basic ${pair.toString("base64")}` } : {};
}

/** A connection to the proxy, which without `plain` is a tunnel to the target. */
export async function dialUpstream(proxy: URL, target: Target, plain: boolean): Promise<Socket> {
  const secure = proxy.protocol === "https:";
  const host = proxy.hostname.replace(/^\[|\]$/g, "");
  const place = { host, port: Number(proxy.port) || (secure ? 443 : 80), allowHalfOpen: true };
  const socket = secure
    ? connectSecurely({ ...place, ...(!isIP(host) && { servername: host }) })
    : connect(place);
  const timer = setTimeout(
    () => socket.destroy(new Error("no answer from the server's proxy")),
    ANSWER_MILLISECONDS,
  );
  try {
    await once(socket, secure ? "secureConnect" : "connect");
    if (plain) return socket;
    const path = authorityOf(target);
    const headers = { host: path, connection: "keep-alive", ...headersFor(proxy) };
    const asking = request({ createConnection: () => socket, method: "CONNECT", path, headers }).end();
    const [answer, , head] = (await once(asking, "connect")) as [IncomingMessage, Socket, Buffer];
    if (answer.statusCode !== 200) throw new Error(`the server's proxy answered ${answer.statusCode}`);
    if (head.length > 0) socket.unshift(head);
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
