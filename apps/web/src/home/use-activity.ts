import { graphql } from "../api/graphql.ts";
import { announce } from "../api/topics.ts";
import { useLive } from "../api/use-live.ts";

const Activity = graphql(`subscription Activity { activity { id } }`);

/** Keeps a page live that is in no one project. Its queries name the topic `activity`. */
export function useActivity(): void {
  useLive(Activity, {}, { onData: () => announce("activity") });
}
