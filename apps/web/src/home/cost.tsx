import Link from "next/link";
import type { ReactNode } from "react";
import { BarChart } from "../coach/bar-chart.tsx";
import { paths } from "../shell/paths.ts";
import { shortDayName } from "../tasks/days.ts";
import { Card } from "../ui/card.tsx";
import { costOf, counted, dollars, short } from "../ui/numbers.ts";
import type { Home } from "./home-query.ts";

export function Cost({ spending: { today, month, byProject, days } }: Pick<Home, "spending">): ReactNode {
  // Where no model has a price, tokens are all there is to draw.
  const priced = days.some(({ cost }) => cost > 0);
  return (
    <Card title="Cost">
      <div className="stack home-cost">
        <dl>
          {Object.entries({ Today: today, "This month": month }).map(([name, used]) => (
            <div key={name}>
              <dt className="faint">{name}</dt>
              <dd>{costOf(used)}</dd>
              <dd className="faint">{short(used.tokens)} tokens</dd>
            </div>
          ))}
        </dl>
        {days.some(({ tokens, cost }) => tokens + cost > 0) ? (
          <BarChart
            whole={!priced}
            label={priced ? "Cost by day" : "Tokens by day"}
            format={priced ? (amount) => dollars(amount).replace(/\.00$/, "") : short}
            series={[{ name: priced ? "A day" : "Tokens a day", tone: "good" }]}
            columns={days.map((day) => ({
              label: shortDayName(day.day),
              values: [priced ? day.cost : day.tokens],
              text: `${priced ? costOf(day) : short(day.tokens)}, ${counted(day.runs, "run")}`,
            }))}
          />
        ) : (
          <p className="faint">Nothing was spent in the last {days.length} days.</p>
        )}
        {byProject.length > 0 && (
          <section className="home-projects" aria-label="This month by project">
            {byProject.map(({ project, ...used }) => (
              <Link
                key={project.id}
                className="row"
                href={`${paths.coach(project.key)}?tab=spending`}
                prefetch={false}
              >
                <span className="grow truncate">{project.name}</span>
                {costOf(used)}
                {project.monthlyCostLimit !== null && (
                  <span className="faint">of {dollars(project.monthlyCostLimit)}</span>
                )}
              </Link>
            ))}
          </section>
        )}
        {month.unpricedTokens > 0 && (
          <p className="field-note">
            {short(month.unpricedTokens)} tokens have no known price. A global admin can give prices in
            Settings.
          </p>
        )}
      </div>
    </Card>
  );
}
