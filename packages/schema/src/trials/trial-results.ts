import type { Comparison, Difference, Tally } from "@dugout/core/trials";
import { builder } from "../builder.ts";

export const TrialVerdictType = builder.enumType("TrialVerdict", {
  values: {
    BETTER: { description: "The candidate passed more often than chance would explain." },
    WORSE: { description: "It passed less often than chance would explain." },
    UNCLEAR: { description: "The replays do not tell, which does not mean that the arms are equal." },
  },
  description:
    "Of the candidate. A change without effect is called BETTER in at most 5% of trials, and so is it WORSE.",
});

export const TrialArmType = builder.objectRef<Tally>("TrialArm").implement({
  fields: (t) => ({
    attempts: t.exposeInt("attempts", { description: "The replays that passed or failed." }),
    passed: t.exposeInt("passed"),
    undecided: t.exposeInt("undecided", { description: "The replays that did neither, as after an outage." }),
    tokens: t.exposeFloat("tokens", {
      description: "The agent's in all these replays, without the judge's.",
    }),
    meanTokens: t.exposeFloat("meanTokens", { nullable: true, description: "Of one attempt." }),
    meanCost: t.exposeFloat("meanCost", {
      nullable: true,
      description: "Of one attempt with its judge, in US dollars, where the price is known.",
    }),
  }),
});

const DifferenceType = builder.objectRef<Difference>("TrialDifference").implement({
  description: "The candidate's pass rate minus the baseline's, from -1 to 1, with its 90% interval.",
  fields: (t) => ({
    estimate: t.exposeFloat("estimate"),
    low: t.exposeFloat("low"),
    high: t.exposeFloat("high"),
  }),
});

export const ComparisonType = builder.objectRef<Comparison>("TrialComparison").implement({
  fields: (t) => ({
    baseline: t.expose("baseline", { type: TrialArmType }),
    candidate: t.expose("candidate", { type: TrialArmType }),
    verdict: t.expose("verdict", {
      type: TrialVerdictType,
      description: "While the trial runs, the verdict that it would get if it were stopped now.",
    }),
    pValue: t.exposeFloat("pValue", {
      description:
        "One-sided and exact, for these counts. Unlike the verdict, it makes no allowance for stopping early.",
    }),
    difference: t.expose("difference", { type: DifferenceType, nullable: true }),
    tokenChange: t.exposeFloat("tokenChange", {
      nullable: true,
      description: "0.25 means that a replay takes a quarter more tokens under the candidate.",
    }),
  }),
});
