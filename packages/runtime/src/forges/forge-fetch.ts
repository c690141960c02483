import { LRUCache } from "lru-cache";
import type { ForgeAccess } from "./forge-fault.ts";

const REQUEST_MILLISECONDS = 60_000;
const MAX_REDIRECTS = 5;
/** For one repository. Of more, the answers that were used longest ago are dropped. */
const KEPT_BYTES = 4_000_000;

interface Kept {
  etag: string;
  headers: Headers;
  body: ArrayBuffer;
}

/** How every forge is called: with a time limit, with ETags, and through the redirects of a renamed repository. */
export class ForgeFetch {
  /** The forge has pointed to another address of its own, as it does after a rename. */
  redirected = false;
  private readonly kept = new LRUCache<string, Kept>({
    maxSize: KEPT_BYTES,
    sizeCalculation: ({ body }) => body.byteLength + 1,
  });

  constructor(private readonly access: Pick<ForgeAccess, "signal">) {}

  /** An answer that has not changed comes as it did before. GitHub does not count those against its rate limit. */
  readonly fetch = async (url: string, init: RequestInit = {}): Promise<Response> => {
    if ((init.method ?? "GET") !== "GET") return this.follow(url, init);
    const known = this.kept.get(url);
    const headers = new Headers(init.headers);
    if (known) headers.set("if-none-match", known.etag);
    const response = await this.follow(url, { ...init, headers });
    const etag = response.headers.get("etag");
    const isNew = response.status === 200 && etag && response.headers.get("content-type")?.includes("json");
    const answer = isNew
      ? { etag, headers: response.headers, body: await response.arrayBuffer() }
      : response.status === 304 && known;
    if (!answer) return response;
    if (isNew && !isFullLastPage(url, answer)) this.kept.set(url, answer);
    // Octokit's paging reads the address of an answer.
    return Object.defineProperty(new Response(answer.body, { headers: answer.headers }), "url", {
      value: url,
    });
  };

  /** Left to itself, `fetch` turns a redirected POST into a GET. The token never leaves the forge's own origin. */
  private async follow(url: string, init: RequestInit): Promise<Response> {
    const signal = AbortSignal.any([this.access.signal, AbortSignal.timeout(REQUEST_MILLISECONDS)]);
    for (let at = new URL(url), hops = 0; ; hops++) {
      const response = await fetch(at, { ...init, signal, redirect: "manual" });
      const location = [301, 302, 307, 308].includes(response.status) && response.headers.get("location");
      if (!location || hops === MAX_REDIRECTS) return response;
      const next = new URL(location, at);
      const elsewhere = next.origin !== at.origin;
      if (elsewhere && (init.method ?? "GET") !== "GET") return response;
      await response.body?.cancel();
      if (elsewhere) return fetch(next, { signal });
      this.redirected = true;
      at = next;
    }
  }
}

/** The next item begins a new page and leaves this one's ETag as it is, so its old headers would hide that item. */
function isFullLastPage(url: string, { headers, body }: Kept): boolean {
  const size = Number(new URL(url).searchParams.get("per_page"));
  if (!size || headers.get("link")?.includes('rel="next"') || headers.get("x-next-page")) return false;
  return JSON.parse(new TextDecoder().decode(body)).length >= size;
}
