import { Lock } from "lucide-react";
import { type ReactNode, useId } from "react";
import { act } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { BudgetNotice } from "../board/budget-notice.tsx";
import { Page } from "../shell/page.tsx";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { TrialShare } from "../trials/trial-share.tsx";
import { LinkButton } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { CheckField, TextField } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { Waiting } from "../ui/states.tsx";
import { toast } from "../ui/toast.tsx";
import { useForm } from "../ui/use-form.ts";
import { useTab } from "../ui/use-tab.tsx";
import { ArchiveOrDelete } from "./archive-or-delete.tsx";
import { Code } from "./code.tsx";
import { CostLimits } from "./cost-limits.tsx";
import { ExportProject } from "./export-project.tsx";
import { Labels } from "./labels.tsx";
import { Budget, Limits } from "./limits.tsx";
import { Members } from "./members.tsx";
import { type Settings, SettingsQuery, UpdateProject } from "./project-query.ts";

export function ProjectSettingsPage(): ReactNode {
  const { key, viewerCanAdminister } = useProject();
  const { data, refusal } = useRead(SettingsQuery, { key });
  const project = data?.project;
  const [tab, tabs] = useTab("Project settings", paths.projectSettings(key), {
    general: "General",
    members: "Members",
    labels: "Labels",
    limits: "Budget and limits",
    code: "Code",
  });
  return (
    <Page title="Project settings" toolbar={tabs} width="narrow">
      {!viewerCanAdminister && tab !== "labels" && (
        <p className="notice">
          <Lock />
          An admin of this project can change these.
        </p>
      )}
      {tab === "labels" ? (
        <Labels />
      ) : project ? (
        <fieldset className="settings-cards" disabled={!viewerCanAdminister}>
          {tab === "general" && <General project={project} />}
          {tab === "general" && viewerCanAdminister && (
            <Card
              title="Import"
              note="From Linear, Jira, GitHub, Trello or a spreadsheet"
              actions={
                <LinkButton small href={paths.import(key)}>
                  Import…
                </LinkButton>
              }
            />
          )}
          {tab === "general" && <ExportProject />}
          {tab === "general" && <ArchiveOrDelete />}
          {tab === "members" && <Members />}
          {tab === "limits" && <BudgetNotice plain />}
          {tab === "limits" && <Budget project={project} />}
          {tab === "limits" && <CostLimits />}
          {tab === "limits" && <TrialShare />}
          {tab === "limits" && <Limits project={project} />}
          {tab === "code" && <Code project={project} />}
        </fieldset>
      ) : (
        <Waiting refusal={refusal} />
      )}
    </Page>
  );
}

function General({
  project: { key, name, timeZone, approveCoachChanges },
}: {
  project: Settings;
}): ReactNode {
  const zones = useId();
  const form = useForm({
    setting: `general:${key}`,
    initial: { name, timeZone, approveCoachChanges },
    submit: (_, typed) => act(UpdateProject, { input: { project: key, ...typed } }),
    onDone: () => toast("Saved."),
  });
  return (
    <Card title="General" note={key}>
      <Form form={form}>
        <div className="form-row">
          <TextField label="Name" {...form.field("name")} />
          <TextField
            label="Time zone"
            list={zones}
            hint="For schedules, budgets, and the date that agents are told."
            {...form.field("timeZone")}
          />
        </div>
        <datalist id={zones}>
          {Intl.supportedValuesOf("timeZone").map((zone) => (
            <option key={zone} value={zone} />
          ))}
        </datalist>
        <CheckField
          label="Approve the Coach's changes first"
          hint="Its rules and edits then wait in the admins' inbox, as proposals."
          {...form.field("approveCoachChanges")}
        />
        <FormActions form={form} submit="Save" disabled={!form.dirty} />
      </Form>
    </Card>
  );
}
