import { Coins } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useEffect, useRef } from "react";
import { graphql } from "../api/graphql.ts";
import { announce } from "../api/topics.ts";
import { useRead } from "../api/use-read.ts";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";

const BudgetQuery = graphql(`
  query Budget($key: String!) { project(key: $key) { id budgetLevel budgetText } }
`);

/** Says that the budget is low or spent. `plain` is for the pages that have the way to change it already. */
export function BudgetNotice({ plain = false }: { plain?: boolean }): ReactNode {
  const { key, viewerCanAdminister } = useProject();
  const project = useRead(BudgetQuery, { key }, { on: ["runs", "inbox"] }).data?.project;
  const spent = project && project.budgetLevel === "SPENT";
  const wasSpent = useRef(spent);
  // What queued tasks wait on changes with the budget, without an event of their own.
  useEffect(() => {
    if (wasSpent.current !== undefined && wasSpent.current !== spent) announce("tasks");
    wasSpent.current = spent;
  }, [spent]);

  return (
    project?.budgetText && (
      <p className={spent ? "notice warn" : "notice muted"} role="status" aria-label="Budget">
        <Coins />
        <span>
          {project.budgetText}{" "}
          {viewerCanAdminister && !plain && (
            <Link prefetch={false} className="link" href={paths.budget(key)}>
              Change the budget
            </Link>
          )}
        </span>
      </p>
    )
  );
}
