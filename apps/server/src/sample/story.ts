import type { Run } from "@dugout/client";
import type { CoachCommit, ScriptedTeam } from "./scripted-team.ts";

type Print = (line: string) => void;

export const RULE = "Keep money in whole cents, as integers, and format it only where it is shown.";
const CRITERION = "Money is kept as a whole number of cents.";
const CORRECTION =
  "0.1 + 0.2 is not 0.3 in floating point, so totals will drift. We keep money in whole cents.";

export const IN_FLOATS = "total = sum(item.price) // 19.99";
export const IN_CENTS = "totalCents = sum(item.priceCents) // 1999";

/** Every word that the script puts on the board says so. */
export const scripted = (words: string): string => `*(scripted)* ${words}`;

export const delivery = (code: string): string => scripted(`Ready for review:\n\n\`\`\`\n${code}\n\`\`\``);

/** The loop once round. Returns the Coach's commit, and the rule in it. */
export async function tellStory(
  team: ScriptedTeam,
  print: Print,
): Promise<{ commit: CoachCommit; rule: string }> {
  const first = await team.file("Show the cart's total", scripted("Add up the items in the cart."));
  print(`1. You file ${first}: "Show the cart's total".`);
  await team.turn("engineer", first, (run) => deliver(run, IN_FLOATS));
  print("   @engineer delivers it, with prices as floating-point numbers.");

  const correction = await team.turn("reviewer", first, async (run) => {
    const comment = await run.comment(scripted(CORRECTION));
    await run.updateTask({ status: "IN_PROGRESS" });
    return comment.id;
  });
  print(`2. @reviewer sends it back: "${CORRECTION}"`);
  await team.turn("engineer", first, (run) => deliver(run, IN_CENTS));

  const commit = await team.finish(first, scripted("The total is in cents now."), {
    summary: scripted(
      "The work went back once because money was kept in floats. The engineer has a rule for it now.",
    ),
    rules: [
      {
        add: {
          agent: "engineer",
          text: RULE,
          addsCheck: false,
          evidence: [correction],
          case: { criterion: CRITERION },
        },
      },
    ],
  });
  if (!commit) throw new Error("The Coach's review made no commit.");
  print(
    `3. @engineer mends it and ${first} is done. The Coach turns the correction into a rule and a test case, as a Git commit:`,
  );
  printCommit(commit, print);
  const rule = commit.files.find(({ path }) => path.includes("/rules/"))?.path as string;

  const second = await team.file("Add a 10% discount code", scripted("Take 10% off the cart's total."));
  print(`4. You file ${second}: "Add a 10% discount code".`);
  const taught = await team.turn("engineer", second, async (run) => {
    await deliver(run, "discountCents = round(totalCents / 10)");
    return run.systemPrompt.split("\n").find((line) => line.includes(RULE));
  });
  if (!taught) throw new Error("The engineer's next prompt lacks the rule.");
  print(`   @engineer's system prompt now holds:  ${taught.trim()}`);
  await team.finish(second, scripted("Right the first time."), {
    summary: scripted("A clean task. The rule on cents kept the last mistake from coming back."),
    rules: [{ credit: rule }],
  });
  print(`5. ${second} passes review the first time, and the Coach credits the rule.`);
  return { commit, rule };
}

export function printCommit({ oid, message, files }: CoachCommit, print: Print): void {
  const lines = [`commit ${oid}`, message.trim(), ...files.map(({ patch }) => patch.trim())].join("\n\n");
  for (const line of ["", ...lines.split("\n"), ""]) print(`     ${line}`.trimEnd());
}

async function deliver(run: Run, code: string): Promise<void> {
  await run.comment(delivery(code));
  await run.updateTask({ status: "IN_REVIEW", summary: scripted(`Delivered: \`${code}\``) });
}
