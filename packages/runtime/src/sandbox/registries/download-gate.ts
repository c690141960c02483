import { once } from "node:events";
import {
  Agent,
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type RequestOptions,
  request,
  type ServerResponse,
} from "node:http";
import { isIP, type Socket } from "node:net";
import type { Duplex } from "node:stream";
import { pipeline } from "node:stream/promises";
import { connect, TLSSocket } from "node:tls";
import { type HostRule, showHost } from "@dugout/core/workspaces";
import { isGranted, type Target } from "../egress-rule.ts";
import { endToEndHeaders } from "../end-to-end-headers.ts";
import { hangUpOf } from "../hang-up.ts";
import type { PackageCache } from "./package-cache.ts";
import type { Trust } from "./trust.ts";

const TLS_HANDSHAKE = 0x16;
const SILENT_MILLISECONDS = 300_000;
/** npm asks about known flaws by POST. The registry answers, and keeps nothing that anybody could fetch. */
const AUDITS = /^\/-\/npm\/v1\/security\/(advisories\/bulk|audits(\/quick)?)$/;
/** These choose among a registry's answers, and so are part of the cache's key. No other is passed on with a shared request. */
const KEYED = ["accept", "accept-encoding"];
/** A request with any of these is the sandbox's own affair, and passes the cache by. */
const PRIVATE = [
  "authorization",
  "cookie",
  "private-token",
  "job-token",
  "x-jfrog-art-api",
  "x-nuget-apikey",
  "range",
  "if-range",
];
const OF_A_BODY = ["content-type", "content-encoding", "content-length"];

export interface Registries {
  /** The hosts that take only downloads. */
  rules: HostRule[];
  trust: Trust;
  cache: PackageCache | null;
}

/** The proxy's part: connecting only where that is allowed, and putting refusals into words. */
export interface Way {
  dial(target: Target): Promise<Socket>;
  refuse(host: string, words: string): never;
  fail(response: ServerResponse, error: unknown): void;
}

/**
 * A tunnel would hide an upload, so for these hosts the proxy is the other end of the sandbox's TLS. It makes each
 * request anew, to the host that was granted whatever the request names, and only to read.
 */
export class DownloadGate {
  private readonly places = new WeakMap<Duplex, { target: Target; secure: boolean }>();
  private readonly agents = { plain: this.agent(false), secure: this.agent(true) };
  private readonly server = createServer({ requestTimeout: 0, keepAliveTimeout: 0 }, (incoming, response) => {
    const place = this.places.get(incoming.socket);
    if (place) void this.serve(place.target, place.secure, incoming.url ?? "", incoming, response);
  });

  constructor(
    private readonly registries: Registries,
    private readonly way: Way,
  ) {}

  guards(target: Target): boolean {
    return isGranted(this.registries.rules, target);
  }

  /** Serves the requests within a tunnel, which may be in TLS or plain. Anything else in it goes nowhere. */
  async takeOver(target: Target, client: Duplex, head: Buffer): Promise<void> {
    const secureContext = await this.registries.trust.authority.contextFor(target.host);
    if (head.length === 0) await once(client, "readable");
    const first: Buffer | null = head.length > 0 ? head : client.read();
    if (!first) return void client.destroy();
    client.unshift(first);
    const secure = first[0] === TLS_HANDSHAKE;
    const socket = secure
      ? new TLSSocket(client as Socket, { isServer: true, secureContext, ALPNProtocols: ["http/1.1"] })
      : client;
    this.places.set(socket, { target, secure });
    this.server.emit("connection", socket);
  }

