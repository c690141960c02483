import { graphql } from "../api/graphql.ts";
import { announce } from "../api/topics.ts";
import { useLive } from "../api/use-live.ts";

const SettingsChanged = graphql("subscription SettingsChanged { settingsChanged }");

/** Roles and settings bear on what nearly every query answers, and change seldom. */
export function useLiveSettings(): void {
  useLive(
    SettingsChanged,
    {},
    { onData: ({ settingsChanged }) => settingsChanged > 0 && announce("everything") },
  );
}
