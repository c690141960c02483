import type { ReactNode } from "react";
import type { Outcome } from "../api/refusal.ts";
import { createStore, useStore } from "../api/store.ts";
import { Confirm } from "../ui/dialog.tsx";

const question = createStore<{ message: string; confirm(): Promise<Outcome>; close(): void } | undefined>(
  undefined,
);

/** Tries to finish a task. Where that would leave code behind, the person is asked, and it is tried again if they confirm. */
export async function confirmingUnmerged(
  attempt: (leaveUnmerged?: true) => Promise<Outcome>,
): Promise<Outcome> {
  let outcome = await attempt();
  const { refusal } = outcome;
  if (refusal?.details?.confirmWith !== "leaveUnmerged") return outcome;
  question.get()?.close();
  return new Promise((resolve) =>
    question.set({
      message: refusal.message,
      async confirm() {
        outcome = await attempt(true);
        return outcome;
      },
      close() {
        question.set(undefined);
        resolve(outcome);
      },
    }),
  );
}

export function LeaveUnmergedDialog(): ReactNode {
  const asked = useStore(question);
  return (
    asked && (
      <Confirm
        title="Finish without that work?"
        description={asked.message}
        action="Finish without it"
        dismiss="Keep it open"
        danger
        onConfirm={asked.confirm}
        onClose={asked.close}
      />
    )
  );
}
