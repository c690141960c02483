import {
  Activity,
  FolderPlus,
  House,
  Inbox,
  Keyboard,
  Laptop,
  List,
  Moon,
  Settings,
  SquareKanban,
  SquarePen,
  Sun,
  UserRound,
} from "lucide-react";
import Router from "next/router";
import type { ReactNode } from "react";
import { useStore } from "../api/store.ts";
import { type Command, Palette } from "../search/palette.tsx";
import { CancelDialog } from "../tasks/cancel-task.tsx";
import { NewTaskDialog } from "../tasks/new-task.tsx";
import { useHotkeys } from "../ui/use-hotkeys.ts";
import { overlay } from "./overlay.ts";
import { paths } from "./paths.ts";
import { placesIn, placesOfAdmins } from "./places.ts";
import { homeProject, useProjectKey } from "./project.ts";
import { sections } from "./sections.ts";
import { Shortcuts } from "./shortcuts.tsx";
import { setTheme } from "./theme.ts";
import { useViewer } from "./viewer.ts";

/** What can be done from any page, by key or from the palette. */
export function Commands(): ReactNode {
  const shown = useStore(overlay);
  const commands = useCommands();
  const close = (): void => overlay.set(undefined);
  useHotkeys({
    ...Object.fromEntries(commands.flatMap(({ keys, run }) => (keys ? [[keys, run]] : []))),
    "mod+k": () => overlay.set(shown?.kind === "palette" ? undefined : { kind: "palette" }),
    "/": () => overlay.set({ kind: "palette" }),
  });

  if (shown?.kind === "palette") return <Palette commands={commands} onClose={close} />;
  if (shown?.kind === "shortcuts") return <Shortcuts commands={commands} onClose={close} />;
  if (shown?.kind === "cancel-task") return <CancelDialog task={shown.task} onClose={close} />;
  return shown && <NewTaskDialog place={shown} onClose={close} />;
}

function useCommands(): Command[] {
  const { projects, globalAdmin } = useViewer();
  const inAddress = useProjectKey();
  const project = projects.find(({ key }) => key === inAddress) ?? homeProject(projects);
  const go = (href: string) => () => Router.push(href);
  const commands: (Command | false | undefined)[] = [
    project?.viewerCanEditTasks && {
      label: "New task",
      icon: SquarePen,
      keys: "c",
      run: () => overlay.set({ kind: "new-task", project: project.key }),
    },
    { label: "Go to Home", icon: House, keys: "g h", run: go(paths.home) },
    { label: "Go to Runs", icon: Activity, keys: "g r", run: go(paths.runs) },
    { label: "Go to Inbox", icon: Inbox, keys: "g i", run: go(paths.inbox) },
    ...sections.map(
      ({ label, icon, key, href }) =>
        project && { label: `Go to ${label}`, icon, keys: `g ${key}`, run: go(href(project.key)) },
    ),
    project && { label: "Go to the task list", icon: List, keys: "g l", run: go(paths.list(project.key)) },
    ...projects.map(
      ({ key, name }) =>
        key !== project?.key && { label: `Switch to ${name}`, icon: SquareKanban, run: go(paths.board(key)) },
    ),
    globalAdmin && { label: "New project", icon: FolderPlus, run: go(paths.newProject) },
    { label: "Go to Runners", icon: Laptop, run: go(paths.runners) },
    globalAdmin && { label: "Go to Settings", icon: Settings, run: go(paths.settings) },
    ...[...(project ? placesIn(project.key) : []), ...(globalAdmin ? placesOfAdmins : [])].map(
      ({ label, href, ...place }) => ({ ...place, label: `Go to ${label}`, run: go(href) }),
    ),
    { label: "Go to your account", icon: UserRound, run: go(paths.account) },
    { label: "Use the light theme", icon: Sun, run: () => setTheme("light") },
    { label: "Use the dark theme", icon: Moon, run: () => setTheme("dark") },
    { label: "Keyboard shortcuts", icon: Keyboard, keys: "?", run: () => overlay.set({ kind: "shortcuts" }) },
  ];
  return commands.filter((command) => !!command);
}
