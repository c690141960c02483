import type { Hold, Task } from "../../kernel/index.ts";

const holdTexts: Record<Hold, string> = {
  RETROSPECTIVE: "The Coach has posted a finding on",
  STOPPED: "A person stopped a run on",
  HAND_OFF_LIMIT: "Agents have woken each other too often on",
  NO_PROGRESS: "Several heartbeat runs in a row made no progress on",
  FAILED_RUNS: "Runs have failed on",
  TOKEN_CEILING: "The token ceiling was reached on",
};

export function releaseText(hold: Hold): string {
  return `${hold === "RETROSPECTIVE" ? "An admin's reply" : "A person's comment"} or Run now releases it.`;
}

export function holdText({ id, hold, heldFromId }: Pick<Task, "id" | "hold" | "heldFromId">): string | null {
  const where = heldFromId === id ? "this task" : "the work that this task is part of";
  return hold && `On hold. ${holdTexts[hold]} ${where}. ${releaseText(hold)}`;
}
