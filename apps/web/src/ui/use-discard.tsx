import { type ReactNode, useState } from "react";
import { Confirm } from "./dialog.tsx";

/** Throws an edit away, and asks first if anything was typed. Render the question. */
export function useDiscard(
  changed: boolean,
  discard: () => void,
): [discard: () => void, question: ReactNode] {
  const [asking, setAsking] = useState(false);
  const question = asking && (
    <Confirm
      danger
      title="Discard your edit?"
      description="What you typed cannot be brought back."
      action="Discard"
      dismiss="Keep editing"
      onConfirm={async () => {
        discard();
        return { data: null };
      }}
      onClose={() => setAsking(false)}
    />
  );
  return [changed ? () => setAsking(true) : discard, question];
}
