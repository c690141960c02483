import { ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql.ts";
import { useRead } from "../api/use-read.ts";
import { useProject } from "../shell/project.ts";
import { IconButton } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { costOf, dollars, short } from "../ui/numbers.ts";
import { Waiting } from "../ui/states.tsx";
import { Gauge } from "./gauge.tsx";
import { UnpricedNotice } from "./unpriced-notice.tsx";

const MonthQuery = graphql(`
  query MonthSpending($key: String!, $month: String) {
    project(key: $key) {
      id monthlyCostLimit
      present: monthSpending { month }
      monthSpending(month: $month) {
        month tokens cost unpricedTokens
        byAgent { agent { id name } tokens cost unpricedTokens }
        byModel { model tokens cost unpricedTokens }
      }
    }
  }
`);

// A month such as 2030-01 parses as its first midnight in UTC.
const monthName = new Intl.DateTimeFormat(undefined, { month: "long", year: "numeric", timeZone: "UTC" });

function shifted(month: string, by: number): string {
  const date = new Date(month);
  date.setUTCMonth(date.getUTCMonth() + by);
  return date.toISOString().slice(0, 7);
}

export function MonthSpending(): ReactNode {
  const [month, setMonth] = useState<string | null>(null);
  const { data, refusal } = useRead(MonthQuery, { key: useProject().key, month }, { on: ["runs"] });
  if (!data) return <Waiting refusal={refusal} />;
  const { monthSpending: spent, present, monthlyCostLimit } = data.project;
  const isPresent = spent.month === present.month;
  const limit = isPresent ? monthlyCostLimit : null;
  const actions = (
    <>
      <IconButton
        icon={ChevronLeft}
        label="The month before"
        onClick={() => setMonth(shifted(spent.month, -1))}
      />
      <IconButton
        icon={ChevronRight}
        label="The month after"
        disabled={isPresent}
        onClick={() => setMonth(shifted(spent.month, 1))}
      />
    </>
  );
  return (
    <Card title={monthName.format(new Date(spent.month))} actions={actions}>
      <div className="stack">
        {limit === null ? (
          <p>
            <strong className="coach-number">{costOf(spent)}</strong>{" "}
            <span className="muted">for {short(spent.tokens)} tokens</span>
          </p>
        ) : (
          <Gauge used={spent.cost ?? 0} limit={limit} words={[costOf(spent), dollars(limit)]} />
        )}
        <UnpricedNotice byModel={spent.byModel} />
        {spent.byAgent.length > 0 && (
          <div className="coach-shares">
            <Shares of="Agent" rows={spent.byAgent.map((row) => ({ ...row, ...row.agent }))} />
            <Shares
              of="Model"
              rows={spent.byModel.map((row) => ({
                ...row,
                id: row.model ?? "",
                name: row.model ?? "External agents",
              }))}
            />
          </div>
        )}
      </div>
    </Card>
  );
}

interface Share {
  id: string;
  name: string;
  tokens: number;
  cost: number | null;
  unpricedTokens: number;
}

function Shares({ of, rows }: { of: string; rows: Share[] }): ReactNode {
  return (
    <table className="table" aria-label={`By ${of.toLowerCase()}`}>
      <thead>
        <tr>
          <th>{of}</th>
          <th>Tokens</th>
          <th>Cost</th>
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row.id}>
            <td>{row.name}</td>
            <td>{short(row.tokens)}</td>
            <td>{costOf(row)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
