import { useEffect, useRef } from "react";
import { type AnyVariables, createRequest } from "urql";
import { client, type Resume } from "./client.ts";
import type { TypedDocument } from "./graphql.ts";
import { refusalOf } from "./refusal.ts";
import { announce } from "./topics.ts";

const RETRY_MS = 2000;
/** So many messages with no pause between them, as an import makes, cost more than reading everything again. */
const FLOOD = { messages: 1000, pauseMs: 250 };

interface LiveOptions<Data> {
  onData?(data: Data): void;
  resume?: Resume<Data>;
  /** After a flood, or after the server has ended it with an error: the variables to start over with, if not the last ones. */
  restart?(): Promise<object | undefined>;
  pause?: boolean;
}

/** A subscription that outlasts lost sockets. What it selects also goes into the cache. */
export function useLive<Data, Variables extends AnyVariables>(
  subscription: TypedDocument<Data, Variables>,
  variables: NoInfer<Variables>,
  options: LiveOptions<Data> = {},
): void {
  const latest = useRef({ subscription, variables, options });
  latest.current = { subscription, variables, options };
  const { key } = createRequest(subscription as never, variables);
  const { pause } = options;

  useEffect(() => {
    if (pause) return;
    const { subscription, options } = latest.current;
    let variables = { ...latest.current.variables };
    let stop = (): void => {};
    let stopped = false;

    const start = (): void => {
      let [inARow, lastAt] = [0, 0];
      const source = client.subscription<Data, AnyVariables>(subscription as never, variables, {
        resume: options.resume,
      });
      stop = source.subscribe(({ data, error, hasNext }) => {
        // When a subscription ends, urql repeats its last message without `hasNext`.
        if (data && hasNext) {
          variables = { ...variables, ...options.resume?.(data) };
          latest.current.options.onData?.(data);
          inARow = performance.now() - lastAt < FLOOD.pauseMs ? inARow + 1 : 1;
          lastAt = performance.now();
          if (!options.restart || inARow !== FLOOD.messages) return;
          stop();
          setTimeout(startOver, RETRY_MS);
        } else if (error) {
          const { code } = refusalOf(error);
          if (code === "NOT_FOUND" || code === "FORBIDDEN") announce("everything");
          else setTimeout(startOver, RETRY_MS);
        }
      }).unsubscribe;
    };
    const startOver = async (): Promise<void> => {
      if (stopped) return;
      variables = { ...variables, ...(await options.restart?.()) };
      if (stopped) return;
      stop();
      start();
      announce("everything");
    };

    start();
    return () => {
      stopped = true;
      stop();
    };
  }, [key, pause]);
}
