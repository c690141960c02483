import { BookOpen, Bot, FlaskConical, GraduationCap, SlidersHorizontal, SquareKanban } from "lucide-react";
import { paths } from "./paths.ts";

/** `pages` matches the routes that belong to a section, and `key` goes there after G. */
export const sections = [
  {
    label: "Tasks",
    key: "t",
    icon: SquareKanban,
    href: paths.board,
    pages: /^\/tasks\/|\[project\](\/list|\/runs.*)?$/,
  },
  { label: "Agents", key: "a", icon: Bot, href: paths.agents, pages: /\[project\]\/agents/ },
  { label: "Memory", key: "m", icon: BookOpen, href: paths.memory, pages: /\[project\]\/(memory|commits)/ },
  { label: "Coach", key: "c", icon: GraduationCap, href: paths.coach, pages: /\[project\]\/coach/ },
  { label: "Trials", key: "p", icon: FlaskConical, href: paths.trials, pages: /\[project\]\/(trials|cases)/ },
  {
    label: "Project settings",
    key: "s",
    icon: SlidersHorizontal,
    href: paths.projectSettings,
    pages: /\[project\]\/(settings|import)/,
  },
];
