import type { LogLine } from "@dugout/core/kernel";
import { mayReadLog, readLog, watchLog } from "@dugout/core/runs";
import { builder } from "../builder.ts";
import { RunType } from "./run.ts";

export const LogLineType = builder.prismaObject("LogLine", {
  fields: (t) => ({
    number: t.exposeInt("number", { description: "Counts from 1, with no gaps." }),
    text: t.exposeString("text"),
  }),
});

builder.prismaObjectField(RunType, "log", (t) =>
  t.field({
    type: [LogLineType],
    description:
      "Up to 200 lines, oldest first. `last` gives the newest page. Empty without `viewerCanReadLog`.",
    args: { first: t.arg.int(), after: t.arg.int(), last: t.arg.int(), before: t.arg.int() },
    resolve: (run, args, caller) => (mayReadLog(caller.viewer, run) ? readLog(caller, run, args) : []),
  }),
);

builder.prismaObjectField(RunType, "viewerCanReadLog", (t) =>
  t.boolean({
    description: "The CEO's and the Coach's logs may quote HQ's prompts, and are for those who can see HQ.",
    resolve: (run, _, { viewer }) => mayReadLog(viewer, run),
  }),
);

builder.subscriptionField("runLog", (t) =>
  t.field({
    type: LogLineType,
    description: "The lines after `after`, then each new one, until the run ends.",
    args: { run: t.arg.id({ required: true }), after: t.arg.int() },
    subscribe: (_, { run, after }, caller) => watchLog(caller, run, after),
    resolve: (line: LogLine) => line,
  }),
);
