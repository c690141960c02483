import { Coins } from "lucide-react";
import type { ReactNode } from "react";
import { graphql } from "../api/graphql.ts";
import { useRead } from "../api/use-read.ts";
import { BudgetNotice } from "../board/budget-notice.tsx";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { shortDayName } from "../tasks/days.ts";
import { LinkButton } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { costOf, counted, dollars, short } from "../ui/numbers.ts";
import { Empty, Waiting } from "../ui/states.tsx";
import { BarChart } from "./bar-chart.tsx";
import { Gauge } from "./gauge.tsx";
import { MonthSpending } from "./month-spending.tsx";

const SpendingQuery = graphql(`
  query Spending($key: String!) {
    project(key: $key) { id dailyRunLimit dailyTokenLimit spending(days: 30) { day runs tokens cost unpricedTokens } }
  }
`);

const measures = [
  { field: "cost", name: "Cost", format: dollars, note: "of runs whose model has a known price" },
  { field: "tokens", name: "Tokens", format: short, note: "with cache reads counted as a tenth" },
  { field: "runs", name: "Runs", format: short, note: "the Coach's among them" },
] as const;

export function Spending(): ReactNode {
  const { key, viewerCanAdminister } = useProject();
  const { data, refusal } = useRead(SpendingQuery, { key }, { on: ["runs"] });
  if (!data) return <Waiting refusal={refusal} />;
  const { spending: days, dailyRunLimit, dailyTokenLimit } = data.project;
  const budget = viewerCanAdminister && (
    <LinkButton small href={paths.budget(key)}>
      Change the budget
    </LinkButton>
  );
  if (days.every(({ runs, tokens }) => runs + tokens === 0)) {
    return (
      <Empty icon={Coins} title={`Nothing spent in ${days.length} days`} action={budget}>
        Give an agent a task. Its runs, tokens and cost then show here, day by day.
      </Empty>
    );
  }
  const unpriced = days.reduce((sum, day) => sum + day.unpricedTokens, 0);
  const { runs = 0, tokens = 0 } = days.at(-1) ?? {};
  return (
    <>
      <BudgetNotice plain />
      <Card title="Today" actions={budget}>
        <div className="form-row">
          <Gauge used={runs} limit={dailyRunLimit} words={[short(runs), `${short(dailyRunLimit)} runs`]} />
          <Gauge
            used={tokens}
            limit={dailyTokenLimit}
            words={[short(tokens), `${short(dailyTokenLimit)} tokens`]}
          />
        </div>
      </Card>
      <MonthSpending />
      {measures.map(({ field, name, format, note }) => {
        const total = days.reduce((sum, day) => sum + day[field], 0);
        const words = (value: number, unpricedTokens: number): string =>
          field === "cost" ? costOf({ cost: value, unpricedTokens }) : format(value);
        return (
          <Card key={field} title={name} note={`${words(total, unpriced)} in ${counted(days.length, "day")}`}>
            {total > 0 ? (
              <BarChart
                whole={field !== "cost"}
                label={`${name} by day`}
                format={format}
                series={[{ name: `${name} a day, ${note}`, tone: "good" }]}
                columns={days.map((each) => ({
                  label: shortDayName(each.day),
                  values: [each[field]],
                  text: words(each[field], each.unpricedTokens),
                }))}
              />
            ) : (
              field === "cost" &&
              unpriced > 0 && (
                <p className="faint">A global admin can give each credential's prices in Settings.</p>
              )
            )}
          </Card>
        );
      })}
    </>
  );
}
