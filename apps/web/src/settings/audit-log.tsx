import { Download, ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { type Enum, graphql } from "../api/graphql.ts";
import { usePages } from "../api/use-pages.ts";
import { useParam, useSetParams } from "../shell/use-param.ts";
import { Card } from "../ui/card.tsx";
import { SelectField, TextField } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { ShowMore } from "../ui/show-more.tsx";
import { Empty, Waiting } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { useForm } from "../ui/use-form.ts";

const AuditQuery = graphql(`
  query AuditLog($area: AuditArea, $actor: String, $project: String, $text: String, $since: DateTime, $until: DateTime, $after: String) {
    auditLog(area: $area, actor: $actor, project: $project, text: $text, since: $since, until: $until, after: $after) {
      nodes { id at actor token project text }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

const areas: Record<Enum<"AuditArea"> | "", string> = {
  "": "Everything",
  SIGN_IN: "Signing in",
  PEOPLE: "People",
  ROLES: "Roles",
  TOKENS: "Tokens",
  CREDENTIALS: "Credentials",
  AGENTS: "Agents",
  GRANTS: "Grants",
  REPOSITORIES: "Repositories",
  PROJECTS: "Projects and limits",
  WEBHOOKS: "Webhooks",
};

/** The start of a day here, or of one so many days later. */
function midnight(day: string, later = 0): string | undefined {
  const time = new Date(`${day}T00:00`);
  time.setDate(time.getDate() + later);
  return Number.isNaN(time.getTime()) ? undefined : time.toISOString();
}

export function AuditLog(): ReactNode {
  const setParams = useSetParams();
  const chosen = {
    area: useParam("area"),
    actor: useParam("actor"),
    in: useParam("in"),
    text: useParam("text"),
    from: useParam("from"),
    to: useParam("to"),
  };
  const form = useForm({ initial: chosen, submit: async (data) => ({ data }), onDone: setParams });
  const filter = {
    area: (chosen.area || undefined) as Enum<"AuditArea"> | undefined,
    actor: chosen.actor,
    project: chosen.in,
    text: chosen.text,
    since: midnight(chosen.from),
    until: midnight(chosen.to, 1),
  };
  const log = usePages(AuditQuery, filter, (data) => data.auditLog, { keep: true });
  const query = new URLSearchParams(
    Object.entries(filter).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  );
  return (
    <>
      <Form form={form} label="Filter the log">
        <div className="audit-filter">
          <SelectField
            label="About"
            options={Object.entries(areas).map(([value, label]) => ({ value, label }))}
            {...form.field("area")}
          />
          <TextField label="Who" placeholder="Handle" {...form.field("actor")} />
          <TextField label="Project" placeholder="Key" {...form.field("in")} />
          <TextField label="Containing" {...form.field("text")} />
          <TextField label="From" type="date" {...form.field("from")} />
          <TextField label="To" type="date" {...form.field("to")} />
        </div>
        <FormActions form={form} submit="Filter" />
      </Form>
      <Card
        flush
        title="Audit log"
        actions={
          <a className="button plain small" href={`/audit.csv?${query}`} download>
            <Download /> Export CSV
          </a>
        }
      >
        {!log.data && <Waiting refusal={log.refusal} />}
        {log.data && log.nodes.length === 0 && (
          <Empty icon={ScrollText} title="Nothing matches">
            Try a wider filter.
          </Empty>
        )}
        <ul className="rows">
          {log.nodes.map(({ id, at, actor, token, project, text }) => (
            <li key={id} className="settings-row">
              <div className="grow audit-text">
                {text}
                <p className="faint">
                  {actor ? `@${actor}` : "Dugout"}
                  {token && ` with the token “${token}”`} · <Time at={at} />
                </p>
              </div>
              {project && <span className="chip">{project}</span>}
            </li>
          ))}
        </ul>
      </Card>
      {log.data && <ShowMore of={log} />}
    </>
  );
}
