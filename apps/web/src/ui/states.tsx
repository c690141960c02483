import { CloudOff, LoaderCircle, type LucideIcon, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import type { Refusal } from "../api/refusal.ts";
import { announce } from "../api/topics.ts";
import { Button } from "./button.tsx";
import { Sentence } from "./problem.tsx";

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  /** What to do next. */
  children: ReactNode;
  action?: ReactNode;
}

export function Empty({ icon: Icon, title, children, action }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <span className="empty-icon">
        <Icon />
      </span>
      <h2>{title}</h2>
      <p>{children}</p>
      {action}
    </div>
  );
}

/** Stands in for a reading without data: its refusal, or a spinner that shows only if the wait is noticeable. */
export function Waiting({
  refusal,
  retry = () => announce("everything"),
}: {
  refusal?: Refusal;
  retry?(): void;
}): ReactNode {
  if (!refusal) {
    return (
      <div className="waiting" role="status" aria-label="Loading">
        <LoaderCircle className="spin" />
      </div>
    );
  }
  const missing = refusal.code === "NOT_FOUND";
  return (
    <Empty
      icon={missing ? SearchX : CloudOff}
      title={missing ? "Not found" : "This could not be loaded"}
      action={!missing && <Button onClick={retry}>Try again</Button>}
    >
      <Sentence text={refusal.message} />
    </Empty>
  );
}
