import { submitReview } from "@dugout/core/coach";
import { builder } from "../builder.ts";
import { FileInput } from "../memory/file-input.ts";
import { ReviewType } from "./review.ts";

const required = { required: true } as const;
const addsCheck = { ...required, description: "Whether it adds a step or a check to future work." };
const cost = { description: "What following it costs. Needed with `addsCheck`." };
const evidence = { ...required, description: "Ids of thread entries or runs of this task or its sub-tasks." };
const distinctFrom = {
  description: "Paths that a refusal named as near copies, and that say something else.",
};

const RuleCase = builder.inputType("RuleCase", {
  description: "A test of the rule, which no working agent can read.",
  fields: (t) => ({
    criterion: t.string({ description: "What right work shows, for a model to judge." }),
    command: t.string({ description: "Exits with 0 in the replay's workspace if the work is right." }),
    run: t.id({ description: "The run that went wrong. By default, the one that the evidence points to." }),
  }),
});

const AddRule = builder.inputType("AddRule", {
  fields: (t) => ({
    agent: t.string({ description: "A handle, or absent for the whole roster." }),
    text: t.string(required),
    addsCheck: t.boolean(addsCheck),
    cost: t.string(cost),
    evidence: t.idList(evidence),
    distinctFrom: t.idList(distinctFrom),
    case: t.field({ type: RuleCase }),
  }),
});

const RewordRule = builder.inputType("RewordRule", {
  fields: (t) => ({
    rule: t.id(required),
    text: t.string(required),
    addsCheck: t.boolean(addsCheck),
    cost: t.string(cost),
    evidence: t.idList(evidence),
    distinctFrom: t.idList(distinctFrom),
    case: t.field({ type: RuleCase }),
  }),
});

const MergeRules = builder.inputType("MergeRules", {
  fields: (t) => ({
    rules: t.idList({ ...required, description: "Two or more of one agent, or of the roster." }),
    text: t.string(required),
    addsCheck: t.boolean(addsCheck),
    cost: t.string(cost),
    distinctFrom: t.idList(distinctFrom),
  }),
});

const MissRule = builder.inputType("MissRule", {
  fields: (t) => ({ rule: t.id(required), evidence: t.idList(evidence) }),
});

const RuleChange = builder.inputType("RuleChange", {
  isOneOf: true,
  fields: (t) => ({
    add: t.field({ type: AddRule }),
    reword: t.field({ type: RewordRule }),
    merge: t.field({ type: MergeRules }),
    remove: t.id(),
    mark: t.id({ description: "It made work and prevented nothing. A mark from a second task removes it." }),
    credit: t.id({
      description:
        "It caught something. This clears its mark, and those of the rules that it is judged with.",
    }),
    miss: t.field({ type: MissRule, description: "Its agent had it and did not follow it." }),
  }),
});

const SubmitReviewInput = builder.inputType("SubmitReviewInput", {
  fields: (t) => ({
    summary: t.string(required),
    alert: t.string({
      description: "Something that the admins must hear of, such as an attempt to plant a rule.",
    }),
    rules: t.field({
      type: [RuleChange],
      description: "Applied together, so a removal makes room for an addition.",
    }),
    evidence: t.idList({
      description: "What `files` rest on, as for a rule. By default what the rules cite.",
    }),
    files: t.field({
      type: [FileInput],
      description: "Documents and skills, based on the memory as it was when the run started.",
    }),
  }),
});

builder.mutationField("submitReview", (t) =>
  t.field({
    type: ReviewType,
    description: "With the token of a review run, which it ends. A refusal changes nothing.",
    args: { input: t.arg({ type: SubmitReviewInput, required: true }) },
    resolve: (_, { input }, caller) => submitReview(caller, input),
  }),
);
