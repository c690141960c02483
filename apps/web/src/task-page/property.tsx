import { type ReactNode, useState } from "react";
import type { Outcome, Refusal } from "../api/refusal.ts";
import { Problem } from "../ui/problem.tsx";

interface PropertyProps {
  label: string;
  /** Pass a change through `attempt`, and its refusal shows under this property. */
  children: ReactNode | ((attempt: (change: Promise<Outcome | undefined>) => void) => ReactNode);
}

export function Property({ label, children }: PropertyProps): ReactNode {
  const [refusal, setRefusal] = useState<Refusal>();
  const attempt = (change: Promise<Outcome | undefined>): void => {
    setRefusal(undefined);
    void change.then((outcome) => setRefusal(outcome?.refusal));
  };
  return (
    <div className="property">
      <dt>{label}</dt>
      <dd>{typeof children === "function" ? children(attempt) : children}</dd>
      {refusal && (
        <dd className="property-problem">
          <Problem refusal={refusal} />
        </dd>
      )}
    </div>
  );
}
