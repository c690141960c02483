import {
  CalendarCheck,
  CalendarClock,
  CalendarPlus,
  CircleDashed,
  Eye,
  Hand,
  History,
  Layers,
  type LucideIcon,
  PenLine,
  SignalHigh,
  Tag,
  UserRound,
} from "lucide-react";
import type { Project } from "../shell/project.ts";
import { dayName } from "../tasks/days.ts";
import { labelChoices } from "../tasks/labels.tsx";
import { actorChoices } from "../tasks/picker.tsx";
import { priorityChoices } from "../tasks/priority.tsx";
import { statusChoices } from "../tasks/status.tsx";
import { ablePeople } from "../tasks/workers.ts";
import type { Choice } from "../ui/menu.tsx";
import { ANY, type FacetName, NONE } from "./filter-address.ts";

/** Something by which tasks are filtered. */
export interface Facet {
  label: string;
  icon: LucideIcon;
  choices(project: Project): Choice<string>[];
  /** Several of its choices can be on, except for those that stand `alone`. */
  several?: boolean;
  alone?: string[];
}

const plain = (labels: Record<string, string>): Choice<string>[] =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));
const lower = (choices: Choice<string>[]): Choice<string>[] =>
  choices.map((choice) => ({ ...choice, value: choice.value.toLowerCase() }));
const everybody = (project: Project): Choice<string>[] =>
  actorChoices([...ablePeople(project), ...project.agents]);

/** The choice that opens a form for the first and last day. */
export const OTHER_DAYS = "_days";

const past = (): Choice<string>[] =>
  plain({
    "P0D..": "Today",
    "-P1W..": "In the last week",
    "-P1M..": "In the last month",
    "-P3M..": "In the last 3 months",
    "..-P1M": "Over a month ago",
    [OTHER_DAYS]: "Other days…",
  });

export const facets: Record<FacetName, Facet> = {
  status: {
    label: "Status",
    icon: CircleDashed,
    several: true,
    alone: ["open", "all"],
    choices: () => [...plain({ open: "Open", all: "Any status" }), ...lower(statusChoices)],
  },
  assignee: { label: "Assignee", icon: UserRound, choices: ({ agents }) => actorChoices(agents) },
  takenBy: {
    label: "Taken by",
    icon: Hand,
    choices: (project) => [
      ...actorChoices(ablePeople(project)),
      ...plain({ [ANY]: "Any person", [NONE]: "No person" }),
    ],
  },
  priority: { label: "Priority", icon: SignalHigh, several: true, choices: () => lower(priorityChoices) },
  labels: { label: "Labels", icon: Tag, several: true, choices: ({ labels }) => labelChoices(labels) },
  due: {
    label: "Due",
    icon: CalendarClock,
    choices: () =>
      plain({
        "..-P1D": "Before today",
        "..P0D": "By today",
        "..P1W": "Within a week",
        "..P1M": "Within a month",
        [ANY]: "Any date",
        [NONE]: "No date",
        [OTHER_DAYS]: "Other days…",
      }),
  },
  creator: { label: "Creator", icon: PenLine, choices: everybody },
  reviewer: { label: "Reviewer", icon: Eye, choices: everybody },
  created: { label: "Created", icon: CalendarPlus, choices: past },
  updated: { label: "Updated", icon: History, choices: past },
  closed: { label: "Closed", icon: CalendarCheck, choices: past },
  kind: {
    label: "Kind",
    icon: Layers,
    choices: () => plain({ top: "Without sub-tasks", standing: "Standing tasks" }),
  },
};

export function valuesOf(facet: Facet, value: string): string[] {
  return value === "" ? [] : facet.several ? value.split(",") : [value];
}

export function inWords(facet: Facet, value: string, project: Project): string {
  const choices = facet.choices(project);
  const names = valuesOf(facet, value).map(
    (each) => choices.find((choice) => choice.value === each)?.label ?? daysInWords(each),
  );
  return names.length > 2 ? `${names[0]} or ${names.length - 1} more` : names.join(" or ");
}

function daysInWords(value: string): string {
  const [from, to] = value.split("..");
  if (to === undefined) return value;
  return [from && `from ${dayName(from)}`, to && `until ${dayName(to)}`].filter(Boolean).join(" ");
}
