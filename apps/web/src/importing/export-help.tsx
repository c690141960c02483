import type { ReactNode } from "react";
import { Card } from "../ui/card.tsx";
import { Sentence } from "../ui/problem.tsx";

const WAYS = {
  Linear: "In Settings, open Import & export, and export CSV.",
  Jira: "Search for the issues, and export CSV with all fields. If that takes several files, choose them together.",
  GitHub:
    "Run `gh issue list --state all --limit 10000 --json number,url,title,body,state,stateReason,author,assignees,labels,createdAt,updatedAt,closedAt,comments > issues.json`",
  Trello: "In the board's menu, open Print, export and share, and export JSON.",
  Dugout: "In the project's settings, press Download under Export.",
  "A spreadsheet":
    "Save it as CSV. It needs a column called Title. Description, Status, Labels, Due and others are read too.",
};

export function ExportHelp(): ReactNode {
  return (
    <Card title="How to get the files">
      <dl className="import-help">
        {Object.entries(WAYS).map(([source, way]) => (
          <div key={source}>
            <dt>{source}</dt>
            <dd className="muted">
              <Sentence text={way} />
            </dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}
