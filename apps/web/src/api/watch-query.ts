import { type AnyVariables, type GraphQLRequest, makeOperation } from "urql";
import { client } from "./client.ts";
import { type Refusal, refusalOf } from "./refusal.ts";
import { connection } from "./socket.ts";
import { listen, type Topic } from "./topics.ts";

/** However busy a project is, a query is read again at most this often. */
const PAUSE_MS = 250;
/** The first wait after a read has failed for a passing reason. It doubles each time, up to the longest. */
const RETRY_MS = { first: 1000, longest: 30_000 };

export interface Reading<Data> {
  data?: Data;
  refusal?: Refusal;
}

/** Reports a query's answer, from the cache at once if it is there, and again whenever it may have changed. */
export function watchQuery<Data>(
  request: GraphQLRequest<Data, AnyVariables>,
  topics: () => readonly Topic[],
  report: (reading: Reading<Data>) => void,
): () => void {
  const operation = client.createRequestOperation("query", request);
  const fresh = makeOperation("query", operation, { ...operation.context, requestPolicy: "network-only" });
  let data: Data | undefined;
  let reading = true;
  let outdated = false;
  let readAt = 0;
  let failures = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let retry: ReturnType<typeof setTimeout> | undefined;

  // An answer that is on its way may be older than the news, so the news waits for it and then asks again.
  const catchUp = (): void => {
    if (reading || !outdated || timer) return;
    timer = setTimeout(
      () => {
        timer = undefined;
        reading = true;
        outdated = false;
        readAt = Date.now();
        client.reexecuteOperation(fresh);
      },
      Math.max(0, readAt + PAUSE_MS - Date.now()),
    );
  };

  const readAgain = (): void => {
    outdated = true;
    catchUp();
  };
  const stopListening = listen(topics, readAgain);
  const subscription = client.executeRequestOperation(operation).subscribe((result) => {
    // When another query's answer leaves this one incomplete, as by a new item with fewer fields, the cache
    // marks it stale and asks for nothing. Where it has all the fields, it has answered before this runs.
    if (result.stale && !reading) queueMicrotask(() => reading && client.reexecuteOperation(fresh));
    reading = result.stale;
    const refusal = result.error && refusalOf(result.error);
    const passing = refusal?.code === "OFFLINE" || refusal?.code === "UNAVAILABLE";
    // Where only this request failed, no reconnection follows that would have it asked again.
    clearTimeout(retry);
    if (passing && connection.get() !== "lost")
      retry = setTimeout(readAgain, Math.min(RETRY_MS.first * 2 ** failures++, RETRY_MS.longest));
    else if (!result.stale) failures = 0;
    // What is on screen stays through an outage.
    if (result.data || (refusal && !passing)) data = result.data ?? undefined;
    report({ data, refusal: passing && data ? undefined : refusal });
    catchUp();
  });

  return () => {
    clearTimeout(timer);
    clearTimeout(retry);
    stopListening();
    subscription.unsubscribe();
  };
}
