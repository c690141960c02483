import type { Trial } from "../../kernel/index.ts";
import { type Attempt, type Comparison, compare, comparePart, resultsByCase } from "./results.ts";
import type { Arm } from "./trial.ts";
import { setupOf } from "./trial.ts";

/** What people call an arm of this trial. */
export function armName(trial: Trial, arm: Arm): string {
  const side = arm === "BASELINE" ? 0 : 1;
  const [baseline, candidate] = [setupOf(trial, "BASELINE"), setupOf(trial, "CANDIDATE")];
  if (trial.kind === "RULE") return side ? "With the rule" : "Without the rule";
  if (trial.kind === "PROPOSAL") return side ? "With the proposal" : "As it is";
  if (trial.kind === "MODEL") {
    const { model, credentialId } = setupOf(trial, arm);
    const present = [...new Set(Object.values(trial.models as Record<string, string | null>))].join(", ");
    return model ?? (credentialId ? "The other credential" : present || "The present model");
  }
  if (baseline.commit !== candidate.commit && baseline.files.length + candidate.files.length === 0)
    return `Commit ${setupOf(trial, arm).commit.slice(0, 7)}`;
  return side ? "Candidate" : "Baseline";
}

/** The counts in sentences, for people and for the Coach. */
export function summarise(trial: Trial, attempts: Attempt[]): string {
  const whole = compare(attempts);
  const undecided = attempts.filter(({ outcome }) => outcome === "UNDECIDED");
  const why = undecided[0]?.reason ?? "";
  if (!whole.difference) return `No case has a result under both arms. ${why}`.trim();

  const counts = ({ baseline, candidate }: Comparison): string =>
    `from ${baseline.passed} of ${baseline.attempts} to ${candidate.passed} of ${candidate.attempts}`;
  const [taught, others] = [comparePart(trial, attempts, true), comparePart(trial, attempts, false)];
  const broken = resultsByCase(trial, attempts).filter(({ verdict }) => verdict === "WORSE").length;
  const percent = Math.round((whole.tokenChange ?? 0) * 100);
  return [
    taught
      ? `On the ${trial.taughtIds.length > 1 ? "cases" : "case"} that taught it, passes went ${counts(taught)}.`
      : `Passes went ${counts(whole)}.`,
    taught && (others ? `On other cases they went ${counts(others)}.` : "No other case was tried."),
    broken > 0 && trial.caseIds.length > 1 && `It breaks ${broken === 1 ? "one case" : `${broken} cases`}.`,
    percent !== 0 && `A replay took ${Math.abs(percent)}% ${percent > 0 ? "more" : "fewer"} tokens.`,
    undecided.length > 0 &&
      `${undecided.length} of ${attempts.length} replays count for neither side: ${why}`,
  ]
    .filter(Boolean)
    .join(" ");
}
