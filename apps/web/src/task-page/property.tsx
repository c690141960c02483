import { createContext, type ReactNode, useContext, useState } from "react";
import type { Outcome, Refusal } from "../api/refusal.ts";
import type { TaskRow } from "../tasks/task-row.ts";
import { useStandingRefusal } from "../tasks/use-standing-refusal.ts";
import { Problem } from "../ui/problem.tsx";

interface PropertyProps {
  label: string;
  /** Pass a change through `attempt`, and its refusal shows under this property. */
  children: ReactNode | ((attempt: (change: Promise<Outcome | undefined>) => void) => ReactNode);
}

/** The task to which the properties belong. */
export const PropertiesOf = createContext<TaskRow | undefined>(undefined);

export function Property({ label, children }: PropertyProps): ReactNode {
  const [last, setRefusal] = useState<Refusal>();
  const refusal = useStandingRefusal(last, useContext(PropertiesOf));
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
