import { once } from "node:events";
import { connect, createServer } from "node:net";
import { removeTemporaryFolders, temporaryFolder } from "@dugout/testkit/command";
import { damaged, fuzz } from "@dugout/testkit/fuzz";
import fc from "fast-check";
import { afterAll, expect, it, onTestFinished } from "vitest";
import { egressProxy } from "./egress-proxy.ts";
import { PackageCache } from "./registries/package-cache.ts";
import { sharedTrust } from "./registries/trust.ts";

// Every request names this file's own server, and the damage begins after its address.
const REQUESTS = [
  "a/b.tgz HTTP/1.1\r\nHost: a\r\nAccept: */*\r\nConnection: close\r\n\r\n",
  "a?b=%20 HTTP/1.0\r\nRange: bytes=0-1\r\nProxy-Authorization: Basic YTpi\r\nUpgrade: h2c\r\n\r\n",
  "-/npm/v1/security/audits HTTP/1.1\r\nHost: a\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n",
];
const ANSWERS = [
  'HTTP/1.1 200 OK\r\nContent-Length: 2\r\nETag: "a"\r\nCache-Control: max-age=9\r\nSet-Cookie: a=b\r\n\r\nok',
  "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\nTrailer: a\r\n\r\n2\r\nok\r\n0\r\na: b\r\n\r\n",
  "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.0 304 Not Modified\r\nLast-Modified: never\r\n\r\n",
  "HTTP/1.1 101 Switching Protocols\r\nConnection: upgrade\r\nUpgrade: h2c\r\n\r\n",
];
const WORDS = ["Content-Length: 9\r\n", "Trailer: a\r\n", "Expect: 100-continue\r\n", ": ", "%", "\x7f", "é"];

afterAll(removeTemporaryFolders);

it.each(["any request", "downloads only"])(
  "answers or hangs up on damaged requests and answers, and goes on serving (%s)",
  async (mode) => {
    let answer;
    const origin = createServer((socket) =>
      socket.on("error", () => {}).once("data", () => socket.end(answer)),
    );
    await once(origin.listen(0, "127.0.0.1"), "listening");
    const rules = [{ host: "127.0.0.1", port: origin.address().port }];
    const folder = temporaryFolder();
    const cache = new PackageCache(folder, 100_000, () => new Date());
    const registries = mode === "downloads only" ? { rules, cache, trust: await sharedTrust() } : null;
    const proxy = egressProxy(rules, () => {}, registries);
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void [origin.close(), proxy.close().closeAllConnections()]);

    const address = `127.0.0.1:${rules[0].port}`;
    const starts = [`GET http://${address}/`, `POST http://${address}/`];
    if (registries) starts.push(`CONNECT ${address} HTTP/1.1\r\n\r\nGET /`);
    /** The proxy rightly waits for the rest of a request that was cut short, so a sender may give up. */
    async function ask(start, rest, patient = false) {
      const socket = connect(proxy.address().port, "127.0.0.1");
      let heard = "";
      socket.on("error", () => {}).on("data", (bytes) => (heard += bytes.toString("latin1")));
      if (!patient) socket.setTimeout(30, () => socket.destroy());
      socket.write(Buffer.concat([Buffer.from(start), Buffer.from(rest)]));
      await new Promise((resolve) => socket.on("close", resolve));
      return heard;
    }

    const [requests, answers] = [REQUESTS, ANSWERS].map((samples) =>
      fc.oneof(damaged(samples, WORDS), fc.constantFrom(...samples)),
    );
    await fuzz(fc.tuple(fc.constantFrom(...starts), requests, answers), 100, async ([start, rest, given]) => {
      answer = given;
      expect(await ask(start, rest)).toMatch(/^(HTTP\/1\.1 [1-9]\d\d |$)/);
    });
    // A broken chunk ends its connection at once, and must not keep one of the 32 to the registry.
    for (let count = 0; count < 40; count++) await ask(starts[1], REQUESTS[2].replace("2\r\n{}", "z"), true);
    answer = ANSWERS[3];
    expect(await ask(starts[0], `switch/${REQUESTS[0]}`, true)).toMatch(/^(HTTP\/1\.1 502 |$)/);
    answer = ANSWERS[0];
    expect(await ask(starts[0], `last/${REQUESTS[0]}`, true)).toMatch(/^HTTP\/1\.1 200 .*\r\n\r\nok$/s);
  },
);
