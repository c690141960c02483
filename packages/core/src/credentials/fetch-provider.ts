import type { RequestInit as UndiciInit } from "undici";

/**
 * Every request to a model's provider. Only `init.signal` ends the wait: by default Node gives up after 300 silent
 * seconds, and a local model may need longer to read a prompt or to get to it.
 */
export async function fetchProvider(url: string | URL | Request, init?: RequestInit): Promise<Response> {
  const undici = await import("undici");
  const dispatcher = undici
    .getGlobalDispatcher()
    .compose(
      (dispatch) => (options, handler) =>
        dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler),
    );
  // A redirect would take the key along. With "error" here, a garbage collection cuts the request off from its signal.
  const response = await undici.fetch(url as string | URL, {
    ...(init as UndiciInit),
    redirect: "manual",
    dispatcher,
  });
  if (response.status < 300 || response.status >= 400) return response as unknown as Response;
  await response.body?.cancel();
  throw new TypeError("fetch failed", { cause: new Error("unexpected redirect") });
}
