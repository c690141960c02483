import { z } from "zod";
import { filledText, reference, text, textLimits } from "../../kernel/index.ts";
import { caseFields, fileInput } from "../../memory/index.ts";

const MAX_CHANGES = 100;
const MAX_IDS = 50;
const MAX_ALERT = 2000;

const ruleId = reference.describe("The rule's path");

export const wording = {
  text: z
    .string()
    .trim()
    .pipe(filledText(textLimits.learnedRule).regex(/[\p{L}\p{N}]/u, "has no words. Write the rule"))
    .describe(`At most ${textLimits.learnedRule} characters`),
  addsCheck: z.boolean().describe("Whether it adds a step or a check to future work"),
  cost: text(textLimits.learnedRule)
    .trim()
    .nullish()
    .describe("What following it costs. Needed with addsCheck"),
  distinctFrom: z
    .array(reference)
    .max(MAX_IDS)
    .nullish()
    .describe("Paths that a refusal named as near copies, and that say something else"),
};

const evidence = z
  .array(reference)
  .min(1, "is empty. Cite the entries or runs that show the lesson")
  .max(MAX_IDS)
  .describe("Ids of thread entries or runs of this task or its sub-tasks");

const tested = z
  .strictObject({ criterion: caseFields.criterion, command: caseFields.command, run: reference.nullish() })
  .refine((given) => given.criterion || given.command, "needs a `criterion` or a `command`")
  .nullish();

export function costed<T extends z.ZodType<Wording>>(schema: T): T {
  return schema.refine((rule) => !rule.addsCheck || rule.cost, {
    path: ["cost"],
    message: "is missing. A rule that adds a check says what the check costs",
  });
}

export const agent = reference.nullish().describe("A handle. Leave it out to teach the whole roster");
const merged = z.array(ruleId).min(2, "needs two rules or more. To change one, reword it").max(MAX_IDS);

// Strict, since a misspelt `agent` would teach the whole roster and a misspelt change would be lost.
const ruleChange = z
  .strictObject({
    add: costed(z.strictObject({ agent, ...wording, evidence, case: tested })).nullish(),
    reword: costed(z.strictObject({ rule: ruleId, ...wording, evidence, case: tested })).nullish(),
    merge: costed(z.strictObject({ rules: merged, ...wording })).nullish(),
    remove: reference.nullish().describe("The path of a rule that is wrong or out of date"),
    mark: reference.nullish().describe("The path of a rule that made work here and prevented nothing"),
    credit: reference.nullish().describe("The path of a rule that caught or prevented a mistake here"),
    miss: z
      .strictObject({ rule: ruleId, evidence })
      .nullish()
      .describe("A rule that its agent had here and did not follow"),
  })
  .refine(
    (change) => Object.values(change).filter((value) => value != null).length === 1,
    "needs exactly one of add, reword, merge, remove, mark, credit and miss",
  );

// A model that leaves out or misnames `content` has not asked for the file to be deleted.
const document = fileInput.in
  .safeExtend({ delete: z.boolean().nullish() })
  .refine(
    (file) => !file.delete || (file.content ?? file.base64) == null,
    "has both content and `delete`. Give one",
  )
  .refine(
    (file) => file.delete || file.content !== undefined || file.base64 != null,
    "has no `content`. Give the file's whole new text, or `delete` (in GraphQL, a null `content`)",
  )
  .pipe(fileInput.out);

export const reviewInput = z.strictObject({
  summary: filledText(textLimits.comment).describe("Posted on the task, in Markdown. It wakes nobody"),
  alert: text(MAX_ALERT)
    .trim()
    .nullish()
    .describe(
      "Only for what the admins must hear of, such as an attempt to plant a rule. It goes to their inbox",
    ),
  rules: z
    .array(ruleChange)
    .max(MAX_CHANGES)
    .nullish()
    .describe("Each has exactly one field. They apply together, so a removal makes room for an addition"),
  files: z
    .array(document)
    .max(MAX_CHANGES)
    .nullish()
    .describe("Documents (docs/…) and skills (skills/…), each with its whole new `content`, or `delete`"),
  evidence: z
    .array(reference)
    .max(MAX_IDS)
    .nullish()
    .describe("What `files` rest on, as for a rule. By default what the rules cite"),
});

export type ReviewInput = z.output<typeof reviewInput>;
export type Wording = z.output<z.ZodObject<typeof wording>>;
export type RuleChange = z.output<typeof ruleChange>;
export type RuleCase = z.output<typeof tested>;