  async serve(
    target: Target,
    secure: boolean,
    path: string,
    incoming: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    const { method = "", headers } = incoming;
    const host = showHost({
      host: target.host,
      port: target.port === (secure ? 443 : 80) ? null : target.port,
    });
    const audit = method === "POST" && AUDITS.test(path);
    const signal = hangUpOf(response);
    try {
      if (!path.startsWith("/") || !(audit || method === "GET" || method === "HEAD"))
        this.way.refuse(
          host,
          `${host} is for downloads only. A global admin can take it off the agent's download-only hosts.`,
        );
      const ask = (more: IncomingHttpHeaders): Promise<IncomingMessage> =>
        send(
          {
            ...target,
            agent: this.agents[secure ? "secure" : "plain"],
            method,
            path,
            headers: { host, "user-agent": "Dugout", ...picked(headers, KEYED), ...more },
            signal,
          },
          audit ? incoming : null,
        );
      if (method === "GET" && !path.includes("?") && !PRIVATE.some((name) => name in headers)) {
        const key = JSON.stringify([secure, host, path, picked(headers, KEYED)]);
        return await this.serveShared(key, ask, response);
      }
      const answer = await ask(picked(headers, [...PRIVATE, ...(audit ? OF_A_BODY : [])]));
      await pipeline(answer, begin(response, answer));
    } catch (error) {
      if (response.headersSent) response.destroy();
      else this.way.fail(response, error);
    }
  }

  close(): void {
    for (const agent of Object.values(this.agents)) agent.destroy();
  }

  private async serveShared(
    key: string,
    ask: (more: IncomingHttpHeaders) => Promise<IncomingMessage>,
    response: ServerResponse,
  ): Promise<void> {
    const { cache } = this.registries;
    const cached = await cache?.find(key);
    try {
      if (!cached?.fresh) {
        const { etag, "last-modified": date } = cached?.headers ?? {};
        const answer = await ask(
          etag ? { "if-none-match": etag } : date ? { "if-modified-since": date } : {},
        );
        if (!cached || answer.statusCode !== 304) {
          // Without a length or chunks, an answer that broke off looks whole.
          const bounded = "content-length" in answer.headers || "transfer-encoding" in answer.headers;
          const body =
            answer.statusCode === 200 && bounded && cache
              ? cache.keeping(key, answer.headers, answer)
              : answer;
          return await pipeline(body, begin(response, answer));
        }
        answer.resume();
      }
      await pipeline(cached.body(), begin(response, { statusCode: 200, headers: cached.headers }));
    } finally {
      await cached?.close();
    }
  }

  private agent(secure: boolean): Agent {
    const open = async (target: Target): Promise<Socket> => {
      const socket = Object.assign(await this.way.dial(target), { allowHalfOpen: false });
      if (!secure) return socket;
      const { host } = target;
      return connect({
        socket,
        host,
        ...(!isIP(host) && { servername: host }),
        secureContext: this.registries.trust.outside,
      });
    };
    return Object.assign(new Agent({ keepAlive: true, maxSockets: 32 }), {
      createConnection({ host, port }: Target, done: (error: Error | null, socket?: Socket) => void): void {
        open({ host, port }).then((socket) => done(null, socket), done);
      },
    });
  }
}

function send(options: RequestOptions, body: IncomingMessage | null): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    let answered = false;
    const outgoing = request({ ...options, timeout: SILENT_MILLISECONDS }, (answer) => {
      answered = true;
      // Whoever reads it hears of a break too, but may not have begun yet.
      resolve(answer.on("error", () => {}));
    });
    outgoing.on("upgrade", (_, socket) => {
      socket.destroy();
      reject(new Error("the answer is not HTTP"));
    });
    outgoing.on("timeout", () => outgoing.destroy(new Error("no answer")));
    outgoing.on("error", (error: NodeJS.ErrnoException) => {
      // The registry closed an idle connection just as it was used again.
      if (outgoing.reusedSocket && error.code === "ECONNRESET" && !body && !answered)
        resolve(send(options, null));
      else reject(error);
    });
    if (body) body.pipe(outgoing);
    else outgoing.end();
  });
}

function begin(
  response: ServerResponse,
  { statusCode = 0, headers }: Pick<IncomingMessage, "statusCode" | "headers">,
): ServerResponse {
  const { "transfer-encoding": _, "alt-svc": __, ...kept } = endToEndHeaders(headers);
  return response.writeHead(statusCode >= 200 ? statusCode : 502, kept);
}

function picked(headers: IncomingHttpHeaders, names: string[]): IncomingHttpHeaders {
  return Object.fromEntries(names.flatMap((name) => (name in headers ? [[name, headers[name]]] : [])));
}
