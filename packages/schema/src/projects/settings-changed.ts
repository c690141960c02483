import { watchSettings } from "@dugout/core/team";
import { builder } from "../builder.ts";

builder.subscriptionField("settingsChanged", (t) =>
  t.int({
    description:
      "0 at once, then one more whenever your projects' settings, roles, agents, labels or views have changed. Read again what you show of them.",
    subscribe: (_, __, caller) => watchSettings(caller),
    resolve: ({ count }: { count: number }) => count,
  }),
);
