import Link from "next/link";
import type { ReactNode } from "react";
import type { Outcome } from "../api/refusal.ts";
import { act } from "../api/use-action.ts";
import { paths } from "../shell/paths.ts";
import { Card } from "../ui/card.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { NumberField } from "../ui/number-field.tsx";
import { short } from "../ui/numbers.ts";
import { toast } from "../ui/toast.tsx";
import { useForm } from "../ui/use-form.ts";
import { type Settings, UpdateProject } from "./project-query.ts";

export function Budget({
  project: { key, dailyRunLimit, dailyTokenLimit },
}: {
  project: Settings;
}): ReactNode {
  const form = useForm<Record<"dailyRunLimit" | "dailyTokenLimit", number | null>, unknown>({
    setting: `budget:${key}`,
    initial: { dailyRunLimit, dailyTokenLimit },
    async submit(values, typed): Promise<Outcome> {
      const [field] = Object.entries(values).find(([, value]) => value === null) ?? [];
      if (field) return { refusal: { field, message: "Give a number. With 0, nothing may be spent." } };
      return act(UpdateProject, { input: { project: key, ...typed } });
    },
    onDone: () => toast("Saved."),
  });
  const tokens = form.values.dailyTokenLimit;
  return (
    <Card title="Daily budget" note="Runs wait once it is spent">
      <Form form={form}>
        <div className="form-row">
          <NumberField
            label="Runs a day"
            hint="The Coach's runs count too."
            {...form.field("dailyRunLimit")}
          />
          <NumberField
            label="Tokens a day"
            hint={`${short(tokens ?? 0)}. Cache reads count a tenth.`}
            {...form.field("dailyTokenLimit")}
          />
        </div>
        <FormActions form={form} submit="Save" disabled={!form.dirty}>
          <Link className="link" href={`${paths.coach(key)}?tab=spending`}>
            See what was spent
          </Link>
        </FormActions>
      </Form>
    </Card>
  );
}

type Limit = keyof Settings["limits"];

const limits: Record<Limit, { label: string; hint: string }> = {
  attempts: { label: "Failed attempts in a row", hint: "Then the task is put on hold." },
  handOffs: { label: "Hand-offs between agents", hint: "On a task, since a person last commented." },
  idleHeartbeats: { label: "Heartbeats without progress", hint: "In a row. Then the task is put on hold." },
  taskTokens: { label: "Tokens on a task", hint: "Since a person last commented." },
  runMinutes: { label: "Minutes for a run", hint: "Then it is stopped." },
  runSteps: { label: "Steps for a run", hint: "A step is one request to the model." },
  logMegabytes: { label: "Megabytes of a run's log", hint: "What comes after is not kept." },
  logDays: { label: "Days to keep a run's log", hint: "With 0, for ever. Cases and rules keep theirs." },
  uploadMegabytes: { label: "Megabytes of uploads", hint: "In the whole project." },
  retrospectiveEveryDays: { label: "Days between retrospectives", hint: "An admin can run one at any time." },
  retrospectiveWindowDays: { label: "Days that a retrospective counts", hint: "At most 84." },
  findings: { label: "Findings of a retrospective", hint: "Each puts a task on hold." },
  effortRuns: { label: "Effort signal: runs", hint: "On one open task, with its sub-tasks." },
  effortPercent: {
    label: "Effort signal: percent",
    hint: "Those runs are over this share of the project's.",
  },
  fanOutSubtasks: { label: "Fan-out signal: sub-tasks", hint: "New under one task, and split again." },
  lookAlikeTasks: { label: "Look-alike signal: tasks", hint: "Earlier ones that a new task nearly repeats." },
  unreadDocuments: { label: "Unread signal: documents", hint: "New, and opened only by their author." },
  reworkTimes: { label: "Rework signal: times", hint: "That a task was sent back or reopened." },
  repeatPercent: { label: "Percent for a signal to return", hint: "Of its value when the Coach judged it." },
};

const names = Object.keys(limits) as Limit[];

export function Limits({ project }: { project: Settings }): ReactNode {
  // The fields are named as the server's refusals name them.
  const form = useForm<Record<string, number | null>, unknown>({
    setting: `limits:${project.key}`,
    initial: Object.fromEntries(names.map((name) => [`limits.${name}`, project.limits[name]])),
    submit(values) {
      // A limit that is not sent goes on following its default.
      const changed = names.filter((name) => values[`limits.${name}`] !== project.limits[name]);
      const chosen = Object.fromEntries(changed.map((name) => [name, values[`limits.${name}`]]));
      return act(UpdateProject, { input: { project: project.key, limits: chosen } });
    },
    onDone: () => toast("Saved."),
  });
  return (
    <Card title="Limits" note="Empty a field to bring its default back">
      <Form form={form}>
        <div className="form-row settings-limits">
          {names.map((name) => (
            <NumberField
              key={name}
              placeholder="The default"
              {...limits[name]}
              {...form.field(`limits.${name}`)}
            />
          ))}
        </div>
        <FormActions form={form} submit="Save" disabled={!form.dirty} />
      </Form>
    </Card>
  );
}
