import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { createServer, type IncomingMessage, request, type Server, type ServerResponse } from "node:http";
import { connect, type LookupFunction, type Socket } from "node:net";
import { networkInterfaces } from "node:os";
import { type Duplex, pipeline } from "node:stream";
import { type HostRule, parseHost, showHost } from "@dugout/core/workspaces";
import { allowedAddresses, isGranted, type Target } from "./egress-rule.ts";
import { endToEndHeaders } from "./end-to-end-headers.ts";
import { hangUpOf } from "./hang-up.ts";
import { DownloadGate, type Registries } from "./registries/download-gate.ts";
import { dialUpstream, headersFor, upstreamFor } from "./upstream-proxy.ts";

const MAX_CONNECTIONS = 256;
const CONNECT_MILLISECONDS = 30_000;

/** Told of each refusal: the host as an admin would grant it, and the sentence that the agent was given. */
export type OnRefusal = (host: string, words: string) => void;

class Refused extends Error {}

/** An HTTP proxy that connects only to granted hosts, and only at the very addresses that it has checked. */
export function egressProxy(
  rules: HostRule[],
  onRefusal: OnRefusal,
  registries: Registries | null = null,
): Server {
  // `plain` is for `forward` alone: it may give a connection to the server's proxy, which no agent may hold.
  const dial = async (target: Target | null, client?: Duplex, plain = false): Promise<Socket> => {
    if (!target) throw new Error("the request names no host");
    const { host, port } = target;
    const shown = (name: string): string =>
      showHost({ host: name, port: port === 80 || port === 443 ? null : port });
    const refuse = (words: string): never => {
      onRefusal(shown(host), words);
      throw new Refused(words);
    };
    if (!isGranted(rules, target))
      refuse(`${shown(host)} is not a granted host. A global admin can add it to the agent's hosts.`);
    const upstream = upstreamFor(target, plain);
    // Behind a proxy, outside names may not resolve here at all.
    const found = await lookup(host, { all: true }).catch((error) => (upstream ? [] : Promise.reject(error)));
    const own = Object.values(networkInterfaces()).flatMap((list) => list?.map((each) => each.address) ?? []);
    const allowed = allowedAddresses(
      rules,
      port,
      found.map((each) => each.address),
      own,
    );
    const barred = found.filter((each) => !allowed.includes(each.address));
    // The server's proxy chooses among a name's addresses by itself.
    if (upstream ? barred.length > 0 : allowed.length === 0)
      refuse(
        `${shown(host)} leads to the private address ${shown(barred[0]?.address ?? "")}. A global admin can add that to the agent's hosts too.`,
      );
    const checked: LookupFunction = (_, __, answer) =>
      answer(
        null,
        found.filter((each) => allowed.includes(each.address)),
      );
    const socket = await (upstream ? dialUpstream(upstream, target, plain) : dialDirectly(target, checked));
    if (client?.destroyed) socket.destroy();
    return socket;
  };

  const fail = (response: ServerResponse, error: unknown): void => {
    const { status, words } = explain(error);
    response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(words);
  };
  const refuse = (host: string, words: string): never => {
    onRefusal(host, words);
    throw new Refused(words);
  };
  // The gate is asked after `dial`, so that not even the cache answers for a host that may not be reached.
  const gate = registries && new DownloadGate(registries, { dial, refuse, fail });

  const server = createServer({ requestTimeout: 0 }, async (incoming, response) => {
    const url =
      /^http:\/\//i.test(incoming.url ?? "") && URL.canParse(incoming.url ?? "")
        ? new URL(incoming.url ?? "")
        : null;
    try {
      const target = url && targetOf(url.host, 80);
      const socket = await dial(target, incoming.socket, true);
      if (!target || !gate?.guards(target)) return forward(incoming, response, url as URL, socket);
      socket.destroy();
      await gate.serve(target, false, url.pathname + url.search, incoming, response);
    } catch (error) {
      fail(response, error);
    }
  });
  server.on("connect", async (incoming, client, head) => {
    client.on("error", () => client.destroy());
    try {
      const target = targetOf(incoming.url ?? "", 443);
      const socket = await dial(target, client);
      client.write("HTTP/1.1 200 Connection established\r\n\r\n");
      if (target && gate?.guards(target)) {
        socket.destroy();
        return await gate.takeOver(target, client, head).catch(() => client.destroy());
      }
      socket.write(head);
      pipeline(client, socket, client, () => {
        socket.destroy();
        client.destroy();
      });
    } catch (error) {
      const { status, words } = explain(error);
      const reason = status === 403 ? "Not a granted host" : "Bad Gateway";
      client
        .resume()
        .end(`HTTP/1.1 ${status} ${reason}\r\ncontent-length: ${Buffer.byteLength(words)}\r\n\r\n${words}`);
    }
  });
  server.on("close", () => gate?.close());
  server.maxConnections = MAX_CONNECTIONS;
  return server;
}

async function dialDirectly({ host, port }: Target, lookup: LookupFunction): Promise<Socket> {
  const socket = connect({ host, port, lookup, autoSelectFamily: true, allowHalfOpen: true });
  const timer = setTimeout(() => socket.destroy(new Error("no answer")), CONNECT_MILLISECONDS);
  await once(socket, "connect").finally(() => clearTimeout(timer));
  return socket;
}

function targetOf(authority: string, usualPort: number): Target | null {
  const parsed = authority.length <= 260 && !/[*/]/.test(authority) ? parseHost(authority) : null;
  return parsed && { host: parsed.host, port: parsed.port ?? usualPort };
}

function forward(incoming: IncomingMessage, response: ServerResponse, url: URL, socket: Socket): void {
  const headers = endToEndHeaders(incoming.headers);
  const upstream = upstreamFor(targetOf(url.host, 80) as Target, true);
  response.once("close", () => socket.destroy());
  const outgoing = request(
    {
      createConnection: () => socket,
      signal: hangUpOf(response),
      method: incoming.method,
      path: (upstream ? url.origin : "") + url.pathname + url.search,
      headers: { ...headers, ...(upstream && headersFor(upstream)), host: url.host, connection: "close" },
    },
    (answer) => {
      const kept = endToEndHeaders(answer.headers);
      const status = answer.statusCode ?? 0;
      pipeline(answer, response.writeHead(status >= 200 ? status : 502, kept), () => {});
    },
  );
  outgoing.on("error", () => response.destroy()).on("upgrade", () => response.destroy());
  incoming.pipe(outgoing);
}

function explain(error: unknown): { status: number; words: string } {
  if (error instanceof Refused) return { status: 403, words: `Refused by Dugout: ${error.message}\n` };
  const { code, message } = error as NodeJS.ErrnoException;
  return { status: 502, words: `Dugout's proxy could not connect: ${code ?? message}\n` };
}
