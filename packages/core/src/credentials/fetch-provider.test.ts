import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { expect, it, onTestFinished } from "vitest";
import { fetchProvider } from "./fetch-provider.ts";

async function serve(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

it("hangs up in the middle of an answer, also after a garbage collection", async () => {
  let hungUp = false;
  const url = await serve((_, response) => response.on("close", () => (hungUp = true)).write("data: "));
  const stop = new AbortController();
  const answer = await fetchProvider(url, { method: "POST", body: "{}", signal: stop.signal });
  const reading = answer.text().catch((error) => error.name);
  setFlagsFromString("--expose-gc");
  for (let round = 0; round < 3; round++) {
    await sleep(10);
    runInNewContext("gc")();
  }
  stop.abort();
  await expect.poll(() => hungUp).toBe(true);
  expect(await reading).toBe("AbortError");
});

it("follows no redirect", async () => {
  const paths: string[] = [];
  const url = await serve((request, response) => {
    paths.push(request.url);
    response.writeHead(307, { location: "/elsewhere" }).end();
  });
  await expect(fetchProvider(url)).rejects.toMatchObject({ cause: { message: "unexpected redirect" } });
  expect(paths).toEqual(["/"]);
});

it("outwaits Node's limits on silence, before the answer and within it", async () => {
  const earlier = getGlobalDispatcher();
  setGlobalDispatcher(new Agent({ headersTimeout: 1, bodyTimeout: 1 }));
  onTestFinished(() => setGlobalDispatcher(earlier));
  const url = await serve(async (request, response) => {
    if (request.url === "/within") response.write(" ");
    if (request.method === "POST") response.end(await sleep(2000, "Slow."));
  });
  const read = (send, method) =>
    ["/before", "/within"].map((path) =>
      send(url + path, { method })
        .then((answer) => answer.text())
        .catch((error) => error.cause.code),
    );
  expect(await Promise.all([...read(fetch, "GET"), ...read(fetchProvider, "POST")])).toEqual([
    "UND_ERR_HEADERS_TIMEOUT",
    "UND_ERR_BODY_TIMEOUT",
    "Slow.",
    " Slow.",
  ]);
});
